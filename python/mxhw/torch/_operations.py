"""Which of torch's functions are products, and the restatement of each that has one."""

import inspect
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from . import _convolutions, _products, _recurrent

_GATES = (_recurrent.lstm, _recurrent.gru, _recurrent.rnn_tanh, _recurrent.rnn_relu)

# Those that a layer of torch's own calls, perhaps with a weight that it computes.
LAYER_OPERATIONS: dict[str, Callable[..., Any]] = {
    "linear": _products.linear,
    **{f"conv{rank}d": _convolutions.convolution for rank in "123"},
    **{f"conv_transpose{rank}d": _convolutions.transposed_convolution for rank in "123"},
    **{gates.__name__: partial(_recurrent.layers, gates) for gates in _GATES},
    **{f"{gates.__name__}_cell": partial(_recurrent.cell, gates) for gates in _GATES},
}

_OPERATIONS: dict[str, Callable[..., Any]] = {
    **LAYER_OPERATIONS,
    **dict.fromkeys(
        ("matmul", "__matmul__", "linalg_matmul", "mm", "bmm", "mv", "dot", "vdot"), _products.matmul
    ),
    **dict.fromkeys(("addmm", "baddbmm", "addmv"), _products.addmm),
    **dict.fromkeys(("_grouped_mm", "transformers.grouped_mm_fallback"), _products.grouped_mm),
    "addbmm": partial(_products.addmm, sums_batch=True),
    "__rmatmul__": _products.reversed_matmul,
    "inner": _products.linear,
    "tensordot": _products.tensordot,
    "einsum": _products.einsum,
}

# Torch's keywords for the operands differ from one function to the next.
_KEYWORDS = {
    **dict.fromkeys(("self", "x", "a", "x1"), "input"),
    **dict.fromkeys(("mat1", "mat", "batch1"), "left"),
    **dict.fromkeys(("mat2", "vec", "batch2", "tensor", "x2", "b"), "other"),
}

# An operator from outside torch has a dot in its name, and may hold any product.
_PRODUCT = re.compile(
    r"\.|(^|_)(b?add|h?sp?|sspadd)?b?m[mv](_|$)|matmul|linear(_|$)|conv(?!ert)|dot|^inner|einsum|dist(ance)?$"
    r"|cosine_similarity|attention|transformer|rnn|lstm|gru"
)


def name_of(function: Any) -> str:
    """The same for a function, its method, and its operator in `torch.ops.aten`."""
    name = str(getattr(function, "__name__", "")).partition(".")[0]
    package, _, library = (getattr(function, "__module__", None) or "").rpartition(".")
    return f"{library}.{name}" if package == "torch._ops" and library != "aten" else name


@cache
def is_product(name: str) -> bool:
    return _PRODUCT.search(name) is not None


_signature = cache(inspect.signature)


def restated(name: str, find: _products.Find, args: Any, kwargs: dict[str, Any]) -> Any:
    """The product's result; None if it has no weight to work on; NotImplemented if it has no restatement."""
    keywords = {_KEYWORDS.get(key, key): value for key, value in kwargs.items()}
    out = keywords.pop("out", None)
    if name not in _OPERATIONS and name.removesuffix("_") in _OPERATIONS:
        name, out = name.removesuffix("_"), args[0]
    try:
        _signature(_OPERATIONS[name]).bind(find, *args, **keywords)
    except (KeyError, TypeError):
        return NotImplemented
    result = _OPERATIONS[name](find, *args, **keywords)
    if out is None or result is None or result is NotImplemented:
        return result
    return (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)
