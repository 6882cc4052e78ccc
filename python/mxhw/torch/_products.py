"""Torch's matrix products, restated as rows by rows. Each takes the arguments of the function it stands for.

`find` gives the weight among some operands. If there is none to work on, the result is None, and torch does
the work. A form that cannot be restated gives NotImplemented.
"""

import dataclasses
import math
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

Axes = Sequence[Hashable]
Multiply = Callable[
    [Hashable, Tensor, Tensor, Tensor | None, Tensor | None], Tensor
]  # as Weight describes it


@dataclasses.dataclass
class Weight:
    """An operand that is a layer's weight.

    `multiply(place, weights, inputs, taps, bias)` takes [G, M, D] and [G, N, D], and gives [G, N, M] plus
    any bias. The weights are one tensor with one base, and `place` tells them from the layer's others. In a
    convolution, each row of `taps` lists the T input rows that one output reads, counting from 1, with 0 for
    padding. The weights are then [G, M * T, D], and a run covers all T.
    """

    tensor: Tensor
    place: Callable[[Tensor], Hashable]
    multiply: Multiply

    def times(self, matrix: Tensor, rows: Tensor, bias: Tensor | None = None) -> Tensor:
        """From [M, D], a view of the tensor, and [N, D], gives [N, M]."""
        return self.multiply(self.place(matrix), matrix[None], rows[None], None, bias)[0]


Find = Callable[..., Weight | None]


def float_product(weights: Tensor, inputs: Tensor, taps: Tensor | None, bias: Tensor | None) -> Tensor:
    """What `multiply` gives, in FP32."""
    if taps is not None:
        inputs = torch.nn.functional.pad(inputs, (0, 0, 1, 0))[:, taps].flatten(2)
        weights = weights.reshape(len(inputs), -1, inputs.shape[-1])
    with torch.autocast(inputs.device.type, enabled=False):
        return plus(inputs.float() @ weights.float().mT, bias)


def plus(result: Tensor, bias: Tensor | None) -> Tensor:
    return result if bias is None else result + bias


def autocast(tensor: Tensor) -> Tensor:
    """An operand as torch would hand it to a product."""
    device = tensor.device.type
    is_cast = torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device)
    return (
        tensor.to(torch.get_autocast_dtype(device)) if is_cast and tensor.dtype != torch.float64 else tensor
    )


def finished(result: Tensor, bias: Tensor | None, like: Tensor) -> Tensor:
    result = result if bias is None else result + autocast(bias.detach())
    return result.to(autocast(like.new_empty(0)).dtype).contiguous()


def _arranged(tensor: Tensor, axes: Axes, order: Axes) -> Tensor:
    """The axes that are not in the order have one entry."""
    tensor = tensor.squeeze([number for number, axis in enumerate(axes) if axis not in order])
    kept = [axis for axis in axes if axis in order]
    return tensor.permute([kept.index(axis) for axis in order])


def _contract(weight: Weight, w_axes: Axes, inputs: Tensor, x_axes: Axes, out_axes: Axes) -> Tensor:
    """As einsum does. Each matrix of a stack is a tensor of its own, and so are the inputs that it meets."""
    w_sizes, x_sizes = (
        dict(zip(w_axes, weight.tensor.shape, strict=True)),
        dict(zip(x_axes, inputs.shape, strict=True)),
    )
    shared = [axis for axis in w_axes if axis in x_sizes]
    summed = [axis for axis in shared if axis not in out_axes]
    stacked = [axis for axis in shared if axis in out_axes and 1 not in (w_sizes[axis], x_sizes[axis])]
    for axis in summed + stacked:
        if w_sizes[axis] != x_sizes[axis]:
            raise RuntimeError(f"the weights take {w_sizes[axis]} features, not {x_sizes[axis]}")
    outputs = [axis for axis in w_axes if axis in out_axes and x_sizes.get(axis, 1) == 1]
    rows = [axis for axis in x_axes if axis in out_axes and axis not in stacked + outputs]
    stacks = [axis for axis in outputs if axis in x_sizes] or outputs[
        : max(0, len(outputs) - 1) if len(summed) == 1 else 0
    ]
    outputs = [axis for axis in outputs if axis not in stacks]

    matrices = _arranged(weight.tensor, w_axes, stacked + stacks + outputs + summed)
    inputs = _arranged(inputs.to_dense(), x_axes, stacked + rows + summed)
    stack_shape, rank = matrices.shape[: len(stacked + stacks)], len(stacked)
    row_shape, output_shape = [x_sizes[axis] for axis in rows], [w_sizes[axis] for axis in outputs]
    count, width, depth = map(math.prod, (row_shape, output_shape, [w_sizes[axis] for axis in summed]))

    users: dict[Hashable, list[tuple[int, ...]]] = {}
    for index in np.ndindex(*stack_shape):
        users.setdefault(weight.place(matrices[index]), []).append(index)
    result = torch.empty(*stack_shape, count, width, dtype=torch.float32, device=inputs.device)
    for place, indices in users.items():
        parts = [inputs[index[:rank]].reshape(1, count, depth) for index in indices]
        joined = torch.cat(parts, 1) if len(parts) > 1 else parts[0]
        products = weight.multiply(place, matrices[indices[0]].reshape(1, width, depth), joined, None, None)
        for index, product in zip(indices, products.reshape(len(indices), count, width), strict=True):
            result[index] = product
    result = result.reshape((*stack_shape, *row_shape, *output_shape))
    return _arranged(result, stacked + stacks + rows + outputs, out_axes)


def _either(
    find: Find, left: Tensor, l_axes: Axes, right: Tensor, r_axes: Axes, out_axes: Axes
) -> Tensor | None:
    weight = find(right, left)
    if weight is None:
        return None
    if weight.tensor is right:
        return _contract(weight, r_axes, left, l_axes, out_axes)
    return _contract(weight, l_axes, right, r_axes, out_axes)


def _done(result: Tensor | None, like: Tensor, bias: Tensor | None = None) -> Tensor | None:
    return None if result is None else finished(result, bias, like)


def _leading(tensor: Tensor, others: int) -> list[Hashable]:
    """Names for all axes but the last few, which line up as in broadcasting."""
    return list(range(others - tensor.ndim, 0))


def _matmul(find: Find, left: Tensor, right: Tensor, *, sums_batch: bool = False) -> Tensor | None:
    rows, columns = ["row"][: left.ndim - 1], ["column"][: right.ndim - 1]
    batch = [] if sums_batch else max(_leading(left, 2), _leading(right, 2), key=len)
    l_axes, r_axes = [*_leading(left, 2), *rows, "depth"], [*_leading(right, 2), "depth", *columns]
    return _either(find, left, l_axes, right, r_axes, [*batch, *rows, *columns])


def _affine(
    find: Find, input: Tensor, operand: Tensor, depth_axis: int, bias: Tensor | None
) -> Tensor | None:
    """A plain layer is handed its bias too, which a tuned one replaces. None for any other form."""
    if operand.ndim != 2 or input.layout != torch.strided or 0 in operand.shape:
        return None
    depth, width = operand.shape[depth_axis], operand.shape[1 - depth_axis]
    if input.shape[-1:] != (depth,) or (bias is not None and bias.shape != (width,)):
        return None
    weight = find(operand, input)
    if weight is None or weight.tensor is not operand:
        return None
    rows = input.reshape(-1, input.shape[-1])
    result = weight.times(
        operand if depth_axis == 1 else operand.T, rows, None if bias is None else autocast(bias.detach())
    )
    return finished(result.reshape(*input.shape[:-1], width), None, input)


def matmul(find: Find, input: Tensor, other: Tensor) -> Tensor | None:
    return _done(_matmul(find, input, other), input)


def reversed_matmul(find: Find, input: Tensor, other: Tensor) -> Tensor | None:
    return matmul(find, other, input)


def addmm(
    find: Find,
    input: Tensor,
    left: Tensor,
    other: Tensor,
    *,
    beta: float = 1,
    alpha: float = 1,
    sums_batch: bool = False,
) -> Tensor | None:
    if alpha == beta == 1 and not sums_batch and (result := _affine(find, left, other, 0, input)) is not None:
        return result
    result = _matmul(find, left, other, sums_batch=sums_batch)
    return None if result is None else finished(alpha * result, None if beta == 0 else beta * input, left)


def linear(find: Find, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor | None:
    """Also `inner`."""
    if (result := _affine(find, input, weight, 1, bias)) is not None:
        return result
    rows, outputs = _leading(input, 1), list(range(weight.ndim - 1))
    return _done(
        _either(find, input, [*rows, "depth"], weight, [*outputs, "depth"], [*rows, *outputs]), input, bias
    )


def tensordot(find: Find, input: Tensor, other: Tensor, dims: Any = 2) -> Tensor | None:
    dims = dims.tolist() if isinstance(dims, Tensor) else dims
    l_summed, r_summed = (range(-dims, 0), range(dims)) if isinstance(dims, int) else dims
    l_axes, r_axes = _leading(input, 0), list[Hashable](range(other.ndim))
    for l_axis, r_axis in zip(l_summed, r_summed, strict=True):
        r_axes[r_axis] = l_axes[l_axis]
    out_axes = [axis for axis in l_axes + r_axes if (axis in l_axes) != (axis in r_axes)]
    return _done(_either(find, input, l_axes, other, r_axes, out_axes), input)


def einsum(find: Find, equation: str, *operands: Any) -> Any:
    tensors = operands[0] if isinstance(operands[0], list | tuple) else operands
    if len(tensors) != 2:
        return None if len(tensors) == 1 else NotImplemented

    def named(term: str, rank: int) -> list[Hashable]:
        before, dots, after = term.partition("...")
        return [*before, *range(len(before + after) - rank if dots else 0, 0), *after]

    terms, arrow, out_term = equation.replace(" ", "").partition("->")
    l_axes, r_axes = (named(term, each.ndim) for term, each in zip(terms.split(","), tensors, strict=True))
    if len(set(l_axes)) + len(set(r_axes)) < len(l_axes + r_axes):
        return NotImplemented
    if not arrow:
        out_term = "..." + "".join(
            sorted(letter for letter in terms if letter.isalpha() and terms.count(letter) == 1)
        )
    dotted = {axis for axis in l_axes + r_axes if isinstance(axis, int)}
    out_axes = named(out_term, len(out_term.replace(".", "")) + len(dotted))
    if set(l_axes) & set(r_axes) <= set(out_axes):
        return None  # it scales, and sums no products
    if not set(l_axes) ^ set(r_axes) <= set(out_axes):
        return NotImplemented
    return _done(_either(find, tensors[0], l_axes, tensors[1], r_axes, out_axes), tensors[0])


def grouped_mm(
    find: Find,
    input: Tensor,
    other: Tensor,
    offs: Tensor | None = None,
    bias: None = None,
    out_dtype: torch.dtype | None = None,
) -> Any:
    """The rows up to each offset meet one expert of the stack."""
    if offs is None or bias is not None or (input.ndim, other.ndim) != (2, 3):
        return NotImplemented
    weight = find(other)
    if weight is None:
        return None
    result = input.new_zeros(len(input), other.shape[-1], dtype=out_dtype)
    for expert, (start, end) in zip(other.mT, pairwise([0, *offs.tolist()]), strict=True):
        if start < end:
            result[start:end] = weight.times(expert, input[start:end])
    return result
