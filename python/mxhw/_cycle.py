"""Units at their pins, with each port's value as one Python integer."""

from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex

import numpy as np

from ._config import Config, handle
from ._declarations import PortDescription
from ._library import Error, Handle, Stateful, call, unsigned


def to_port(items: Iterable[SupportsIndex], item_bits: int) -> int:
    """The value of a vector port that has item i at bits [i*w +: w]."""
    return sum(unsigned("an item", item, item_bits) << i * item_bits for i, item in enumerate(items))


def from_port(value: int, item_bits: int, count: int) -> list[int]:
    """The inverse of to_port."""
    return [value >> i * item_bits & (1 << item_bits) - 1 for i in range(count)]


class Port(NamedTuple):
    name: str
    width: int
    is_input: bool


class CycleModel(Stateful):
    """A unit, clock for clock: `unit["in_valid"] = 1`, `unit.tick()`, `unit["out_valid"]`.

    It starts as just after a reset. Values are unsigned. Use an object from one thread at a time.
    """

    def __init__(self, unit: str, config: Config) -> None:
        self._unit = unit
        self._config = config
        self._handle = self._open()
        self.ports = tuple(map(self._describe, range(self._handle.query("unit_port_count"))))
        self._indices = {port.name: index for index, port in enumerate(self.ports)}

    def _open(self) -> Handle:
        return Handle("unit", self._unit.encode(), handle(self._config))

    def _describe(self, index: int) -> Port:
        port = PortDescription()
        call("unit_port", self._handle, index, port)
        return Port(port.name.decode(), port.width, bool(port.is_input))

    def _find(self, name: str) -> tuple[int, int]:
        if name not in self._indices:
            raise Error(f"no port {name!r}; choose from {', '.join(self._indices)}")
        return self._indices[name], self.ports[self._indices[name]].width

    def __setitem__(self, name: str, value: SupportsIndex) -> None:
        index, width = self._find(name)
        words = from_port(unsigned(name, value, width), 32, (width + 31) // 32)
        call("unit_set", self._handle, index, np.array(words, np.uint32))

    def __getitem__(self, name: str) -> int:
        index, width = self._find(name)
        words = np.empty((width + 31) // 32, np.uint32)
        call("unit_get", self._handle, index, words)
        return to_port(words, 32)

    def tick(self) -> None:
        """One rising edge of the clock."""
        call("unit_tick", self._handle)
