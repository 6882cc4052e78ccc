"""A compiled model's memory, and the two things that can run its lists of jobs."""

import contextlib
import mmap
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator

from .._compiled._folder import CompiledFolder
from .._library import Error
from .._timed_engine import TimedEngine

_START, _LIST, _LIST_LENGTH = 0x50, 0xF0, 0xF8  # registers

RunList = Callable[[int, int], int]  # from its address and its number of jobs, gives its cycles


def _on_model(folder: CompiledFolder, memory: memoryview) -> RunList:
    engine = TimedEngine(folder.engine)

    def run(address: int, jobs: int) -> int:
        start = engine.clock
        for offset, half in (
            (_LIST, address % 2**32),
            (_LIST + 4, address >> 32),
            (_LIST_LENGTH, jobs),
            (_START, 1),
        ):
            engine.write(offset, half)
        engine.finish(memory, folder.latency)
        if engine.failure:
            raise Error(f"the engine refuses a list of {folder.path}: {engine.failure}")
        return engine.clock - start

    return run


@contextlib.contextmanager
def _on_rtl(folder: CompiledFolder, memory_file: int) -> Iterator[RunList]:
    command = [os.environ.get("MXHW_PROGRAM", "mxhw"), "sim", "engine", *folder.options.split()]
    command += ["--serve", f"/dev/fd/{memory_file}", f"--latency={folder.latency}"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, pass_fds=[memory_file], bufsize=1
    ) as server:

        def answer() -> str:
            assert server.stdout is not None
            if not (line := server.stdout.readline()):
                if server.wait() == 2:  # it has named the cause
                    raise SystemExit(2)
                raise Error("the RTL's simulation has stopped")
            return line

        def run(address: int, jobs: int) -> int:
            print(address, jobs, file=server.stdin)
            return int(answer())

        answer()  # once Verilator has built it
        yield run


@contextlib.contextmanager
def engine_of(folder: CompiledFolder, on_rtl: bool) -> Iterator[tuple[memoryview, RunList]]:
    """The memory is a file that the simulation of the RTL maps too."""
    with tempfile.TemporaryFile(prefix="mxhw-") as file:
        file.write(folder.image.data)
        file.truncate(folder.memory_bytes)
        memory = memoryview(mmap.mmap(file.fileno(), folder.memory_bytes))
        with (
            _on_rtl(folder, file.fileno())
            if on_rtl
            else contextlib.nullcontext(_on_model(folder, memory)) as run
        ):
            yield memory, run
