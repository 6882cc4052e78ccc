#!/usr/bin/env python3
"""Print a sweep of engines on a model as a Markdown table, and the design that it names."""

import argparse
import json
from pathlib import Path

COLUMNS = {
    "Arithmetic": "{label}",
    "Tile": "{configuration[rows]} by {configuration[cols]}",
    "Bus": "{configuration[bus_bits]}",
    "Bits a weight": "{bits_per_weight:.2f}",
    "Loss": "{loss_percent:.1f}% ± {loss_error_percent:.1f}",
    "KL": "{kl:.3f}",
    "Clock, ns": "{delay_ns:.2f}",
    "Area, mm2": "{square_millimetres:.2f}",
    "Tokens/s": "{tokens_per_s:.0f}",
    "Tokens/s/mm2": "{tokens_per_s_per_mm2:.1f}",
    "mJ a token": "{energy_per_token_mj:.2f}",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the sweep.json")
    points = json.loads(parser.parse_args().report.read_text())["points"]
    rows = [
        [cell.format(square_millimetres=each["area"] / 1e6, **each) for cell in COLUMNS.values()]
        for each in points
    ]
    for cells in [[*COLUMNS], ["---"] * 3 + ["--:"] * (len(COLUMNS) - 3), *rows]:
        print(f"| {' | '.join(cells)} |")
    for point in points:
        if point["cheapest_within_loss"]:
            options = point["command"].removeprefix("mxhw gen engine ").partition(" --name ")[0]
            print(f"\nWithin a loss of 10%, the most tokens for the area come from `{options}`.")


if __name__ == "__main__":
    main()
