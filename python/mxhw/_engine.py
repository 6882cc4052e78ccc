"""The matrix engine at its registers."""

import ctypes

from ._config import Config, handle
from ._declarations import Memory, Transfer
from ._library import Error, Handle, call, unsigned


class EngineModel:
    """The engine, over a memory that starts at address 0. A job runs within the write that starts it.

    An address beyond the memory is a bus error. `read` and `write` raise Error for the hardware's SLVERR.
    """

    def __init__(
        self, tile: Config, memory: bytearray, bus_bits: int | None = None, buffer_bytes: int | None = None
    ) -> None:
        if not isinstance(memory, bytearray):
            raise Error(f"memory must be a bytearray, not {type(memory).__name__}")

        def read(_context: int, address: int, place: int, size: int) -> bool:
            if address + size <= len(memory):
                ctypes.memmove(place, bytes(memory[address : address + size]), size)
            return address + size <= len(memory)

        def write(_context: int, address: int, place: int, size: int) -> bool:
            if address + size <= len(memory):
                memory[address : address + size] = ctypes.string_at(place, size)
            return address + size <= len(memory)

        self._memory = Memory(Transfer(read), Transfer(write))
        bus_bits = tile.bus_bits if bus_bits is None else bus_bits
        buffer_bytes = tile.buffer_bytes if buffer_bytes is None else buffer_bytes
        sizes = unsigned("bus_bits", bus_bits, 31), unsigned("buffer_bytes", buffer_bytes, 31)
        self._handle = Handle("engine", handle(tile), *sizes, self._memory)

    def read(self, offset: int) -> int:
        """Half of a register."""
        value = ctypes.c_uint32()
        call("engine_read", self._handle, unsigned("offset", offset, 32), value)
        return value.value

    def write(self, offset: int, value: int) -> None:
        call("engine_write", self._handle, unsigned("offset", offset, 32), unsigned("value", value, 32))

    @property
    def interrupt(self) -> bool:
        """The level of irq."""
        return bool(self._handle.query("engine_interrupt"))
