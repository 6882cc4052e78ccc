"""Weights whose bits are settled already, by a tuning or in a quantised checkpoint."""

import dataclasses
import hashlib
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from .._config import Config
from .._tensors import Tensor


@dataclasses.dataclass
class StoredMatrix:
    """The layer computes quant(rotate((x - offset) * gain)) times the weights, plus the bias."""

    weights: Tensor
    inputs: dict[str, Any] | None = None  # their base and g, if those are settled too
    offset: NDArray[np.float32] | None = None
    gain: NDArray[np.uint8] | None = None
    bias: NDArray[np.float32] | None = None  # in place of the model's
    config: Config | None = None  # in place of the layer's


class Store(Protocol):
    def find(self, parameter: str, weights: torch.Tensor) -> list[StoredMatrix]:
        """The matrices whose rows, one after another, stand for these. None at all leaves them as floats."""


def fingerprint(weights: torch.Tensor) -> str:
    """Matrices are known by their values, which no renaming or stacking by a loader changes."""
    return hashlib.sha256(np.ascontiguousarray(weights.detach().float().numpy()).data).hexdigest()
