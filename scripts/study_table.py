#!/usr/bin/env python3
"""Join sweeps of the same designs on several models into one Markdown table: each cost, then each loss."""

import argparse
import json
from pathlib import Path
from typing import Any

COSTS = {
    "Bits a weight": "{bits_per_weight:.2f}",
    "Area": "{area:,.0f}",
    "Delay, ns": "{delay_ns:.2f}",
    "GOPS/mm2": "{gops_per_mm2:,.0f}",
    "pJ a product": "{energy_per_product_pj:.2f}",
}


def row(points: tuple[dict[str, Any], ...]) -> list[str]:
    design = points[0]
    rule = design.get("other_options", {}).get("scale-rule")
    return [
        design["label"] + (f", {rule}" if rule else ""),
        *(cell.format(**design) for cell in COSTS.values()),
        *("{loss_percent:.1f}% ± {loss_error_percent:.1f}".format(**point) for point in points),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, help="the sweep.json of each model")
    sweeps = [json.loads(report.read_text()) for report in parser.parse_args().reports]
    models = {Path(sweep["workload"]["model"]).name: sweep["workload"] for sweep in sweeps}
    header = ["Design", *COSTS, *(f"Loss, {name}" for name in models)]
    rows = map(row, zip(*(sweep["points"] for sweep in sweeps), strict=True))
    for cells in [header, ["---", *["--:"] * (len(header) - 1)], *rows]:
        print(f"| {' | '.join(cells)} |")
    in_fp32 = " and ".join(f"{run['reference_perplexity']:.2f} for {name}" for name, run in models.items())
    print(f"\nIn FP32 the perplexity is {in_fp32}.")


if __name__ == "__main__":
    main()
