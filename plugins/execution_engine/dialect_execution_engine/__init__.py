"""The JIT compiler behind `dialecta.execution_engine`, `dialecta.runtime` and `dialecta run`."""
