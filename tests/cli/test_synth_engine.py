"""The engine's figures are its own, not its tile's."""

import re
import subprocess

import pytest
from conftest import ROOT

TILE = ["--rows", 1, "--cols", 1, "--block-size", 2, "--scale-bits", 2, "--acc", "exact", "--max-blocks", 4]
ENGINE = ["engine", *TILE, "--bus-bits", 32, "--buffer-bytes", 300]
GENERIC = ["--liberty", ROOT / "synth/flow/generic.lib"]
NAND_AREA = 4


@pytest.mark.integration
def test_the_parts_agree_with_other_measurements(mxhw, tmp_path):
    engine = mxhw.json("synth", *ENGINE, *GENERIC)
    parts = engine["parts"]
    assert sum(parts.values()) == pytest.approx(engine["area"])
    tile = mxhw.json("synth", "array", *TILE, "--double-buffer", "--by-module", *GENERIC)
    assert parts["tile"] == pytest.approx(tile["area"], rel=0.05)
    assert engine["gops_per_mm2"] < tile["gops_per_mm2"] / 10

    # Yosys's own count of the memories in the generated Verilog.
    mxhw("gen", *ENGINE, "--name", "unit", "-o", ".")
    script = "read_verilog *.v; hierarchy -top unit; proc; flatten; memory_collect; dump t:$mem_v2"
    dump = subprocess.check_output(["yosys", "-p", script], cwd=tmp_path, text=True)
    depths, widths = (
        list(map(int, re.findall(rf"parameter \\{key} (\d+)", dump))) for key in ("SIZE", "WIDTH")
    )
    shapes = list(zip(depths, widths, strict=True))
    assert (engine["memories"], engine["memory_bits"]) == (len(shapes), sum(d * w for d, w in shapes))
    gates = sum(width * min(170 + 0.94 * depth, 12 * depth) for depth, width in shapes)
    assert parts["memory"] == pytest.approx(NAND_AREA * gates)


@pytest.mark.integration
def test_the_rates_are_those_of_the_named_job_on_the_rtl(mxhw):
    engine = mxhw.json("synth", *ENGINE, *GENERIC)
    assert "the job 1536x128x8" in mxhw("synth", *ENGINE, *GENERIC).stdout
    run = mxhw.json("sim", *ENGINE, "--job", "1536x128x8")
    nanoseconds = run["cycles"] * engine["delay_ns"]
    gops = 2 * 1536 * 128 * 8 / nanoseconds
    assert engine["gops"] == pytest.approx(gops, rel=0.1)
    assert engine["gops_per_mm2"] == pytest.approx(gops / engine["timed_area"] * 1e6, rel=0.1)
    assert engine["gbytes_per_s"] == pytest.approx(
        (run["bytes_read"] + run["bytes_written"]) / nanoseconds, rel=0.1
    )


@pytest.mark.integration
def test_a_clock_and_a_sweep_reach_it(mxhw):
    engine = mxhw.json("synth", *ENGINE, *GENERIC)
    clock = ["--clock-mhz", 999 / engine["delay_ns"]]
    assert "--stages 1 meets" in mxhw("gen", *ENGINE, *GENERIC, *clock, "-o", "out").stderr
    mxhw("sweep", *ENGINE, *GENERIC, "--emit", "jobs")
    mxhw("sweep", "--run", "jobs", "--point", 1)
    (point,) = mxhw.json("sweep", "--collect", "jobs")["points"]
    assert all(point[key] == engine[key] for key in ("area", "parts", "job", "gops_per_mm2"))


@pytest.mark.parametrize("options", ["--energy gaussian", "--netlist net.v", "--noise 1"])
def test_what_only_its_tile_can_have_is_refused(mxhw, options):
    assert f"{options.split()[0]} does not go with engine" in mxhw.error("synth", *ENGINE, *options.split())
