#!/usr/bin/env python3
"""Measures `mxhw encode` as a whole process: its speed beside cat, its scaling and its memory."""

import argparse
import math
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

ENCODE = ("encode", "--format", "mxfp4", "--scale-bits", "4", "-o", "packed.safetensors")


class Times(NamedTuple):
    wall: float
    cpu: float


def timed(*command: str | Path) -> Times:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return Times(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def gaussian(*shape: int) -> NDArray[np.float32]:
    return np.random.default_rng(1).standard_normal(shape, np.float32)


def speed(mxhw: Path) -> None:
    np.save("input.npy", gaussian(8192, 8192))
    os.sync()
    runs = [(timed("cat", "input.npy"), timed(mxhw, *ENCODE, "input.npy")) for _ in range(5)]
    print("A 256 MiB .npy to MXFP4 with 4-bit scales, best of five")
    for index, clock in enumerate(("wall", "CPU")):
        cat, encode = (min(run[which][index] for run in runs) for which in (0, 1))
        print(
            f"  {clock:4}  cat {cat * 1e3:.1f} ms, mxhw {encode * 1e3:.1f} ms: {encode / cat:.2f} times cat"
        )


def square_npy(size: int, order: str) -> str:
    values = gaussian(math.isqrt(size), math.isqrt(size))
    np.save("input.npy", values.T if order == "F" else values)
    return "input.npy"


def text(size: int, rows: int | None) -> str:
    Path("input.csv").write_text(("0.123," * (size // (rows or size // 64)) + "\n") * (rows or size // 64))
    return "input.csv"


def many_tensors(count: int) -> str:
    save_file({f"layers.{i}.weight": np.ones((1, 32), np.float32) for i in range(count)}, "input.safetensors")
    return "input.safetensors"


def scaling(mxhw: Path) -> None:
    cases: list[tuple[str, int, Callable[[int], str]]] = [
        ("values, .npy in C order", 10**7, partial(square_npy, order="C")),
        ("values, .npy in Fortran order", 10**7, partial(square_npy, order="F")),
        ("values, text in rows of 64", 10**6, partial(text, rows=None)),
        ("values, text on one line", 10**6, partial(text, rows=1)),
        ("tensors, safetensors", 10**4, many_tensors),
    ]
    print("CPU time for ten times the input, best of three")
    for name, size, write in cases:
        small, large = (
            min(timed(mxhw, *ENCODE, path).cpu for _ in range(3)) for path in map(write, (size, 10 * size))
        )
        print(f"  {size:,} {name}: {small:.3f} s, then {large:.3f} s: {large / small:.1f} times")


def peak_mib(*command: str | Path) -> float:
    """GNU time does the measuring, as a child of this process would inherit its peak."""
    timed("prlimit", f"--as={2**31}", "time", "--format=%M", "--output=peak", *command)
    return int(Path("peak").read_text()) / 1024


def memory(mxhw: Path) -> None:
    np.lib.format.open_memmap("input.npy", "w+", np.float32, (2**16, 2**14))
    print("Peak memory under ulimit -v 2097152")
    for axis in ("1", "0"):
        peak = peak_mib(mxhw, *ENCODE, "input.npy", "--axis", axis)
        print(f"  encode, a sparse 4 GiB .npy, --axis {axis}: {peak:.0f} MiB")
    print(f"  analyze, the same, --axis 0: {peak_mib(mxhw, 'analyze', 'input.npy', '--axis', '0'):.0f} MiB")
    analyze = ("analyze", many_tensors(250_000), "--block-size", "1,2,4,8,16,32,64,128,256")
    print(f"  analyze, 250,000 tensors at nine block sizes: {peak_mib(mxhw, *analyze):.0f} MiB")
    peak = peak_mib(mxhw, *analyze, "--errors", "--csv", "report.csv", "--html", "report.html")
    print(f"  the same with --errors, --csv and --html: {peak:.0f} MiB")


def main() -> None:
    parts = {part.__name__: part for part in (speed, scaling, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mxhw", default="build/mxhw", help="the program to measure")
    parser.add_argument("--only", choices=parts, help="run one part")
    arguments = parser.parse_args()
    mxhw = Path(shutil.which(arguments.mxhw) or arguments.mxhw).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, part in parts.items():
            if arguments.only in (None, name):
                part(mxhw)


if __name__ == "__main__":
    main()
