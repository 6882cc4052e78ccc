"""The matrix engine, clock by clock."""

import ctypes
import dataclasses

import numpy as np

from ._config import Config, handle
from ._declarations import FUNCTIONS, BurstView
from ._library import Error, Handle, call, unsigned

_TRACES = ("dramsim3", "ramulator", "ramulator2")


@dataclasses.dataclass(frozen=True)
class Burst:
    """One AXI burst. `data` is a write's bytes, unless the engine only keeps time."""

    id: int
    clock: int
    is_write: bool
    address: int
    size: int
    data: bytes = b""

    def trace_lines(self, format: str = "dramsim3") -> str:
        """A line for each 64 bytes that it touches, for dramsim3, ramulator or ramulator2."""
        if format not in _TRACES:
            raise Error(f"the trace must be one of {', '.join(_TRACES)}, not {format!r}")
        view, size = BurstView(self.id, self.clock, self.is_write, self.address, self.size), ctypes.c_size_t()
        call("trace_lines", view, _TRACES.index(format), None, size)
        text = ctypes.create_string_buffer(size.value)
        call("trace_lines", view, _TRACES.index(format), text, size)
        return text.raw.decode()


class TimedEngine:
    """It asks for the hardware's bursts, and waits for their answers. Without `computes` it only keeps time.

    `read` and `write` raise Error for the hardware's SLVERR.
    """

    def __init__(self, config: Config, computes: bool = True) -> None:
        self._handle = Handle("timed", handle(config), bool(computes))

    def read(self, offset: int) -> int:
        """Half of a register."""
        value = ctypes.c_uint32()
        call("timed_read", self._handle, unsigned("offset", offset, 32), value)
        return value.value

    def write(self, offset: int, value: int) -> None:
        call("timed_write", self._handle, unsigned("offset", offset, 32), unsigned("value", value, 32))

    def advance(self, clocks: int = 1) -> int:
        """Runs at most so many clocks, and returns how many. It stops at a new burst, or the work's end."""
        before = self.clock
        call("timed_advance", self._handle, unsigned("clocks", clocks, 63))
        return self.clock - before

    def take_burst(self) -> Burst | None:
        """Accepts a burst that is on offer."""
        view = BurstView()
        call("timed_take_burst", self._handle, view)
        data = ctypes.string_at(view.bytes, view.size) if view.bytes else b""
        return (
            Burst(view.id, view.clock, bool(view.is_write), view.address, view.size, data)
            if view.size
            else None
        )

    def answer(self, burst: Burst, data: bytes | bytearray | None = None, *, is_error: bool = False) -> None:
        """In any order. `data` is all of a read's bytes."""
        if data is not None and len(data) != burst.size:
            raise Error(f"that burst has {burst.size} bytes, not {len(data)}")
        call("timed_answer", self._handle, burst.id, None if data is None else bytes(data), is_error)

    def finish(self, memory: bytearray | memoryview, latency: int = 0) -> None:
        """Runs to the work's end, on a memory that starts at address 0 and answers after so many clocks."""
        flat = np.frombuffer(memory, np.uint8)
        if not flat.flags.writeable:
            raise Error("the memory must be writable, as a bytearray is")
        call("timed_finish", self._handle, flat, flat.size, unsigned("latency", latency, 32))

    @property
    def clock(self) -> int:
        return self._handle.query("timed_clock")

    @property
    def is_busy(self) -> bool:
        return bool(self._handle.query("timed_is_busy"))

    @property
    def interrupt(self) -> bool:
        """The level of irq."""
        return bool(self._handle.query("timed_interrupt"))

    @property
    def failure(self) -> str:
        """Why the last work did not end as done; empty if it did."""
        return bytes(FUNCTIONS["timed_failure"](self._handle)).decode()
