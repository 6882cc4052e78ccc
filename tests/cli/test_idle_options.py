"""The warning for an option that has no effect, held against the Verilog itself."""

import re
import shutil

import numpy as np
import pytest

UNITS = [
    "scale-pack",
    "scale-unpack",
    "scale-span",
    "adjust",
    "quant",
    "dequant",
    "dot",
    "mac",
    "array",
    "engine",
]

# For each configuration option, a value that is not its default.
CHANGES = [
    "--format mxint8",
    "--format-b mxint8",
    "--block-size 3",
    "--scale-bits 5",
    "--scale-bits-b 6",
    "--scale-mantissa 1",
    "--scale-mantissa-b 1",
    "--scale-nan",
    "--rotate",
    "--scale-rule ceil",
    "--rounding ties-away",
    "--overflow special",
    "--anchor bottom",
    "--in-type fp32",
    "--out-type bf16",
    "--acc truncate",
    "--max-blocks 16",
    "--scale-adapter widen",
    "--stages 2",
    "--rows 3",
    "--cols 3",
    "--ports 2",
    "--interleave 2",
    "--handshake registered",
    "--reset sync-high",
    "--double-buffer",
    "--double-rate",
    "--clock-gating",
    "--idle-gating",
    "--zero-gating",
    "--bus-bits 64",
    "--buffer-bytes 999",
]


def warned_of(result):
    return re.findall(r"^mxhw: warning: (--[a-z-]+) has no effect", result.stderr, re.MULTILINE)


def logic(mxhw, tmp_path, unit, options):
    """The unit's Verilog without its comments, and the options warned of; or None if they are refused."""
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    result = mxhw("gen", unit, *options.split(), "-o", "out", status=None)
    if result.returncode != 0:
        return None
    files = {file.name: re.sub(r"//.*\n", "", file.read_text()) for file in (tmp_path / "out").glob("*.v")}
    return files, warned_of(result)


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize(
    "others",
    ["", pytest.param("--scale-bits 3 --acc exact --format mxfp8", marks=pytest.mark.integration)],
)
def test_an_option_is_warned_of_just_when_the_logic_stays_the_same(mxhw, tmp_path, unit, others):
    others = f"--block-size 2 {others}"
    before, _ = logic(mxhw, tmp_path, unit, others)
    tried = 0
    for change in CHANGES:
        if outcome := logic(mxhw, tmp_path, unit, f"{others} {change}"):
            after, warned = outcome
            assert (change.split()[0] in warned) == (after == before), change
            tried += 1
    assert tried >= len(CHANGES) - 3


def test_the_changes_cover_every_configuration_option(mxhw):
    options = {
        f"--{key}".replace("_", "-")
        for unit in UNITS
        for key in mxhw.json("gen", unit, "-o", unit)["configuration"]
    }
    # The mapping chooses the synthesis flow too, so it has an effect even where the logic stays the same.
    covered = {one.split()[0] for one in CHANGES} | {"--mapping"}
    assert options == covered


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("array --out-type bf16", "--out-type has no effect on array; it is for dequant"),
        ("mac --interleave 4", "--interleave has no effect on mac; it is for array"),
        ("quant --format-b mxint8", "--format-b has no effect on quant; it is for dot, mac, array"),
    ],
)
def test_a_warning_leaves_the_output_as_it_was(mxhw, tmp_path, words, warning):
    plain = mxhw("gen", words.split()[0], "--block-size", 2, "-o", "out")
    files = {file.name: file.read_text() for file in (tmp_path / "out").iterdir()}
    result = mxhw("gen", *words.split(), "--block-size", 2, "-o", "out")
    assert (plain.stderr, result.stderr, result.stdout) == ("", f"mxhw: warning: {warning}\n", plain.stdout)
    assert all((tmp_path / "out" / name).read_text() == files[name] for name in files if name.endswith(".v"))


@pytest.mark.parametrize(
    ("words", "idle"),
    [
        ("gen mac --scale-bits-b 4 --scale-nan -o out", []),
        ("gen quant --format nvfp4 --scale-rule floor --scale-nan -o out", ["--scale-nan", "--scale-rule"]),
        ("synth dot --scale-bits 4", ["--scale-bits"]),
        ("sim dot --acc exact", ["--acc"]),
        ("sim mac --rounding ties-away", ["--rounding"]),
        ("sim mac --rounding ties-away --in-type fp32 --from-quant", []),
        ("sim dequant --scale-bits 4 --anchor bottom --in-type fp32 --weights w.npy", ["--in-type"]),
        ("sweep mac --acc fp32,exact --max-blocks 8 --scale-bits 7..8 --scale-nan", []),
        ("sweep mac --acc fp32,truncate --max-blocks 8 --rows 1..2", ["--max-blocks", "--rows"]),
        ("compare mac --rows 4 --list", ["--rows"]),
        ("compare --rows 4 --list", []),
        (
            "encode w.npy --anchor bottom --scale-nan --overflow special",
            ["--scale-nan", "--overflow", "--anchor"],
        ),
        ("encode w.npy --anchor bottom --scale-nan --scale-bits auto", []),
        ("encode w.npy --anchor bottom --scale-nan --scale-bits 4", []),
    ],
)
def test_every_command_warns_before_it_works(mxhw, tmp_path, words, idle):
    np.save(tmp_path / "w.npy", np.ones((1, 32), np.float32))
    without_tools = {"PATH": str(tmp_path), "MXHW_CACHE": str(tmp_path / "cache")}
    assert warned_of(mxhw(*words.split(), status=None, env=without_tools)) == idle
