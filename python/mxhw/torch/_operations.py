"""Torch's products, restated as rows by rows. Each takes the arguments of the function that it stands for.

`find` gives the layer that a weight belongs to. With no layer, the result is None and torch does the work.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ._layer import Layer

Find = Callable[[Tensor], Layer | None]
Sizes = int | Sequence[int]


def _plus(result: Tensor, bias: Tensor | None, like: Tensor) -> Tensor:
    return (result if bias is None else result + bias.detach()).to(like.dtype)


def _by_rows(layer: Layer, inputs: Tensor, weight: Tensor) -> Tensor:
    """The weight is [out, in], or [experts, out, in] beside inputs of [experts, tokens, in]."""
    stacked = weight if weight.ndim == 3 else weight[None]
    rows = inputs.reshape(len(stacked), -1, inputs.shape[-1])
    if rows.shape[-1] != weight.shape[-1]:
        raise RuntimeError(f"{layer.name} takes {weight.shape[-1]} features, not {rows.shape[-1]}")
    return layer._weight_product(weight, lambda: stacked, rows).reshape(*inputs.shape[:-1], weight.shape[-2])


def linear(find: Find, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor | None:
    layer = find(weight) if weight.ndim == 2 else None
    return None if layer is None else _plus(_by_rows(layer, input, weight), bias, input)


def _product(find: Find, left: Tensor, right: Tensor) -> Tensor | None:
    def layer_of(weight: Tensor, inputs: Tensor) -> Layer | None:
        is_stacked = weight.ndim == inputs.ndim == 3 and len(weight) == len(inputs)
        return find(weight) if weight.ndim == 2 or is_stacked else None

    if layer := layer_of(right, left):
        return _by_rows(layer, left, right.mT)
    if layer := layer_of(left, right):
        return _by_rows(layer, right, left) if right.ndim == 1 else _by_rows(layer, right.mT, left).mT
    return None


def matmul(find: Find, input: Tensor, other: Tensor) -> Tensor | None:
    result = _product(find, input, other)
    return None if result is None else result.to(input.dtype).contiguous()


def addmm(
    find: Find, input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: float = 1, alpha: float = 1
) -> Tensor | None:
    result = _product(find, mat1, mat2)
    return None if result is None else _plus(result if alpha == 1 else alpha * result, beta * input, mat1)


def _each(sizes: Sizes, rank: int) -> list[int]:
    listed = [sizes] if isinstance(sizes, int) else list(sizes)
    return listed * (rank // len(listed))


def _reaches(weight: Tensor, dilation: Sizes) -> list[int]:
    """How far the kernel's last tap is from its first, along each axis."""
    return [
        step * (size - 1)
        for step, size in zip(_each(dilation, weight.ndim - 2), weight.shape[2:], strict=True)
    ]


def _convolve(
    layer: Layer,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    kernel: Callable[[], Tensor],
    groups: int,
    *,
    margins: list[tuple[int, int]],
    dilation: Sizes,
    stride: Sizes = 1,
    spacing: Sizes = 1,
) -> Tensor:
    """Blocks run along the input channels. `kernel()` is [groups, out, in, ...]."""
    rank = weight.ndim - 2
    batch = input if input.ndim == weight.ndim else input[None]
    rows = batch.unflatten(1, (groups, -1)).movedim((1, 2), (0, -1)).flatten(1, -2)

    numbers = torch.arange(1, rows.shape[1] + 1).reshape(len(batch), *batch.shape[2:])
    gaps = _each(spacing, rank)  # a transposed convolution puts zeros between the inputs
    spread = [(size - 1) * gap + 1 for size, gap in zip(batch.shape[2:], gaps, strict=True)]
    taps = numbers.new_zeros(len(batch), *spread)
    taps[(..., *(slice(None, None, gap) for gap in gaps))] = numbers
    taps = functional.pad(taps, [margin for pair in reversed(margins) for margin in pair])
    for axis, reach in enumerate(_reaches(weight, dilation)):
        taps = taps.unfold(1 + axis, reach + 1, _each(stride, rank)[axis])[
            ..., :: _each(dilation, rank)[axis]
        ]

    results = layer._weight_product(
        weight, lambda: kernel().movedim(2, -1).flatten(1, -2), rows, taps.flatten(0, rank).flatten(1)
    )
    channels_last = _plus(results.transpose(0, 1).flatten(1), bias, input).unflatten(
        0, taps.shape[: rank + 1]
    )
    output = channels_last.movedim(-1, 1).contiguous()
    return output if input.ndim == weight.ndim else output[0]


def convolution(
    find: Find,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor | None:
    layer = find(weight)
    if layer is None:
        return None
    if isinstance(padding, str):
        totals = [reach if padding == "same" else 0 for reach in _reaches(weight, dilation)]
        margins = [(total // 2, total - total // 2) for total in totals]
    else:
        margins = [(margin, margin) for margin in _each(padding, weight.ndim - 2)]

    def kernel() -> Tensor:
        return weight.unflatten(0, (groups, -1))

    return _convolve(
        layer, input, weight, bias, kernel, groups, margins=margins, dilation=dilation, stride=stride
    )


def transposed_convolution(
    find: Find,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor | None:
    """A convolution of the input, spread out by zeros, with the kernel reversed."""
    layer = find(weight)
    if layer is None:
        return None
    rank = weight.ndim - 2
    sides = zip(_reaches(weight, dilation), _each(padding, rank), _each(output_padding, rank), strict=True)
    margins = [(reach - cut, reach - cut + extra) for reach, cut, extra in sides]

    def kernel() -> Tensor:
        return weight.flip(list(range(2, weight.ndim))).unflatten(0, (groups, -1)).transpose(1, 2)

    return _convolve(
        layer, input, weight, bias, kernel, groups, margins=margins, dilation=dilation, spacing=stride
    )


def _between_inputs(layer: Layer | None, a_name: str, a: Tensor, b_name: str, b: Tensor) -> Tensor:
    if layer is None:
        return b.float() @ a.float().mT
    heads = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    a, b = (each.expand(*heads, -1, -1).reshape(-1, *each.shape[-2:]) for each in (a, b))
    return layer._input_product(a_name, a, b_name, b).reshape(*heads, b.shape[1], a.shape[1])


def attention(
    scores_layer: Layer | None,
    values_layer: Layer | None,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor | None:
    """The stored operands, K and V, take the weights' place as operand A."""
    if scores_layer is None and values_layer is None:
        return None
    if enable_gqa:
        key, value = (each.repeat_interleave(query.size(-3) // each.size(-3), -3) for each in (key, value))
    scores = _between_inputs(scores_layer, "key", key, "query", query)
    scores *= 1 / math.sqrt(query.shape[-1]) if scale is None else scale
    if is_causal:
        attn_mask = torch.ones(scores.shape[-2:], dtype=torch.bool, device=scores.device).tril()
    if attn_mask is not None:
        scores = scores.where(attn_mask, -math.inf) if attn_mask.dtype == torch.bool else scores + attn_mask
    sees_nothing = scores.amax(-1, keepdim=True).isneginf()
    shares = functional.dropout(scores.softmax(-1).masked_fill_(sees_nothing, 0), dropout_p)
    return _between_inputs(values_layer, "value", value.mT, "softmax", shares).to(query.dtype)


def _for_each(operation: Any, owner: object, names: str) -> dict[Any, Any]:
    return {getattr(owner, name): operation for name in names.split()}


# Those that a layer of torch's own calls, perhaps with a weight that it computes.
LAYER_OPERATIONS: dict[Any, Callable[..., Tensor | None]] = {
    functional.linear: linear,
    **_for_each(convolution, torch, "conv1d conv2d conv3d"),
    **_for_each(transposed_convolution, torch, "conv_transpose1d conv_transpose2d conv_transpose3d"),
}

WEIGHT_OPERATIONS: dict[Any, Callable[..., Tensor | None]] = {
    **LAYER_OPERATIONS,
    **_for_each(matmul, torch, "matmul mm bmm"),
    **_for_each(matmul, Tensor, "matmul mm bmm __matmul__"),
    torch.addmm: addmm,
    Tensor.addmm: addmm,
}
