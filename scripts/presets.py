#!/usr/bin/env python3
"""Regenerates the ready units and their index, measures every preset, and lowers the ceilings that it can."""

import argparse
import hashlib
import json
import math
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HEADROOM = 1.02
CEILINGS_LIBRARY = "osu018_stdcells"
READY = ["compare", "--table", "ready"]
SCALES = ["compare"]

INDEX = """\
# Ready-made units

Each folder has a unit's Verilog-2005, its file list and its manifest. [Units](../docs/reference/units.md)
describes the ports. For other options or another name, change the command; `--package` adds constraints, a
bench and a data sheet.

| Unit | Purpose | Area, µm² | Clock, MHz | Command |
|---|---|--:|--:|---|
{rows}

Area and clock are on osu018, a 180 nm teaching library, by [the reference flow](../docs/reference/synth.md)
with {yosys} and {opensta}. `mxhw compare --table ready --liberty FILE` gives them for your cells.

`make all-presets` writes these, and every design in [the table of scales](../docs/results/scale-bits.md), to
`build/presets`. `areas.json` and `ceilings.json` keep track of them all. `make presets` writes this page.
"""


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=folder).stdout


def generate(program: Path, tables: list[list[str]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for table in tables:
        for line in output_of(program, *table, "--list").splitlines():
            output_of(program, *shlex.split(line)[1:], folder=folder)


def replace_ready_units(program: Path, rtl: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generate(program, [READY], Path(scratch))
        for old in rtl.glob("*/"):
            if (old / f"{old.name}.v").exists():
                shutil.rmtree(old)
        shutil.copytree(scratch, rtl, dirs_exist_ok=True, copy_function=shutil.copyfile)


def write_json(file: Path, value: object) -> None:
    file.write_text(json.dumps(value, indent=2) + "\n")


def fingerprint(preset: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(preset.glob("*.v")))).hexdigest()


def measure(program: Path, table: list[str]) -> Any:
    return json.loads(output_of(program, *table, "--json"))


def index(ready: Any) -> str:
    rows = (
        f"| [{point['name']}]({point['name']}) | {point['purpose']} | {point['area']:,.0f} "
        f"| {math.floor(1000 / point['delay_ns'])} | `{point['command']}` |"
        for point in ready["points"]
    )
    return INDEX.format(rows="\n".join(rows), yosys=ready["yosys"].split(" (")[0], opensta=ready["opensta"])


def record(program: Path, areas: dict[str, float], file: Path) -> None:
    """Each area stands beside a hash of its Verilog, so that a test can tell if it is stale."""
    with tempfile.TemporaryDirectory() as scratch:
        generate(program, [SCALES, READY], Path(scratch))
        hashes = {name: fingerprint(Path(scratch, name)) for name in areas}
    write_json(file, {name: {"area": area, "sha256": hashes[name]} for name, area in areas.items()})


def lower_ceilings(areas: dict[str, float], file: Path) -> None:
    """A ceiling goes up only by an edit that somebody has to explain."""
    old = json.loads(file.read_text()) if file.exists() else {}
    ceilings = {
        name: min(math.ceil(area * HEADROOM), old.get(name, math.inf)) for name, area in areas.items()
    }
    write_json(file, ceilings)
    if grown := [name for name in areas if areas[name] > ceilings[name]]:
        sys.exit(f"above the ceilings of {file}: {', '.join(grown)}")


def refresh_figures(program: Path, rtl: Path) -> None:
    ready = measure(program, READY)
    if ready["library"] != CEILINGS_LIBRARY:
        sys.exit(f"the ceilings are areas on {CEILINGS_LIBRARY}: install Debian 12's qflow-tech-osu018")
    (rtl / "README.md").write_text(index(ready))
    areas = {point["name"]: point["area"] for point in measure(program, SCALES)["points"] + ready["points"]}
    record(program, areas, rtl / "areas.json")
    lower_ceilings(areas, rtl / "ceilings.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built mxhw")
    parser.add_argument("rtl", type=Path, help="the folder to write")
    parser.add_argument("--verilog-only", action="store_true", help="synthesise nothing")
    parser.add_argument("--all", action="store_true", help="write every preset's Verilog, and nothing else")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    if arguments.all:
        generate(program, [SCALES, READY], arguments.rtl)
        return
    replace_ready_units(program, arguments.rtl)
    if not arguments.verilog_only:
        refresh_figures(program, arguments.rtl)


if __name__ == "__main__":
    main()
