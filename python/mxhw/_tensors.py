"""Whole arrays, blocked along their last axis."""

import dataclasses
import math
from ctypes import c_float
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._config import FLOAT_SCALED, Config, RotatedActivations, encoding_fields, handle
from ._declarations import EncodeResult, SpanResult, TensorView
from ._library import Error, call, codes, floats, unsigned

_AUTO_BASE = -1


class Span(NamedTuple):
    """The least and greatest E8M0 codes of the finite, non-zero blocks, and what follows from them."""

    lo: int
    hi: int
    b_min: int
    base: int


def _matrix(shape: tuple[int, ...]) -> tuple[int, int]:
    return math.prod(shape[:-1]), shape[-1]


def _block_shape(config: Config, shape: tuple[int, ...]) -> tuple[int, ...]:
    return (*shape[:-1], -(-shape[-1] // config.block_size))


@dataclasses.dataclass(frozen=True, eq=False)
class Tensor:
    """An encoded array. `scales` is (..., blocks), and `packed` is (..., blocks, config.block_bytes)."""

    config: Config
    shape: tuple[int, ...]
    packed: NDArray[np.uint8]
    scales: NDArray[np.uint8]
    base: int = 0
    clamped_up: int = 0
    clamped_down: int = 0
    global_scale: float = 1.0  # NVFP4's g

    @property
    def truncated(self) -> int:
        """The blocks whose scale did not fit the field."""
        return self.clamped_up + self.clamped_down

    def elements(self) -> NDArray[np.uint8]:
        """One byte for each element's code, padding included: (..., blocks, block_size)."""
        return unpacked_codes(self.packed, self.config.element_bits, self.config.block_size)


def packed_codes(elements: NDArray[np.uint8], width: int) -> NDArray[np.uint8]:
    """Each row of codes as a string of bits."""
    if 8 % width == 0 and elements.shape[-1] * width % 8 == 0:  # far quicker than going through single bits
        packed = elements[..., :: 8 // width].copy()
        for place in range(1, 8 // width):
            packed |= elements[..., place :: 8 // width] << place * width
        return packed
    bits = np.unpackbits(elements[..., None], axis=-1, count=width, bitorder="little")
    return np.packbits(bits.reshape(*elements.shape[:-1], -1), axis=-1, bitorder="little")


def unpacked_codes(packed: NDArray[np.uint8], width: int, count: int) -> NDArray[np.uint8]:
    """The first `count` codes of each row's string of bits."""
    if width == 8:
        return packed[..., :count].copy()
    bits = np.unpackbits(packed, axis=-1, count=count * width, bitorder="little")
    return np.packbits(bits.reshape(*bits.shape[:-1], count, width), axis=-1, bitorder="little")[..., 0]


def _fp32(global_scale: float) -> float:
    rounded = floats(global_scale)
    if rounded.size != 1:
        raise Error("the global scale must be one number")
    return float(rounded.item())


def _view(tensor: Tensor) -> tuple[TensorView, float]:
    blocks = math.prod(_block_shape(tensor.config, tensor.shape))
    packed = codes("packed", tensor.packed, 8, blocks * tensor.config.block_bytes)
    scales = codes("scales", tensor.scales, tensor.config.scale_bits, blocks)
    base = unsigned("base", tensor.base, 8)
    view = TensorView(packed.ctypes.data, scales.ctypes.data, *_matrix(tensor.shape), base)
    view.owner = packed, scales  # keeps the buffers alive for as long as the view
    return view, _fp32(tensor.global_scale)


def scan(config: Config, values: ArrayLike) -> Span:
    """Finds the span of the scales without encoding."""
    source = floats(values)
    span = SpanResult()
    call("scan", handle(config), source, *_matrix(source.shape), span)
    return Span(span.lo, span.hi, span.b_min, span.base)


def rotate(config: Config, values: ArrayLike) -> NDArray[np.float32]:
    """What `encode` quantises: each row padded to whole blocks and, under `rotate`, each block rotated."""
    source = floats(values)
    *rows, blocks = _block_shape(config, source.shape)
    rotated = np.empty((*rows, blocks * config.block_size), np.float32)
    call("rotate", handle(config), source, *_matrix(source.shape), rotated)
    return rotated


def finite_amax(config: Config, values: ArrayLike) -> float:
    source, amax = rotate(config, values) if config.rotate else floats(values), c_float()
    call("finite_amax", source, *_matrix(source.shape), amax)
    return amax.value


def global_scale_for(amax: float) -> float:
    global_scale = c_float()
    call("global_scale_for", amax, global_scale)
    return global_scale.value


def encode(
    config: Config, values: ArrayLike, base: int | None = None, *, global_scale: float | None = None
) -> Tensor:
    """Without a base or a global scale, it takes the one that the values give; nvfp4_e5m3 takes g = 1."""
    source = floats(values)
    if global_scale is not None and config.format in FLOAT_SCALED:
        g = _fp32(global_scale)
    else:
        g = global_scale_for(finite_amax(config, source)) if config.format == "nvfp4" else 1.0
    scales = np.empty(_block_shape(config, source.shape), np.uint8)
    packed = np.empty((*scales.shape, config.block_bytes), np.uint8)
    wanted_base = _AUTO_BASE if base is None else unsigned("base", base, 8)
    result = EncodeResult()
    call(
        "encode_global",
        handle(config),
        source,
        *_matrix(source.shape),
        packed,
        scales,
        wanted_base,
        g,
        result,
    )
    return Tensor(
        config, source.shape, packed, scales, result.base, result.clamped_up, result.clamped_down, g
    )


def decode(tensor: Tensor) -> NDArray[np.float32]:
    values = np.empty(tensor.shape, np.float32)
    call("decode_global", handle(tensor.config), *_view(tensor), values)
    return values


def decode_bf16(tensor: Tensor) -> NDArray[np.uint16]:
    """Gives BF16 bit patterns."""
    bits = np.empty(tensor.shape, np.uint16)
    call("decode_bf16_global", handle(tensor.config), *_view(tensor), bits)
    return bits


def _check_operand(name: str, wanted: Config, tensor: Tensor) -> None:
    if wanted.scale_adapter == "narrow":
        wanted = dataclasses.replace(wanted, scale_bits=8)
    for field in encoding_fields(wanted):
        if getattr(tensor.config, field) != getattr(wanted, field):
            raise Error(f"{name} must be encoded with {field}={getattr(wanted, field)!r}")


def matmul(
    config: Config, a: Tensor, b: Tensor, *, threads: int = 1
) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
    """A times the transpose of B, and each result's flags. B is encoded with `config.operand_b()`."""
    _check_operand("a", config, a)
    _check_operand("b", config.operand_b(), b)
    if config.rotate and not isinstance(b.config, RotatedActivations):
        raise Error("under rotate, b must be encoded with config.operand_b(), as activations")
    results = np.empty(a.shape[:-1] + b.shape[:-1], np.float32)
    flags = np.empty(results.shape, np.uint8)
    call(
        "matmul_global",
        handle(config),
        *_view(a),
        *_view(b),
        results,
        flags,
        unsigned("threads", threads, 31),
    )
    return results, flags
