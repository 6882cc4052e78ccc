"""Has ZigZag map the first layer of GPT-2's MLP, for 64 tokens, onto what `mxhw synth --zigzag FOLDER` wrote.

Usage: map_layer.py FOLDER
"""

import sys
from pathlib import Path

import yaml
from zigzag.api import get_hardware_performance_zigzag

TOKENS, OUTPUTS, INPUTS = 64, 3072, 768
LAYER = {
    "id": 0,
    "name": "c_fc",
    "operator_type": "Gemm",
    "equation": "O[b][k]+=W[k][c]*I[b][c]",
    "loop_dims": ["B", "K", "C"],
    "loop_sizes": [TOKENS, OUTPUTS, INPUTS],
    "operand_precision": {"W": 4, "I": 4, "O": 32, "O_final": 32},
    "operand_source": {"W": 0, "I": 0},
}


def main() -> None:
    folder = Path(sys.argv[1])
    (folder / "layer.yaml").write_text(yaml.safe_dump([LAYER]))
    energy_pj, clocks, *_ = get_hardware_performance_zigzag(
        *(str(folder / f"{name}.yaml") for name in ("layer", "hardware", "mapping")),
        dump_folder=str(folder / "results"),
        loma_show_progress_bar=False,
    )
    array = yaml.safe_load((folder / "hardware.yaml").read_text())["operational_array"]
    products = TOKENS * OUTPUTS * INPUTS
    rows, cols, block_size = array["sizes"]
    busy = products / (rows * cols * block_size) / clocks
    print(f"{products:,} products take {clocks:,.0f} clocks, {busy:.1%} busy, and {energy_pj / 1e6:.1f} uJ")
    # The memories cost nothing until you give them figures, so until then all the energy is the array's.
    if not 0.5 < busy <= 1 or energy_pj < 0.999 * products * array["unit_energy"]:
        sys.exit("ZigZag's figures do not fit the array that it was given")


if __name__ == "__main__":
    main()
