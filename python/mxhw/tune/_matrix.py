"""Tunes one matrix: its inputs' offsets and gains, its weights, and its bias."""

import dataclasses
from collections.abc import Collection

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._config import FLOAT_SCALED, Config
from .._tensors import decode, encode, rotate
from .._tuning import Range, adjust, gain_values, nearest_gains
from ..torch._stored import StoredMatrix
from ._moments import Moments
from ._rounding import round_matrix
from ._sensitivity import Sensitivity

_PRIOR_TOKENS = 8  # a channel is taken to have had this many more, of a usual size and no mean
_ROWS_AT_ONCE = 256  # so that they stay in the cache


def _floored(sizes: Tensor, share: float) -> Tensor:
    """No channel is dead, whatever the text showed of it."""
    usual = float(sizes.median()) or float(sizes.mean()) or 1
    return sizes + share * usual


def _gains(weights: Tensor, mean_squares: Tensor, tokens: int, sensitivity: Sensitivity | None) -> Tensor:
    """A block's noise is the product of its inputs' energy and its weights', which these gains make least."""
    squares = weights.square()
    costs = squares.sum(0).double()
    if sensitivity is not None:  # of noise in the weights, and in the inputs
        costs = (sensitivity.outputs @ squares + sensitivity.inputs).double()
    inputs = _floored(mean_squares.double(), _PRIOR_TOKENS / tokens)
    gains = (_floored(costs, 1e-4) / inputs) ** 0.25
    return (gains / gains.log().mean().exp()).float()


def _best_part_of_an_octave(
    config: Config, moments: Moments, offset: Tensor, gains: Tensor, sensitivity: Sensitivity | None
) -> float:
    """A factor for all the gains, since a scale that is a power of two suits some sizes of block better."""
    operand = config.operand_b()
    if operand.scale_mantissa or operand.format in FLOAT_SCALED:
        return 1
    operand = dataclasses.replace(operand, scale_bits=8, scale_bits_b=None)
    rows, counts = moments.sample(_ROWS_AT_ONCE, sensitivity.start_weight if sensitivity else 1)
    costs = sensitivity.inputs if sensitivity else gains.square()

    def cost(factor: float) -> float:
        gain = nearest_gains((gains * factor).numpy())
        values = adjust(config, rows.numpy(), offset.numpy(), gain)
        noise = torch.from_numpy((decode(encode(operand, values)) - values) / gain_values(gain))
        return float(counts @ noise.square() @ costs)

    return min((2 ** (part / 8) for part in range(8)), key=cost)


def _rotated_second(config: Config, second: Tensor, gains: Tensor) -> Tensor:
    """Its size does not matter, so the weights' rotation serves."""
    second.mul_(gains).mul_(gains[:, None])
    once = torch.from_numpy(rotate(config, second.numpy()))
    return torch.from_numpy(rotate(config, once.T.contiguous().numpy()))


def _stored(
    config: Config,
    weights: Tensor,
    gain: NDArray[np.uint8],
    second: Tensor | None,
    tokens: int,
    searches: bool,
) -> StoredMatrix:
    rotated = torch.from_numpy(
        rotate(config, (weights / torch.from_numpy(gain_values(gain))).contiguous().numpy())
    )
    rounded = round_matrix(config, rotated, second, tokens, searches=searches)
    return StoredMatrix(dataclasses.replace(rounded, shape=tuple(weights.shape)), gain=gain)


def tune_matrix(
    config: Config,
    weights: Tensor,
    bias: Tensor | None,
    moments: Moments,
    sensitivity: Sensitivity | None,
    steps: Collection[str],
) -> StoredMatrix:
    rows, tokens = moments.rows.numpy(), len(moments.rows)
    start_weight = sensitivity.start_weight if sensitivity else 1
    mean = moments.mean(start_weight) * (tokens / (tokens + _PRIOR_TOKENS) if "offset" in steps else 0)
    offset = torch.from_numpy(adjust(config, mean.numpy()))
    gains = torch.ones(len(offset))
    if "gain" in steps:
        gains = _gains(weights, moments.mean_squares(offset, start_weight), tokens, sensitivity)
        gains *= _best_part_of_an_octave(config, moments, offset, gains, sensitivity)
    gain = nearest_gains(gains.numpy())

    second = None
    if "gptq" in steps:
        second = _rotated_second(
            config, moments.second(offset, start_weight), torch.from_numpy(gain_values(gain))
        )
    stored = _stored(config, weights, gain, second, tokens, "search" in steps)
    seen = Range(config.operand_b())
    for first in range(0, tokens, _ROWS_AT_ONCE):
        seen.add(adjust(config, rows[first : first + _ROWS_AT_ONCE], offset.numpy(), gain))
    own_bias = weights @ offset + (0 if bias is None else bias)
    return dataclasses.replace(stored, inputs=seen.arguments(), offset=offset.numpy(), bias=own_bias.numpy())


def round_unseen(
    config: Config, weights: Tensor, bias: Tensor | None, inputs: Range, steps: Collection[str]
) -> StoredMatrix:
    """For an expert that no token reached. `inputs` are those of its siblings."""
    stored = _stored(config, weights, nearest_gains(np.ones(weights.shape[1])), None, 0, "search" in steps)
    own_bias = np.zeros(len(weights), np.float32) if bias is None else bias.numpy()
    return dataclasses.replace(
        stored, inputs=inputs.arguments(), offset=np.zeros(weights.shape[1], np.float32), bias=own_bias
    )
