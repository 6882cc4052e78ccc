"""Rounds one matrix by GPTQ (Frantar et al., arXiv:2210.17323), a block of columns at a time."""

import dataclasses
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .. import _tensors
from .._config import Config
from .._library import Error
from .._tuning import round_columns

_DAMPING = 0.03
_COLUMNS_AT_ONCE = 256


def _order(second: Tensor, size: int) -> Tensor:
    """The largest inputs go first, while most columns remain to take their errors. A block stays together."""
    diagonal = second.diagonal().view(-1, size)
    within = (
        diagonal.argsort(dim=1, descending=True, stable=True) + torch.arange(0, len(second), size)[:, None]
    )
    return within[diagonal.sum(1).argsort(descending=True, stable=True)].flatten()


def _factor(second: Tensor, order: Tensor, tokens: int) -> Tensor:
    """An upper triangle R, where R times its transpose is the damped matrix in this order."""
    backward = order.flip(0)
    matrix = second.index_select(0, backward).index_select(1, backward)
    # Few tokens say little about many channels.
    damping = _DAMPING * max(len(matrix) / tokens, 1) * float(matrix.diagonal().mean()) or 1
    for _ in range(4):
        matrix.diagonal().add_(damping)
        lower, failure = torch.linalg.cholesky_ex(matrix)
        if not failure:
            return lower.flip(0, 1)
        damping *= 10
    raise Error("its inputs are too large for their moments to fit FP32")


def round_matrix(
    config: Config, weights: Tensor, second: Tensor | None, tokens: int, *, searches: bool
) -> _tensors.Tensor:
    """`weights` are rotated and padded already. Without their inputs' second moments, no error is carried."""
    size, (rows, depth) = config.block_size, weights.shape
    plain = dataclasses.replace(config, rotate=False)
    scale: dict[str, Any] = {"base": _tensors.scan(plain, weights.numpy()).base, "global_scale": 1.0}
    if config.format == "nvfp4":  # with room for the larger scales that the search tries
        scale["global_scale"] = 2 * _tensors.global_scale_for(_tensors.finite_amax(plain, weights.numpy()))
    order = torch.arange(depth) if second is None else _order(second, size)
    upper = None if second is None else _factor(second, order, tokens)
    columns = weights.T[order].contiguous()
    elements, scales = np.empty((depth, rows), np.uint8), np.empty((depth // size, rows), np.uint8)
    block_of, step = (order[::size] // size).tolist(), max(_COLUMNS_AT_ONCE // size, 1) * size

    def round_block(block: slice, wanted: Tensor, feedback: Tensor, importance: Tensor) -> Tensor:
        shares = [each.contiguous().numpy() for each in wanted.tensor_split(threads, dim=1)]
        done = list(
            pool.map(
                lambda share: round_columns(
                    config, share, feedback.numpy(), importance.numpy(), searches=searches, **scale
                ),
                shares,
            )
        )
        elements[order[block].numpy()] = np.concatenate([codes for codes, _ in done], 1)
        scales[block_of[block.start // size]] = np.concatenate([fields for _, fields in done])
        return torch.from_numpy(np.concatenate(shares, 1))

    threads = torch.get_num_threads()
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, depth, step):
            # Rounded columns hold their errors from then on.
            carried = None if upper is None else upper[:first, first : first + step].T @ columns[:first]
            for start in range(first, min(first + step, depth), size):
                block = slice(start, start + size)
                if upper is None or carried is None:
                    round_block(block, columns[block], torch.zeros(size, size), torch.ones(size))
                    continue
                own = carried[start - first :][:size].addmm_(
                    upper[first:start, block].T, columns[first:start]
                )
                inverse = torch.linalg.solve_triangular(upper[block, block], torch.eye(size), upper=True)
                diagonal = upper[block, block].diagonal()
                wanted = torch.addmm(columns[block], inverse.T, own)
                importance = (diagonal / diagonal.max()).square()
                columns[block] -= round_block(block, wanted, inverse * diagonal[:, None], importance)

    by_block = torch.from_numpy(elements).T.contiguous().numpy().reshape(rows, -1, size)
    packed = _tensors.packed_codes(by_block, config.element_bits)
    return _tensors.Tensor(
        config, (rows, depth), packed, scales.T.copy(), int(scale["base"]), global_scale=scale["global_scale"]
    )
