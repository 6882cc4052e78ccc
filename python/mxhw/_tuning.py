"""The arithmetic of a tuned layer, and the calibration of an operand's base or g."""

import math
from ctypes import c_int
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._config import Config, handle, has_base
from ._declarations import FUNCTIONS, ColumnBlock
from ._library import Error, call, codes, floats
from ._tensors import finite_amax, global_scale_for, scan

_GAINS = np.array([FUNCTIONS["gain_value"](code) for code in range(256)], np.float32)


def gain_values(gains: ArrayLike) -> NDArray[np.float32]:
    """What each gain's byte means."""
    return _GAINS[codes("gains", gains, 8, np.size(gains))]


def nearest_gains(values: ArrayLike) -> NDArray[np.uint8]:
    source = floats(values)
    gains = np.empty(source.shape, np.uint8)
    call("nearest_gains", source, source.size, gains)
    return gains


def adjust(
    config: Config, values: ArrayLike, offsets: ArrayLike | None = None, gains: ArrayLike | None = None
) -> NDArray[np.float32]:
    """(values - offsets) * gains along the last axis: the model of `adjust`. Gains are bytes."""
    source = floats(values)
    columns = source.shape[-1]
    vectors = (
        None if offsets is None else floats(offsets),
        None if gains is None else codes("gains", gains, 8, columns),
    )
    if vectors[0] is not None and vectors[0].size != columns:
        raise Error(f"offsets must have {columns} entries, not {vectors[0].size}")
    adjusted = np.empty(source.shape, np.float32)
    pointers = (None if each is None else each.ctypes.data for each in vectors)
    call("adjust", handle(config), source, math.prod(source.shape[:-1]), columns, *pointers, adjusted)
    return adjusted


def round_columns(
    config: Config,
    values: NDArray[np.float32],
    feedback: ArrayLike,
    importance: ArrayLike,
    *,
    searches: bool,
    base: int = 0,
    global_scale: float = 1,
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Rounds [block_size, rows] in place, as the C++ function does, and gives the codes and the fields."""
    size = config.block_size
    feedback, importance = floats(feedback), floats(importance)
    if floats(values) is not values or (len(values), feedback.shape, importance.shape) != (
        size,
        (size, size),
        (size,),
    ):
        raise Error(f"the columns must be contiguous FP32, and {size} of them")
    pointers = feedback.ctypes.data, importance.ctypes.data
    block = ColumnBlock(values.ctypes.data, values.shape[1], *pointers, base, global_scale, searches)
    elements, scales = np.empty(values.shape, np.uint8), np.empty(values.shape[1], np.uint8)
    call("round_columns", handle(config), block, elements, scales)
    return elements, scales


def needs_calibration(config: Config) -> bool:
    return has_base(config) or config.format == "nvfp4"  # nvfp4_e5m3 has g = 1 unless it is given


class Range:
    """What has been seen of one operand, from which its base or g follows for other data like it."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._codes: list[int] = []
        self._amax = 0.0

    def add(self, values: ArrayLike) -> None:
        if has_base(self.config):
            span = scan(self.config, values)
            self._codes += [span.lo, span.hi] if span.hi else []
        elif needs_calibration(self.config):
            self._amax = max(self._amax, finite_amax(self.config, values))

    def merge(self, other: "Range") -> None:
        self._codes += other._codes
        self._amax = max(self._amax, other._amax)

    def arguments(self) -> dict[str, Any]:
        """For `encode`. g is a power of two, which the units can apply exactly, and leaves room above."""
        base, codes = c_int(), self._codes or [127]
        call("calibrated_base", handle(self.config), min(codes), max(codes), base)
        g = 2.0 ** min(math.ceil(math.log2(global_scale_for(self._amax))) + 1, 127) if self._amax else 1.0
        return {"base": base.value, "global_scale": g}
