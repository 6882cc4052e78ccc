"""Calls to the C interface, and the checks that their arguments need."""

import ctypes
import operator
import weakref
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._declarations import FUNCTIONS, ErrorMessage


class Error(ValueError):
    """A bad configuration or argument."""


class NonFiniteBlockError(Error):
    """A block with a NaN or an infinity, under a narrow scale that has no NaN."""


_EXCEPTIONS: dict[int, type[Exception]] = {1: Error, 2: NonFiniteBlockError, 3: MemoryError}


def version() -> str:
    return str(FUNCTIONS["version"]().decode())


def call(function: str, *arguments: object) -> None:
    """Calls a function that returns a status."""
    error = ErrorMessage()
    status = FUNCTIONS[function](*arguments, error)
    if status != 0:
        raise _EXCEPTIONS.get(status, OSError)(error.message.decode(errors="replace"))


class Handle:
    """Owns an opaque handle, and stands for it in a call."""

    def __init__(self, kind: str, *arguments: object, maker: str = "create") -> None:
        self._kind = kind
        self._as_parameter_ = ctypes.c_void_p()
        call(f"{kind}_{maker}", *arguments, ctypes.byref(self._as_parameter_))
        weakref.finalize(self, FUNCTIONS[f"{kind}_destroy"], self._as_parameter_)

    def query(self, function: str) -> int:
        return int(FUNCTIONS[function](self))

    def save(self) -> bytes:
        size = ctypes.c_size_t()
        call(f"{self._kind}_save", self, None, size)
        saved = ctypes.create_string_buffer(size.value)
        call(f"{self._kind}_save", self, saved, size)
        return saved.raw

    def restore(self, saved: bytes) -> None:
        call(f"{self._kind}_restore", self, saved, len(saved))


class Stateful:
    """An object whose state is behind `_handle`. A copy or a pickle of it has a state of its own."""

    _handle: Handle

    def _open(self) -> Handle:
        raise NotImplementedError

    def __getstate__(self) -> tuple[str, dict[str, Any], bytes]:
        attributes = {name: value for name, value in vars(self).items() if name != "_handle"}
        return version(), attributes, self._handle.save()

    def __setstate__(self, state: tuple[str, dict[str, Any], bytes]) -> None:
        release, attributes, saved = state
        if release != version():
            raise Error(f"this state was saved by mxhw {release}, and this is {version()}")
        vars(self).update(attributes)
        self._handle = self._open()
        self._handle.restore(saved)


def unsigned(name: str, value: SupportsIndex, bits: int) -> int:
    """Checks the range, since ctypes would silently wrap."""
    if _has_masked_entries(value):
        raise Error(f"{name} is masked")
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise Error(f"{name} must fit {bits} unsigned bits, and {number} does not")
    return number


def _has_masked_entries(values: object) -> bool:
    if isinstance(values, list | tuple):
        return any(map(_has_masked_entries, values))
    return isinstance(values, np.ma.MaskedArray) and bool(np.ma.getmaskarray(values).any())


def _unmasked(values: ArrayLike) -> NDArray[Any]:
    # NumPy would drop the mask, and the hidden values would set their blocks' scales.
    if _has_masked_entries(values):
        raise Error("the array has masked entries, which a block cannot hold; pass array.filled(0)")
    return np.asarray(values)


def codes(name: str, values: ArrayLike, bits: int, count: int) -> NDArray[np.uint8]:
    array = _unmasked(values)
    if array.size != count:
        raise Error(f"{name} must have {count} entries, not {array.size}")
    always_fits = array.size == 0 or (array.dtype == np.uint8 and bits == 8)
    if not always_fits and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 1 << bits):
        raise Error(f"{name} must be unsigned integers of {bits} bits")
    return np.ascontiguousarray(array, dtype=np.uint8)


def floats(values: ArrayLike) -> NDArray[np.float32]:
    """Rounds to FP32, to nearest even."""
    array = _unmasked(values)
    if not np.can_cast(array.dtype, np.float32, casting="same_kind"):
        raise Error(f"values must be real numbers, not {array.dtype}")
    try:
        with np.errstate(over="raise", under="ignore", invalid="ignore"):
            return np.require(np.atleast_1d(array), np.float32, ["C", "A"])
    except FloatingPointError:
        raise Error("a finite value is beyond FP32's range") from None
