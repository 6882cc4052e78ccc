"""The bit-accurate model of OCP Microscaling (MX) arithmetic, over NumPy arrays."""

from ._blocks import (
    Block,
    Flags,
    Mac,
    decode_block,
    decode_block_bf16,
    dot,
    encode_block,
    pack_scale,
    unpack_scale,
)
from ._config import Config, Format
from ._cycle import CycleModel, Port, from_port, to_port
from ._engine import EngineModel
from ._library import Error, NonFiniteBlockError
from ._library import version as _version
from ._tensors import Span, Tensor, decode, decode_bf16, encode, matmul, rotate, scan
from ._tiling import TiledLayout, tile, tiled_layout, untile
from ._timed_engine import Burst, TimedEngine
from ._tuning import adjust, gain_values, nearest_gains

__version__: str = _version()

__all__ = [
    "Block",
    "Burst",
    "Config",
    "CycleModel",
    "EngineModel",
    "Error",
    "Flags",
    "Format",
    "Mac",
    "NonFiniteBlockError",
    "Port",
    "Span",
    "Tensor",
    "TiledLayout",
    "TimedEngine",
    "adjust",
    "decode",
    "decode_bf16",
    "decode_block",
    "decode_block_bf16",
    "dot",
    "encode",
    "encode_block",
    "from_port",
    "gain_values",
    "matmul",
    "nearest_gains",
    "pack_scale",
    "rotate",
    "scan",
    "tile",
    "tiled_layout",
    "to_port",
    "unpack_scale",
    "untile",
]
