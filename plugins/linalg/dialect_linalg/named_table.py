"""The table of named ops. `Einsum` explains the notation of their maps."""

import re
import types
from typing import Any

from dialect_linalg.bodies import Body, multiply_add, pointwise, pool, quantized, uniform_random
from dialect_linalg.contraction_ops import ContractionBody
from dialect_linalg.einsum import Einsum, EinsumOp, WindowedOp
from dialect_linalg.enums import ElementwiseKind
from dialect_linalg.named_ops import NamedOp, PointwiseOp

_CONTRACTIONS = {
    "dot": "k,k->",
    "matvec": "mk,k->m",
    "vecmat": "k,kn->n",
    "batch_matvec": "bmk,bk->bm",
    "batch_vecmat": "bk,bkn->bn",
    "mmt4d": "mnkijl: mkil,nkjl->mnij",
    "batch_mmt4d": "bmnkijl: bmkil,bnkjl->bmnij",
}

_FIXED: dict[str, tuple[str, Body]] = {
    "quantized_matmul": ("mk,kn,,->mn", quantized),
    "quantized_batch_matmul": ("bmk,bkn,,->bmn", quantized),
    "conv_1d": ("W,w->W", multiply_add),
    "conv_2d": ("HW,hw->HW", multiply_add),
    "conv_3d": ("DHW,dhw->DHW", multiply_add),
    "fill_rng_2d": (",,->ij", uniform_random),
}

_WINDOWED: dict[str, tuple[str, Body]] = {
    "conv_1d_nwc_wcf": ("nWc,wcf->nWf", multiply_add),
    "conv_1d_ncw_fcw": ("ncW,fcw->nfW", multiply_add),
    "conv_2d_nhwc_hwcf": ("nHWc,hwcf->nHWf", multiply_add),
    "conv_2d_nhwc_hwcf_q": ("nHWc,hwcf,,->nHWf", quantized),
    "conv_2d_nhwc_fhwc": ("nHWc,fhwc->nHWf", multiply_add),
    "conv_2d_nhwc_fhwc_q": ("nHWc,fhwc,,->nHWf", quantized),
    "conv_2d_nchw_fchw": ("ncHW,fchw->nfHW", multiply_add),
    "conv_2d_nchw_fchw_q": ("ncHW,fchw,,->nfHW", quantized),
    "conv_2d_ngchw_fgchw": ("ngcHW,fgchw->ngfHW", multiply_add),
    "conv_2d_ngchw_gfchw": ("ngcHW,gfchw->ngfHW", multiply_add),
    "conv_2d_ngchw_gfchw_q": ("ngcHW,gfchw,,->ngfHW", quantized),
    "conv_2d_nhwgc_gfhwc": ("nHWgc,gfhwc->nHWgf", multiply_add),
    "conv_2d_nhwgc_gfhwc_q": ("nHWgc,gfhwc,,->nHWgf", quantized),
    "conv_3d_ndhwc_dhwcf": ("nDHWc,dhwcf->nDHWf", multiply_add),
    "conv_3d_ndhwc_dhwcf_q": ("nDHWc,dhwcf,,->nDHWf", quantized),
    "conv_3d_ncdhw_fcdhw": ("ncDHW,fcdhw->nfDHW", multiply_add),
    "depthwise_conv_1d_nwc_wc": ("nWc,wc->nWc", multiply_add),
    "depthwise_conv_1d_ncw_cw": ("nWcw: ncW,cw->ncW", multiply_add),
    "depthwise_conv_1d_nwc_wcm": ("nWc,wcm->nWcm", multiply_add),
    "depthwise_conv_2d_nhwc_hwc": ("nHWc,hwc->nHWc", multiply_add),
    "depthwise_conv_2d_nhwc_hwc_q": ("nHWc,hwc,,->nHWc", quantized),
    "depthwise_conv_2d_nchw_chw": ("nHWchw: ncHW,chw->ncHW", multiply_add),
    "depthwise_conv_2d_nhwc_hwcm": ("nHWc,hwcm->nHWcm", multiply_add),
    "depthwise_conv_2d_nhwc_hwcm_q": ("nHWc,hwcm,,->nHWcm", quantized),
    "depthwise_conv_3d_ndhwc_dhwc": ("nDHWdhwc: nDHWc,dhwc->nDHWc", multiply_add),
    "depthwise_conv_3d_ncdhw_cdhw": ("nDHWdhwc: ncDHW,cdhw->ncDHW", multiply_add),
    "depthwise_conv_3d_ndhwc_dhwcm": ("nDHWmdhwc: nDHWc,dhwcm->nDHWcm", multiply_add),
    "pooling_nwc_sum": ("nWc,w->nWc", pool("add")),
    "pooling_nwc_max": ("nWc,w->nWc", pool("max_signed")),
    "pooling_nwc_max_unsigned": ("nWc,w->nWc", pool("max_unsigned")),
    "pooling_nwc_min": ("nWc,w->nWc", pool("min_signed")),
    "pooling_nwc_min_unsigned": ("nWc,w->nWc", pool("min_unsigned")),
    "pooling_ncw_sum": ("ncW,w->ncW", pool("add")),
    "pooling_ncw_max": ("ncW,w->ncW", pool("max_signed")),
    "pooling_nhwc_sum": ("nHWc,hw->nHWc", pool("add")),
    "pooling_nhwc_max": ("nHWc,hw->nHWc", pool("max_signed")),
    "pooling_nhwc_max_unsigned": ("nHWc,hw->nHWc", pool("max_unsigned")),
    "pooling_nhwc_min": ("nHWc,hw->nHWc", pool("min_signed")),
    "pooling_nhwc_min_unsigned": ("nHWc,hw->nHWc", pool("min_unsigned")),
    "pooling_nchw_sum": ("ncHW,hw->ncHW", pool("add")),
    "pooling_nchw_max": ("ncHW,hw->ncHW", pool("max_signed")),
    "pooling_ndhwc_sum": ("nDHWc,dhw->nDHWc", pool("add")),
    "pooling_ndhwc_max": ("nDHWc,dhw->nDHWc", pool("max_signed")),
    "pooling_ndhwc_min": ("nDHWc,dhw->nDHWc", pool("min_signed")),
}

# Each scalar function is an op too, but for the unsigned minimum and maximum.
POINTWISE_KINDS = {
    kind.name.removesuffix("_signed"): kind
    for kind in ElementwiseKind
    if kind not in (ElementwiseKind.max_unsigned, ElementwiseKind.min_unsigned)
}


def _class_name(name: str) -> str:
    """conv_2d_nhwc_hwcf → Conv2DNhwcHwcfOp, and negf → NegFOp"""
    return re.sub(r"(?<=^Neg)f|(?<=^Pow)f", "F", name.title()).replace("_", "") + "Op"


def _declare(name: str, bases: tuple[type, ...], body: Body, doc: str, **members: Any) -> type[NamedOp]:
    members |= {"compute": staticmethod(lambda _, *arguments: body(*arguments)), "__doc__": doc, "__module__": __name__}
    return types.new_class(_class_name(name), bases, {"name": name}, lambda namespace: namespace.update(members))


def _declare_einsum(name: str, bases: tuple[type, ...], text: str, body: Body) -> type[NamedOp]:
    einsum, doc = Einsum(text), f"The structured op `{text}`."
    return _declare(name, bases, body, doc, einsum=einsum, arity=len(einsum.words) - 1)


_DECLARED = [
    *[_declare_einsum(name, (EinsumOp, ContractionBody), text, multiply_add) for name, text in _CONTRACTIONS.items()],
    *[_declare_einsum(name, (EinsumOp,), *row) for name, row in _FIXED.items()],
    *[_declare_einsum(name, (WindowedOp,), *row) for name, row in _WINDOWED.items()],
    *[
        _declare(name, (PointwiseOp,), pointwise(kind.name), f"Applies `{kind}` to each element.", arity=kind.arity)
        for name, kind in POINTWISE_KINDS.items()
    ],
]

TABLE_OPS = {op.__name__: op for op in _DECLARED}
"""By the name of the class."""

globals().update(TABLE_OPS)
