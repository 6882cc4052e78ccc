#!/usr/bin/env python3
"""Lay out the designs of docs/results/layouts.md in SG13G2, and print them as a table."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

MAC = "mac --scale-bits 4 --acc exact --stages 5 --mapping timing"
SMALL = "--rows 2 --cols 2 --by-module"
DESIGNS = {
    "macs": {
        "Exact MAC": MAC,
        "Exact MAC, in detail": f"{MAC} --route-in-detail --extraction-rules {{rules}}",
    },
    "tiles": {
        "MXFP4, E8M0, FP32 sum": "array --stages 8 --interleave 8 --ports 2 --clock-gating "
        f"--mapping timing {SMALL}",
        "MXFP4, 4-bit scales": f"--preset tile-mxfp4 {SMALL}",
        "INT4, E4M4": f"--preset tile-int4 {SMALL}",
    },
}
HEADINGS = (
    "Design",
    "Area",
    "Delay, ns",
    "Cells",
    "Core",
    "Routed, ns",
    "Longer by",
    "Clock tree, pJ",
    "Violations",
    "GOPS/mm2",
    "Routed GOPS/mm2",
)


def lay_out(options: str, pdk: Path, folder: Path) -> dict[str, Any]:
    words = [word.format(rules=pdk / "IHP_rcx_patterns.rules") for word in options.split()]
    words += ["--liberty", str(pdk / "sg13g2_stdcell_typ_1p20V_25C.lib"), "--wire-pf", "1.73e-4"]
    words += ["--lef", str(pdk / "sg13g2_tech.lef"), "--lef", str(pdk / "sg13g2_stdcell.lef")]
    printed = subprocess.check_output(["mxhw", "synth", *words, "--layout", str(folder), "--json"])
    return dict(json.loads(printed))


def cells_of(point: dict[str, Any]) -> list[str]:
    layout = point["layout"]
    slower = layout["delay_ns"] / point["delay_ns"]
    return [
        f"{point['area']:,.0f}",
        f"{point['delay_ns']:.2f}",
        f"{layout['cell_area']:,.0f}",
        f"{layout['core_area']:,.0f}",
        f"{layout['delay_ns']:.2f}",
        f"{slower - 1:.0%}",
        f"{layout['clock_tree_pj']:.1f}",
        f"{layout['violations']:,}",
        f"{point['gops_per_mm2']:.0f}",
        f"{point['gops'] / slower / (layout['core_area'] / 1e6):.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", choices=DESIGNS)
    parser.add_argument("pdk", type=Path, help="the folder of files that docs/guides/layout.md lists")
    parser.add_argument("output", type=Path, help="a folder for the layouts, which are numbered from 1")
    arguments = parser.parse_args()
    print(f"| {' | '.join(HEADINGS)} |\n|---|{'--:|' * (len(HEADINGS) - 1)}")
    for number, (name, options) in enumerate(DESIGNS[arguments.designs].items(), 1):
        point = lay_out(options, arguments.pdk, arguments.output / str(number))
        print(f"| {' | '.join([name, *cells_of(point)])} |", flush=True)


if __name__ == "__main__":
    main()
