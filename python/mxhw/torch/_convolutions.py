"""Torch's convolutions, restated as the functions of _products.py restate its matrix products."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ._products import Find, Weight, finished

Sizes = int | Sequence[int]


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
    layer: Weight,
    input: Tensor,
    bias: Tensor | None,
    kernel: Tensor,
    groups: int,
    *,
    margins: list[tuple[int, int]],
    dilation: Sizes,
    stride: Sizes = 1,
    spacing: Sizes = 1,
) -> Tensor:
    """Blocks run along the input channels. The kernel is [groups, out, in, ...]."""
    weight = layer.tensor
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

    results = layer.multiply(
        layer.place(weight),
        kernel.movedim(2, -1).flatten(1, -2),
        rows,
        taps.flatten(0, rank).flatten(1),
        None,
    )
    channels_last = finished(results.transpose(0, 1).flatten(1), bias, input).unflatten(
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
    kernel = weight.unflatten(0, (groups, -1))
    return _convolve(layer, input, bias, kernel, groups, margins=margins, dilation=dilation, stride=stride)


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
    kernel = weight.flip(list(range(2, weight.ndim))).unflatten(0, (groups, -1)).transpose(1, 2)
    return _convolve(layer, input, bias, kernel, groups, margins=margins, dilation=dilation, spacing=stride)
