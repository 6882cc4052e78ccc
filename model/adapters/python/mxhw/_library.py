"""The C interface, <mxhw/mxhw.h>, through ctypes."""

import ctypes
import operator
import weakref
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_uint8, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

_library = ctypes.CDLL(str(Path(__file__).with_name("libmxhw.so")))
_library.mxhw_version.restype = c_char_p
_library.mxhw_unit_port_count.restype = c_size_t


class Error(ValueError):
    """A bad configuration or argument."""


class NonFiniteBlockError(Error):
    """A block with a NaN or an infinity, under a narrow scale that has no NaN."""


_EXCEPTIONS: dict[int, type[Exception]] = {1: Error, 2: NonFiniteBlockError, 3: MemoryError}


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


class PortDescription(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("width", c_int), ("is_input", c_int))


def version() -> str:
    return str(_library.mxhw_version().decode())


def _as_argument(argument: object) -> object:
    if isinstance(argument, np.ndarray):
        return c_void_p(argument.ctypes.data)
    return ctypes.byref(argument) if isinstance(argument, ctypes.Structure) else argument


def call(function: str, *arguments: object) -> None:
    """Calls a function that returns a status. Arrays and structures go by address."""
    message = ctypes.create_string_buffer(256)
    status = getattr(_library, f"mxhw_{function}")(*map(_as_argument, arguments), message)
    if status != 0:
        raise _EXCEPTIONS.get(status, OSError)(message.value.decode(errors="replace"))


class Handle:
    """Owns an opaque handle, and stands for it in a call."""

    def __init__(self, kind: str, *arguments: object) -> None:
        self._as_parameter_ = c_void_p()
        call(f"{kind}_create", *arguments, ctypes.byref(self._as_parameter_))
        weakref.finalize(self, getattr(_library, f"mxhw_{kind}_destroy"), self._as_parameter_)

    def query(self, function: str) -> int:
        return int(getattr(_library, f"mxhw_{function}")(self))


def unsigned(name: str, value: SupportsIndex, bits: int) -> int:
    """Checks the range, since ctypes would silently wrap."""
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise Error(f"{name} must fit {bits} unsigned bits, and {number} does not")
    return number


def codes(name: str, values: ArrayLike, bits: int, count: int) -> NDArray[np.uint8]:
    array = np.asarray(values)
    if array.size != count:
        raise Error(f"{name} must have {count} entries, not {array.size}")
    always_fits = array.size == 0 or (array.dtype == np.uint8 and bits == 8)
    if not always_fits and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 1 << bits):
        raise Error(f"{name} must be unsigned integers of {bits} bits")
    return np.ascontiguousarray(array, dtype=np.uint8)


def floats(values: ArrayLike) -> NDArray[np.float32]:
    """Rounds to FP32, to nearest even."""
    array = np.asarray(values)
    if not np.can_cast(array.dtype, np.float32, casting="same_kind"):
        raise Error(f"values must be real numbers, not {array.dtype}")
    try:
        with np.errstate(over="raise", under="ignore", invalid="ignore"):
            return np.require(np.atleast_1d(array), np.float32, ["C", "A"])
    except FloatingPointError:
        raise Error("a finite value is beyond FP32's range") from None
