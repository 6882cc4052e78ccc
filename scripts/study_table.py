#!/usr/bin/env python3
"""Print a tuned sweep as a Markdown table: each design's cost, and its loss with and without tuning."""

import argparse
import json
from pathlib import Path
from typing import Any

COLUMNS = {
    "Bits a weight": "{bits_per_weight:.2f}",
    "Area": "{area:,.0f}",
    "Delay, ns": "{delay_ns:.2f}",
    "GOPS/mm2": "{gops_per_mm2:,.0f}",
    "pJ a product": "{energy_per_product_pj:.2f}",
    "Loss, untuned": "{untuned_loss_percent:.1f}%",
    "Loss, tuned": "{loss_percent:.1f}% ± {loss_error_percent:.1f}",
    "KL, untuned": "{untuned_kl:.3f}",
    "KL, tuned": "{kl:.3f}",
}


def name_of(point: dict[str, Any]) -> str:
    rule = point.get("other_options", {}).get("scale-rule")
    return str(point["label"]) + (f", {rule}" if rule else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the sweep.json")
    parser.add_argument("--no-costs", action="store_true", help="only the columns of quality")
    arguments = parser.parse_args()
    sweep = json.loads(arguments.report.read_text())
    columns = {name: cell for name, cell in COLUMNS.items() if "tuned" in name or not arguments.no_costs}
    rows = [
        [name_of(point), *(cell.format(**point) for cell in columns.values())] for point in sweep["points"]
    ]
    for cells in [["Design", *columns], ["---", *["--:"] * len(columns)], *rows]:
        print(f"| {' | '.join(cells)} |")
    run = sweep["workload"]
    model = Path(run["model"]).name
    print(f"\nIn FP32 the perplexity of {model} is {run['reference_perplexity']:.2f}.")


if __name__ == "__main__":
    main()
