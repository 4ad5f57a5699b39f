"""Where upstream keeps its native modules. `_compat.modules` serves those that have no file here."""

from dialecta.ir import (
    append_load_on_create_dialect as append_load_on_create_dialect,
    get_dialect_registry as get_dialect_registry,
    get_load_on_create_dialects as get_load_on_create_dialects,
)
