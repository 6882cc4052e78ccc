"""Mapping for timing, the netlist that a user takes away, energy and gating."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

GENERIC = Path(__file__).resolve().parents[2] / "synth/flow/generic.lib"
MAC = ["mac", "--block-size", 4, "--scale-bits", 2, "--acc", "exact", "--max-blocks", 16, "--stages", 2]
ON_GENERIC = [*MAC, "--liberty", GENERIC]


@pytest.mark.parametrize("mapping", ["area", "timing"])
@pytest.mark.parametrize("method", [[], ["--by-module"]])
def test_the_rates_are_those_of_one_netlist(mxhw, tmp_path, method, mapping):
    timed = mxhw.json("synth", *ON_GENERIC, *method, "--mapping", mapping, "--netlist", "net.v")
    assert timed["netlist_vectors"] >= 1000
    if mapping == "timing":
        assert timed["delay_ns"] < mxhw.json("synth", *ON_GENERIC, *method)["delay_ns"]

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    statistics = run("yosys", "-p", f"read_verilog net.v; stat -liberty {GENERIC}")
    area = float(re.search(r"Chip area.*: ([\d.]+)", statistics)[1])
    assert timed["timed_area"] == area
    assert timed["area"] == area if mapping == "timing" else timed["area"] < area
    assert timed["gops_per_mm2"] == pytest.approx(2 * 4 / timed["delay_ns"] / (area / 1e6))
    (tmp_path / "script").write_text(
        f"read_liberty {GENERIC}; read_verilog net.v; link_design {timed['name']}\n"
        "create_clock -name clk -period 100 clk; set_input_delay 0 -clock clk [all_inputs]\n"
        "set_output_delay 0 -clock clk [all_outputs]; report_checks -digits 4\n"
    )
    slacks = re.findall(r"([\d.]+) +slack", run("sta", "-no_init", "-exit", "script"))
    assert 100 - min(map(float, slacks)) == pytest.approx(timed["delay_ns"], abs=0.002)
    ports = mxhw.json("gen", *MAC, "-o", "unit")["ports"]
    declared = re.findall(r"(?:in|out)put (?:\[\d+:0\] )?(\w+);", (tmp_path / "net.v").read_text())
    assert sorted(declared) == sorted(port["name"] for port in ports)


def test_a_netlist_has_tie_cells_for_its_constants(mxhw, tmp_path):
    ties = "".join(
        f'cell (TIE{level}) {{ area : 1; pin (Y) {{ direction : output; function : "{level}"; }} }}\n'
        for level in (0, 1)
    )
    (tmp_path / "cells.lib").write_text(GENERIC.read_text().replace("cell (", ties + "cell (", 1))
    design = ["synth", "dot", "--block-size", 1, "--netlist", "net.v", "--liberty"]
    plain = mxhw.json(*design, GENERIC)
    assert "1'b0" in (tmp_path / "net.v").read_text()
    tied = mxhw.json(*design, "cells.lib")
    assert "1'b" not in (tmp_path / "net.v").read_text()
    assert (tied["area"], tied["timed_area"]) == (plain["area"], plain["timed_area"] + 1)


def test_energy_follows_the_data(mxhw):
    busy, zeros, idle = (
        mxhw.json("synth", *ON_GENERIC, "--energy", data) for data in ("gaussian", "zeros", "idle")
    )
    assert zeros["energy_pj"] < 0.05 * busy["energy_pj"] < idle["energy_pj"] < busy["energy_pj"]
    assert busy["energy_per_product_pj"] == pytest.approx(busy["energy_pj"] / 4)
    assert busy["gops_per_watt"] == pytest.approx(2000 / busy["energy_per_product_pj"])  # nothing leaks here
    assert sum(busy["energy_parts_pj"].values()) == pytest.approx(busy["energy_pj"])
    assert all(
        busy["energy_parts_pj"][part] > 0 for part in ("multipliers", "tree", "accumulator", "registers")
    )
    assert busy["energy"]["glitch_percent"] > 10
    assert idle["energy_per_product_pj"] is None


@pytest.mark.integration
@pytest.mark.parametrize("library", [[], ["--liberty", GENERIC]])  # osu018 has a latch, and no clock gate
def test_gating_quietens_an_idle_unit(mxhw, library):
    gated = [*MAC, *library, "--clock-gating", "--idle-gating", "--zero-gating", "--mapping", "timing"]
    busy, idle = (mxhw.json("synth", *gated, "--energy", data) for data in ("gaussian", "idle"))
    assert idle["energy_pj"] < 0.1 * busy["energy_pj"]
    assert busy["flip_flops"] < 100


def test_the_test_enable_reaches_the_librarys_gate_and_is_not_timed(mxhw, tmp_path):
    """Its pin has a set-up time of 100 ns here, which no path may show."""
    test_pin = """pin (TE) { direction : input; capacitance : 0.002; clock_gate_test_pin : true;
      timing () { related_pin : CK; timing_type : setup_rising;
        rise_constraint (scalar) { values (100); } fall_constraint (scalar) { values (100); } } }"""
    (tmp_path / "cells.lib").write_text(GENERIC.read_text().replace("pin (GCK)", f"{test_pin} pin (GCK)"))
    gated = ["dot", "--block-size", 1, "--clock-gating", "--liberty", "cells.lib", "--netlist", "net.v"]
    assert mxhw.json("synth", *gated)["delay_ns"] < 10
    assert set(re.findall(r"CKGATE .*\.TE\((\w+)\)", (tmp_path / "net.v").read_text())) == {"test_enable"}


@pytest.mark.integration
def test_energy_of_a_checkpoint_and_its_activations(mxhw, tmp_path):
    random = np.random.default_rng(1)
    np.save(tmp_path / "w.npy", random.standard_normal((8, 64), np.float32))
    np.save(tmp_path / "zeros.npy", np.zeros((3, 64), np.float32))
    np.save(tmp_path / "short.npy", np.ones((3, 60), np.float32))

    def tree(*options):
        return mxhw.json("synth", *ON_GENERIC, "--energy", "w.npy", *options)["energy_parts_pj"]["tree"]

    assert tree("--activations", "zeros.npy") > 0.3 * tree() > 0  # the weights' signs toggle it
    assert tree("--activations", "zeros.npy", "--zero-gating") < 0.05 * tree()
    assert "row length" in mxhw.error("synth", *MAC, "--energy", "w.npy", "--activations", "short.npy")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--energy gausian", "takes gaussian, idle, zeros or a checkpoint"),
        ("--energy zeros --activations x.npy", "needs --energy with their checkpoint"),
        ("--mapping fast", "takes area or timing"),
        ("--zigzag out", "add --energy"),
        ("--netlist no/such/folder.v", "no/such"),
    ],
)
def test_bad_options(mxhw, options, cause):
    assert cause in mxhw.error("synth", *MAC, *options.split())


@pytest.mark.integration
def test_energy_is_a_column_and_an_axis(mxhw, tmp_path):
    options = ["--block-size", 2, "--mapping", "area,timing", "--energy", "gaussian", "--liberty", GENERIC]
    assert "pJ/product" in mxhw("sweep", "dot", *options, "-o", "page").stdout
    assert "pJ a product" in (tmp_path / "page/energy.svg").read_text()
    mxhw("sweep", "dot", *options, "--emit", "jobs")
    for point in (1, 2):
        mxhw("sweep", "--run", "jobs", "--point", point)
    direct, collected = (
        json.loads((tmp_path / "page/sweep.json").read_text()),
        mxhw.json("sweep", "--collect", "jobs"),
    )
    assert [point["mapping"] for point in collected["points"]] == ["area", "timing"]
    assert [point["energy_pj"] for point in collected["points"]] == [
        point["energy_pj"] for point in direct["points"]
    ]
    assert "pJ/clock" in mxhw("compare", "scale-pack", "--mapping", "timing", "--energy", "gaussian").stdout


@pytest.mark.integration
def test_a_clock_that_some_depth_meets_is_not_impossible(mxhw):
    unit = ["dot", "--block-size", 2, "--liberty", GENERIC]
    delays = [mxhw.json("synth", *unit, "--stages", stages)["delay_ns"] for stages in range(1, 9)]
    assert mxhw.json("synth", *unit, "--clock-mhz", 999 / min(delays))["delay_ns"] <= min(delays) / 0.999
