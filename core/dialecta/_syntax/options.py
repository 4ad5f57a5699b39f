"""How IR is printed."""

from typing import NamedTuple


class PrintOptions(NamedTuple):
    """The keyword arguments of `Operation.get_asm` and `Operation.print`."""

    large_elements_limit: int | None = None
    """Elements attributes with more elements than this are elided, unless they are splats."""
    large_resource_limit: int | None = None
    """Resources whose text is longer than this are left out."""
    enable_debug_info: bool = False
    pretty_debug_info: bool = False
    """Locations for people; the result cannot be parsed."""
    print_generic_op_form: bool = False
    use_local_scope: bool = False
    """No aliases, and values numbered from the closest isolated op."""
    use_name_loc_as_prefix: bool = False
    assume_verified: bool = False
    """Otherwise the IR is verified first, and printed in the generic form if it is invalid."""
    skip_regions: bool = False
    hex_elements_limit: int = 100
    """Dense elements with more elements than this are printed in hexadecimal; -1 for never."""
    print_value_users: bool = False
    print_unique_ssa_ids: bool = False
