"""Every op of VHLO. `vhlo.NAME_v1` and `vhlo.NAME_v2` both stand for the op NAME of StableHLO, or of func."""

from dialect_vhlo import forms as f
from dialect_vhlo.forms import ARRAY, FALSE, FLAG, NO_ITEMS, NO_TEXT, ONES, PLAIN, Form

NEWEST_READ = "1.20.0"

_WITHOUT_ATTRIBUTES = """
    abs add after_all and async_done async_start atan2 bitcast_convert case ceil clamp complex convert
    count_leading_zeros create_token divide dynamic_pad dynamic_reshape dynamic_update_slice floor if imag is_finite
    maximum minimum multiply negate not optimization_barrier or partition_id popcnt power real real_dynamic_slice
    remainder replica_id reshape return round_nearest_afz round_nearest_even select shift_left shift_right_arithmetic
    shift_right_logical sign subtract tuple uniform_dequantize uniform_quantize while xor
""".split()
_APPROXIMATED = """
    cbrt cosine exponential exponential_minus_one log log_plus_one logistic rsqrt sine sqrt tan tanh
""".split()


def _row(plain: str = "", arrays: str = "", **others: Form) -> dict[str, Form]:
    return {**dict.fromkeys(plain.split(), PLAIN), **dict.fromkeys(arrays.split(), ARRAY), **others}


_GROUPS = _row("replica_groups", channel_handle=f.CHANNEL_ID)
_GLOBAL_GROUPS = _row(use_global_device_ids=FLAG) | _GROUPS
_TRANSFER = _row(channel_handle=f.CHANNEL, is_host_transfer=FALSE, source_target_pairs=f.NO_PAIRS)
_WINDOW = _row(arrays="window_dimensions", window_strides=ONES, padding=f.NO_PADDING)
_GATHER = _row(dimension_numbers=f.GATHER, indices_are_sorted=FALSE)

# fmt: off
_CONVOLUTION = _row("batch_group_count feature_group_count", dimension_numbers=f.LAYOUTS, window_strides=ONES,
                    lhs_dilation=ONES, rhs_dilation=ONES, window_reversal=f.NO_REVERSAL, precision_config=f.PRECISIONS)

ATTRIBUTES: dict[str, dict[str, Form]] = {
    **{name: _row() for name in _WITHOUT_ATTRIBUTES},
    **{name: _row(result_accuracy=f.ACCURACY) for name in _APPROXIMATED},
    **{f"batch_norm_{name}": _row("epsilon feature_index") for name in ("grad", "inference", "training")},
    "all_gather": _row("all_gather_dim") | _GLOBAL_GROUPS,
    "all_reduce": _GLOBAL_GROUPS,
    "all_to_all": _row("concat_dimension split_count split_dimension") | _GROUPS,
    "broadcast": _row(arrays="broadcast_sizes"),
    "broadcast_in_dim": _row(arrays="broadcast_dimensions"),
    "call": _row(callee=f.SYMBOL),
    "cholesky": _row(lower=FALSE),
    "collective_broadcast": _row(has_dynamic_root=FLAG) | _GROUPS,
    "collective_permute": _row("source_target_pairs", channel_handle=f.CHANNEL_ID),
    "collective_reduce": _row(has_dynamic_root=FLAG) | _GLOBAL_GROUPS,
    "compare": _row("comparison_direction", compare_type=f.NO_ORDER),
    "composite": _row("name", decomposition=f.SYMBOL, composite_attributes=f.NO_ENTRIES, version=f.ZERO),
    "concatenate": _row("dimension"),
    "constant": _row("value"),
    "convolution": _row(padding=f.NO_PADDING) | _CONVOLUTION,
    "cross-replica-sum": _row("replica_groups"),
    "custom_call": _row("call_target_name", api_version=f.API_VERSION, backend_config=f.NO_CONFIG,
                        called_computations=f.NO_SYMBOLS, has_side_effect=FALSE, operand_layouts=NO_ITEMS,
                        result_layouts=NO_ITEMS, output_operand_aliases=NO_ITEMS, result_tilings=NO_ITEMS),
    "dot": _row(precision_config=f.PRECISIONS),
    "dot_general": _row(dot_dimension_numbers=f.DOT, precision_config=f.PRECISIONS, algorithm=f.ALGORITHM),
    "dynamic_broadcast_in_dim": _row(arrays="broadcast_dimensions", known_expanding_dimensions=f.NO_NUMBERS,
                                     known_nonexpanding_dimensions=f.NO_NUMBERS),
    "dynamic_conv": _CONVOLUTION,
    "dynamic_gather": _GATHER,
    "dynamic_iota": _row("iota_dimension"),
    "dynamic_slice": _row(arrays="slice_sizes"),
    "einsum": _row("einsum_config"),
    "fft": _row("fft_type", arrays="fft_length"),
    "func": _row("function_type sym_name", sym_visibility=NO_TEXT, arg_attrs=NO_ITEMS, res_attrs=NO_ITEMS),
    "gather": _row(arrays="slice_sizes") | _GATHER,
    "get_dimension_size": _row("dimension"),
    "get_tuple_element": _row("index"),
    "infeed": _row(infeed_config=NO_TEXT, layout=NO_ITEMS),
    "iota": _row("iota_dimension"),
    "map": _row(arrays="dimensions"),
    "outfeed": _row(outfeed_config=NO_TEXT),
    "pad": _row(arrays="edge_padding_high edge_padding_low interior_padding"),
    "recv": _TRANSFER,
    "reduce": _row(arrays="dimensions"),
    "reduce_precision": _row("exponent_bits mantissa_bits"),
    "reduce_scatter": _row("scatter_dimension") | _GLOBAL_GROUPS,
    "reduce_window": _row(base_dilations=ONES, window_dilations=ONES) | _WINDOW,
    "reverse": _row(arrays="dimensions"),
    "rng": _row("rng_distribution"),
    "rng_bit_generator": _row("rng_algorithm"),
    "scatter": _row(scatter_dimension_numbers=f.SCATTER, indices_are_sorted=FALSE, unique_indices=FALSE),
    "select_and_scatter": _WINDOW,
    "send": _TRANSFER,
    "set_dimension_size": _row("dimension"),
    "slice": _row(arrays="limit_indices start_indices strides"),
    "sort": _row(dimension=f.LAST, is_stable=FALSE),
    "torch_index_select": _row("batch_dims dim"),
    "transpose": _row(arrays="permutation"),
    "triangular_solve": _row("left_side lower transpose_a unit_diagonal"),
    "unary_einsum": _row("einsum_config"),
}
"""For each op, how each of its attributes is stored."""
# fmt: on

SECOND_VERSIONS: dict[str, tuple[tuple[int, int], str]] = {
    **dict.fromkeys(_APPROXIMATED, ((1, 10), "result_accuracy")),
    **dict.fromkeys(["all_gather", "all_reduce", "all_to_all"], ((1, 5), "")),
    **dict.fromkeys(["dynamic_gather", "gather"], ((1, 1), "operand_batching_dims start_indices_batching_dims")),
    **dict.fromkeys(["recv", "send"], ((1, 12), "source_target_pairs")),
    "collective_broadcast": ((1, 20), "has_dynamic_root"),
    "composite": ((1, 14), ""),
    "custom_call": ((1, 18), "result_tilings"),
    "dot_general": ((1, 6), " ".join(f.ALGORITHM.names(""))),
    "dynamic_conv": ((0, 20), "padding"),
    "exponential": ((1, 9), "result_accuracy"),
    "scatter": ((1, 1), "input_batching_dims scatter_indices_batching_dims"),
}
"""The version of StableHLO that brought `NAME_v2`, and the stored attributes that only one of the two has."""


def _stored_operations() -> dict[str, tuple[str, list[str]]]:
    operations = {}
    for name, row in ATTRIBUTES.items():
        stored = {part for key, form in row.items() for part in form.names(key)}
        if name in SECOND_VERSIONS:
            operations[f"vhlo.{name}_v2"] = (name, sorted(stored))
            stored ^= set(SECOND_VERSIONS[name][1].split())
        operations[f"vhlo.{name}_v1"] = (name, sorted(stored))
    return operations


STORED = _stored_operations()
"""For each full name in a file: the NAME, and the stored attributes in order."""
