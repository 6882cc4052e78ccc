"""A change that is meant to leave the Verilog alone does so. After one that is not, run this with REPIN=1."""

import hashlib
import os
from pathlib import Path

PINS = Path(__file__).parents[1] / "gen" / "pinned_verilog.txt"


def digest(folder):
    text = b"".join(file.name.encode() + file.read_bytes() for file in sorted(folder.glob("*.v")))
    return hashlib.sha256(text).hexdigest()[:16]


def test_pipelined_units_of_each_kind_keep_their_bytes(mxhw, tmp_path):
    pinned = PINS.read_text().splitlines()
    assert pinned
    found = []
    for number, line in enumerate(pinned):
        options = line.split()[1:]
        mxhw("gen", *options, "--name", "pinned", "-o", tmp_path / str(number))
        found.append(" ".join([digest(tmp_path / str(number)), *options]))
    if os.environ.get("REPIN") == "1":
        PINS.write_text("".join(f"{line}\n" for line in found))
    assert found == pinned
