"""Runs a torch model's matrix products on the bit-accurate model: `mxhw.torch.quantize(model, config)`."""

from ._emulation import Emulation, quantize
from ._layer import BlockCounts, Layer

__all__ = ["BlockCounts", "Emulation", "Layer", "quantize"]
