"""The canonicalizations. An op's patterns are tried in the order in which they are declared."""

from dialect_scf.patterns import conditionals, for_loops, forall_loops, parallel_loops, passed_values, while_loops
