"""Checks for plugins. Installing Dialecta also makes pytest run `.mlir` files that have `// RUN:` lines."""

from dialecta._testing.checks import check_caster_rules, check_plugin, check_round_trip, run_passes

__all__ = ["check_caster_rules", "check_plugin", "check_round_trip", "run_passes"]
