"""How the engine wants blocks in memory."""

import dataclasses
from typing import Any, Literal

import numpy as np

from ._config import Config, handle
from ._declarations import Tiling
from ._library import Error, call, codes, unsigned
from ._tensors import Tensor, _block_shape, _matrix, _view

Operand = Literal["weights", "tokens"]


@dataclasses.dataclass(frozen=True)
class TiledLayout:
    """Panel p's elements start at p * stride, and its scales `scales` bytes further on."""

    scales: int
    stride: int
    bytes: int


def _index(operand: Operand) -> int:
    if operand not in ("weights", "tokens"):
        raise Error(f"the operand must be 'weights' or 'tokens', not {operand!r}")
    return int(operand == "tokens")


def _formats(engine: Config, operand: Operand) -> tuple[Config, list[str]]:
    own = engine.operand_b() if _index(operand) else engine
    return own, own.format.split("+")


def tiled_layout(engine: Config, operand: Operand, shape: tuple[int, ...], format: int = 0) -> TiledLayout:
    """`format` is the index in the operand's list."""
    layout = Tiling()
    call(
        "tiled_layout",
        handle(engine),
        _index(operand),
        *_matrix(shape),
        unsigned("format", format, 31),
        layout,
    )
    return TiledLayout(layout.scales, layout.stride, layout.bytes)


def tile(engine: Config, operand: Operand, tensor: Tensor) -> bytes:
    """The tensor must have been encoded for that operand, in one of its formats."""
    own, formats = _formats(engine, operand)
    scale_bits = 8 if own.scale_adapter == "narrow" else own.scale_bits
    stored = (
        tensor.config.block_size,
        tensor.config.scale_bits,
        tensor.config.scale_mantissa,
        tensor.config.rotate,
    )
    if tensor.config.format not in formats or stored != (
        own.block_size,
        scale_bits,
        own.scale_mantissa,
        own.rotate,
    ):
        raise Error(
            f"the tensor's format, block size, scale or rotation is not that of the engine's {operand}"
        )
    format = formats.index(tensor.config.format)
    tiled = np.empty(tiled_layout(engine, operand, tensor.shape, format).bytes, np.uint8)
    call("tile", handle(engine), _index(operand), _view(tensor)[0], format, tiled)
    return tiled.tobytes()


def untile(
    engine: Config,
    operand: Operand,
    tiled: bytes | bytearray,
    shape: tuple[int, ...],
    base: int = 0,
    format: int = 0,
) -> Tensor:
    """Reads a tensor of this shape from the start of `tiled`, as for MX output."""
    size = tiled_layout(engine, operand, shape, format).bytes
    source = codes("tiled", np.frombuffer(tiled, np.uint8)[:size], 8, size)
    own, formats = _formats(engine, operand)
    stored: dict[str, Any] = {
        "format": formats[min(format, len(formats) - 1)],
        "format_b": None,
        "double_rate": False,
    }
    if own.scale_adapter == "narrow":
        stored |= {"scale_bits": 8, "scale_adapter": "none"}
    config = dataclasses.replace(own, **stored)
    scales = np.empty(_block_shape(config, shape), np.uint8)
    packed = np.empty((*scales.shape, config.block_bytes), np.uint8)
    call("untile", handle(engine), _index(operand), source, *_matrix(shape), format, packed, scales)
    return Tensor(config, shape, packed, scales, base)
