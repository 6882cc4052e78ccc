"""The types and functions of <mxhw/mxhw.h>, as ctypes must know them."""

import ctypes
from ctypes import (
    POINTER,
    c_char,
    c_char_p,
    c_float,
    c_int,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

import numpy as np


class ErrorMessage(ctypes.Structure):
    _fields_ = (("message", c_char * 256),)


class OptionValue(ctypes.Structure):
    _fields_ = (("text", c_char * 128),)


class ScaleResult(ctypes.Structure):
    _fields_ = (("scale", c_uint8), ("flags", c_uint8))


class SpanResult(ctypes.Structure):
    _fields_ = (("lo", c_int), ("hi", c_int), ("b_min", c_int), ("base", c_int))


class BlockView(ctypes.Structure):
    _fields_ = (("elements", c_void_p), ("scale", c_uint8), ("base", c_int))


class DotResult(ctypes.Structure):
    _fields_ = (("low", c_uint64), ("high", c_int64), ("flags", c_uint8))


class MacResult(ctypes.Structure):
    _fields_ = (("bits", c_uint32), ("flags", c_uint8))


class TensorView(ctypes.Structure):
    _fields_ = (
        ("elements", c_void_p),
        ("scales", c_void_p),
        ("rows", c_size_t),
        ("cols", c_size_t),
        ("base", c_int),
    )


class EncodeResult(ctypes.Structure):
    _fields_ = (("base", c_int), ("clamped_up", c_size_t), ("clamped_down", c_size_t))


class ColumnBlock(ctypes.Structure):
    _fields_ = (
        ("values", c_void_p),
        ("rows", c_size_t),
        ("feedback", c_void_p),
        ("importance", c_void_p),
        ("base", c_int),
        ("global_scale", c_float),
        ("searches", c_int),
    )


class PortDescription(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("width", c_int), ("is_input", c_int))


Transfer = ctypes.CFUNCTYPE(c_int, c_void_p, c_uint64, c_void_p, c_size_t)


class Memory(ctypes.Structure):
    _fields_ = (("read", Transfer), ("write", Transfer), ("context", c_void_p))


class Tiling(ctypes.Structure):
    _fields_ = (("scales", c_size_t), ("stride", c_size_t), ("bytes", c_size_t))


class BurstView(ctypes.Structure):
    _fields_ = (
        ("id", c_uint64),
        ("clock", c_uint64),
        ("is_write", c_int),
        ("address", c_uint64),
        ("size", c_size_t),
        ("bytes", c_void_p),
    )


def _array(dtype: Any) -> Any:
    return np.ctypeslib.ndpointer(dtype, flags="C_CONTIGUOUS")


_HANDLE, _NEW_HANDLE = c_void_p, POINTER(c_void_p)
_BYTES, _HALVES, _WORDS, _FLOATS = map(_array, (np.uint8, np.uint16, np.uint32, np.float32))
_BLOCK, _TENSOR, _SCALE = POINTER(BlockView), POINTER(TensorView), POINTER(ScaleResult)
_MATRIX = (_FLOATS, c_size_t, c_size_t)

# Each returns a status, and takes the place for an error's message last.
_CALLS: dict[str, tuple[Any, ...]] = {
    "config_create": (c_char_p, _NEW_HANDLE),
    "config_operand_b": (_HANDLE, _NEW_HANDLE),
    "get_option": (_HANDLE, c_char_p, POINTER(OptionValue)),
    "pack_scale": (_HANDLE, c_uint8, c_int, c_int, _SCALE),
    "unpack_scale": (_HANDLE, c_uint8, c_int, _SCALE),
    "encode_block": (_HANDLE, _FLOATS, _BYTES, c_int, _SCALE),
    "decode_block": (_HANDLE, _BLOCK, _FLOATS),
    "decode_block_bf16": (_HANDLE, _BLOCK, _HALVES),
    "dot": (_HANDLE, _BYTES, _BYTES, POINTER(DotResult)),
    "mac_create": (_HANDLE, _NEW_HANDLE),
    "mac_start": (_HANDLE, c_uint32),
    "mac_add": (_HANDLE, _BLOCK, _BLOCK),
    "mac_finish": (_HANDLE, POINTER(MacResult)),
    "mac_save": (_HANDLE, c_void_p, POINTER(c_size_t)),
    "mac_restore": (_HANDLE, c_char_p, c_size_t),
    "scan": (_HANDLE, *_MATRIX, POINTER(SpanResult)),
    "finite_amax": (*_MATRIX, POINTER(c_float)),
    "global_scale_for": (c_float, POINTER(c_float)),
    "encode_global": (_HANDLE, *_MATRIX, _BYTES, _BYTES, c_int, c_float, POINTER(EncodeResult)),
    "decode_global": (_HANDLE, _TENSOR, c_float, _FLOATS),
    "decode_bf16_global": (_HANDLE, _TENSOR, c_float, _HALVES),
    "matmul_global": (_HANDLE, _TENSOR, c_float, _TENSOR, c_float, _FLOATS, _BYTES, c_int),
    "nearest_gains": (_FLOATS, c_size_t, _BYTES),
    "adjust": (_HANDLE, *_MATRIX, c_void_p, c_void_p, _FLOATS),
    "rotate": (_HANDLE, *_MATRIX, _FLOATS),
    "calibrated_base": (_HANDLE, c_uint8, c_uint8, POINTER(c_int)),
    "round_columns": (_HANDLE, POINTER(ColumnBlock), _BYTES, _BYTES),
    "unit_create": (c_char_p, _HANDLE, _NEW_HANDLE),
    "unit_port": (_HANDLE, c_size_t, POINTER(PortDescription)),
    "unit_set": (_HANDLE, c_size_t, _WORDS),
    "unit_get": (_HANDLE, c_size_t, _WORDS),
    "unit_tick": (_HANDLE,),
    "unit_save": (_HANDLE, c_void_p, POINTER(c_size_t)),
    "unit_restore": (_HANDLE, c_char_p, c_size_t),
    "engine_create": (_HANDLE, c_int, c_int, POINTER(Memory), _NEW_HANDLE),
    "engine_read": (_HANDLE, c_uint32, POINTER(c_uint32)),
    "engine_write": (_HANDLE, c_uint32, c_uint32),
    "tiled_layout": (_HANDLE, c_int, c_size_t, c_size_t, c_int, POINTER(Tiling)),
    "tile": (_HANDLE, c_int, _TENSOR, c_int, _BYTES),
    "untile": (_HANDLE, c_int, _BYTES, c_size_t, c_size_t, c_int, _BYTES, _BYTES),
    "timed_create": (_HANDLE, c_int, _NEW_HANDLE),
    "timed_read": (_HANDLE, c_uint32, POINTER(c_uint32)),
    "timed_write": (_HANDLE, c_uint32, c_uint32),
    "timed_advance": (_HANDLE, c_uint64),
    "timed_take_burst": (_HANDLE, POINTER(BurstView)),
    "timed_answer": (_HANDLE, c_uint64, c_char_p, c_int),
    "timed_finish": (_HANDLE, _BYTES, c_size_t, c_uint64),
    "trace_lines": (POINTER(BurstView), c_int, c_void_p, POINTER(c_size_t)),
}

# The result's type, then the arguments'.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "option_role": (c_char_p, c_char_p),
    "gain_value": (c_float, c_uint8),
    "element_bits": (c_int, _HANDLE),
    "block_bytes": (c_size_t, _HANDLE),
    "engine_interrupt": (c_int, _HANDLE),
    "timed_interrupt": (c_int, _HANDLE),
    "timed_is_busy": (c_int, _HANDLE),
    "timed_clock": (c_uint64, _HANDLE),
    "timed_failure": (c_char_p, _HANDLE),
    "unit_port_count": (c_size_t, _HANDLE),
    **{f"{kind}_destroy": (None, _HANDLE) for kind in ("config", "mac", "unit", "engine", "timed")},
    **{name: (c_int, *arguments, POINTER(ErrorMessage)) for name, arguments in _CALLS.items()},
}

_library = ctypes.CDLL(str(Path(__file__).with_name("libmxhw.so")))

# By name, without the prefix. A function that is not declared above cannot be called.
FUNCTIONS: dict[str, Any] = {
    name: ctypes.CFUNCTYPE(*signature)((f"mxhw_{name}", _library)) for name, signature in _SIGNATURES.items()
}
