"""One block at a time, as the hardware units see it."""

import enum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._config import Config, handle
from ._declarations import BlockView, DotResult, MacResult, ScaleResult
from ._library import Error, Handle, Stateful, call, codes, floats, unsigned


class Flags(enum.IntFlag):
    """The bits of `out_flags`."""

    NAN = 1
    POSITIVE_INFINITY = 2
    NEGATIVE_INFINITY = 4
    TOO_LONG = 8
    CLAMPED_UP = 16
    CLAMPED_DOWN = 32


class Block(NamedTuple):
    """`block_size` element codes, their scale field, and its base, if it has one. NVFP4's g is 1 here."""

    elements: NDArray[np.uint8]
    scale: int
    base: int = 0


def _elements(config: Config, elements: ArrayLike) -> NDArray[np.uint8]:
    return codes("elements", elements, config.element_bits, config.block_size)


def _view(config: Config, block: Block) -> BlockView:
    elements = _elements(config, block.elements)
    scale_bits = 8 if config.scale_adapter == "narrow" else config.scale_bits
    scale = unsigned("scale", block.scale, scale_bits)
    view = BlockView(elements.ctypes.data, scale, unsigned("base", block.base, 8))
    view.owner = elements  # keeps the buffer alive for as long as the view
    return view


def pack_scale(config: Config, code: int, base: int, *, is_zero: bool = False) -> tuple[int, Flags]:
    """From an E8M0 code to a field: the model of `scale-pack`."""
    result = ScaleResult()
    call(
        "pack_scale",
        handle(config),
        unsigned("code", code, 8),
        int(is_zero),
        unsigned("base", base, 8),
        result,
    )
    return result.scale, Flags(result.flags)


def unpack_scale(config: Config, field: int, base: int) -> tuple[int, Flags]:
    """From a field to an E8M0 code: the model of `scale-unpack`."""
    result = ScaleResult()
    field = unsigned("field", field, config.scale_bits)
    call("unpack_scale", handle(config), field, unsigned("base", base, 8), result)
    return result.scale, Flags(result.flags)


def encode_block(config: Config, values: ArrayLike, base: int = 0) -> tuple[Block, Flags]:
    """The model of `quant`."""
    source = floats(values)
    if source.size != config.block_size:
        raise Error(f"a block must have {config.block_size} values, not {source.size}")
    elements = np.empty(config.block_size, np.uint8)
    result = ScaleResult()
    call("encode_block", handle(config), source, elements, unsigned("base", base, 8), result)
    return Block(elements, result.scale, base), Flags(result.flags)


def decode_block(config: Config, block: Block) -> NDArray[np.float32]:
    """The model of `dequant`."""
    values = np.empty(config.block_size, np.float32)
    call("decode_block", handle(config), _view(config, block), values)
    return values


def decode_block_bf16(config: Config, block: Block) -> NDArray[np.uint16]:
    """The same, as BF16 bit patterns."""
    bits = np.empty(config.block_size, np.uint16)
    call("decode_block_bf16", handle(config), _view(config, block), bits)
    return bits


def dot(config: Config, a_elements: ArrayLike, b_elements: ArrayLike) -> tuple[int, Flags]:
    """The model of `dot`: the exact sum, in units of the product of the two formats' smallest values."""
    result = DotResult()
    call(
        "dot",
        handle(config),
        _elements(config, a_elements),
        _elements(config.operand_b(), b_elements),
        result,
    )
    return (result.high << 64) + result.low, Flags(result.flags)


class Mac(Stateful):
    """The model of `mac`. Use an object from one thread at a time."""

    def __init__(self, config: Config) -> None:
        self._config_a = config
        self._config_b = config.operand_b()
        self._handle = self._open()

    def _open(self) -> Handle:
        return Handle("mac", handle(self._config_a))

    def start(self, value: float | np.float32) -> None:
        """Starts the run afresh from this FP32 value, in place of +0. Only acc="blackwell" takes one."""
        call("mac_start", self._handle, int(np.float32(value).view(np.uint32)))

    def add(self, a: Block, b: Block) -> None:
        """Adds one beat to the run."""
        call("mac_add", self._handle, _view(self._config_a, a), _view(self._config_b, b))

    def finish(self) -> tuple[np.float32, Flags]:
        """Ends the run and starts the next."""
        result = MacResult()
        call("mac_finish", self._handle, result)
        return np.uint32(result.bits).view(np.float32), Flags(result.flags)
