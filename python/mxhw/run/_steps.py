"""The host's side of a step: it writes floats, patches and runs the list, and reads the results."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._compiled._folder import CompiledFolder, Json
from .._config import Config
from .._tuning import adjust
from ._engines import RunList

Floats = NDArray[np.float32]


class Steps:
    def __init__(self, folder: CompiledFolder, memory: memoryview, run_list: RunList) -> None:
        self.cycles = 0
        self.after_each: Callable[[], None] = lambda: None
        self._memory = memory
        self._run_list = run_list
        self._reading = Config(in_type=folder.engine.in_type)
        self._type = np.dtype("<u4" if folder.engine.in_type == "fp32" else "<u2")

    def _heads(self, view: Json, tokens: int, size: int) -> list[NDArray[Any]]:
        strides = view["token_stride"], view["value_stride"]
        return [np.ndarray((tokens, size), self._type, self._memory, at, strides) for at in view["addresses"]]

    def _write(self, view: Json, values: Floats, first: int = 0) -> None:
        """From [heads, tokens, size]."""
        words = adjust(self._reading, values).view(np.uint32) >> 32 - 8 * self._type.itemsize
        for place, own in zip(
            self._heads(view, first + values.shape[1], values.shape[2]), words, strict=True
        ):
            place[first:] = own

    def _keep_open_unit(self, step: Json, past: int, tokens: int) -> None:
        written, still_open = past % step["unit"] + tokens, (past + tokens) % step["unit"]
        for head in self._heads(step["open"], written, step["depth"]):
            head[:still_open] = head[written - still_open :]

    def run(
        self, step: Json, inputs: Floats, sizes: list[int], past: int = 0, new: Floats | None = None
    ) -> list[Floats]:
        """Gives [tokens, size] for each head or layer. `new` is what a cache gains."""
        tokens, unit = inputs.shape[1], step["unit"]
        work = step["one" if tokens == 1 else "many"]
        counts = {
            "tokens": tokens,
            "length": past + tokens,
            "whole_units": past // unit,
            "open_tokens": past % unit + tokens,
        }
        for patch in work["patches"]:
            value = patch["constant"] + patch["factor"] * counts[patch["count"]]
            self._memory[patch["address"] : patch["address"] + 8] = value.to_bytes(8, "little")
        self._write(work["input"], inputs)
        if new is not None:
            self._write(step["open"], new, past % unit)
        self.cycles += self._run_list(work["address"], work["jobs"])
        if new is not None:
            self._keep_open_unit(step, past, tokens)
        self.after_each()
        output = work["output"]
        strides = output["token_stride"], output["value_stride"] * tokens
        return [
            np.ndarray((tokens, size), "<f4", self._memory, at, strides).copy()
            for at, size in zip(output["addresses"], sizes, strict=True)
        ]
