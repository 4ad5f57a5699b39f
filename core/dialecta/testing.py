"""Checks for plugins. Installing Dialecta also makes pytest run `.mlir` files that have `// RUN:` lines."""

from dialecta._testing.checks import (
    check_caster_rules as check_caster_rules,
    check_plugin as check_plugin,
    check_round_trip as check_round_trip,
    run_passes as run_passes,
)
