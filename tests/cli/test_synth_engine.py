"""The engine's figures are its own, not its tile's."""

import re
import subprocess

import pytest
from conftest import ROOT

TILE = ["--rows", 1, "--cols", 1, "--block-size", 2, "--scale-bits", 2, "--acc", "exact", "--max-blocks", 4]
ENGINE = ["engine", *TILE, "--bus-bits", 32, "--buffer-bytes", 300]
GENERIC = ["--liberty", ROOT / "synth/flow/generic.lib"]
NAND_AREA = 4

# A RAM of 4 words of 16 bits, with OpenRAM's pins.
MACRO = """library (rams) {
  time_unit : "1ns"; voltage_unit : "1V"; capacitive_load_unit (1, pf);
  leakage_power_unit : "1nW"; nom_voltage : 1;
  type (word) { bit_width : 16; }
  type (place) { bit_width : 2; }
  cell (ram4x16) {
    area : 500;
    memory () { type : ram; address_width : 2; word_width : 16; }
    pin (clk0) {
      direction : input;
      internal_power () { when : "!csb0"; rise_power (scalar) { values ("7"); } }
    }
    pin (csb0) { direction : input; CHECK }
    pin (web0) { direction : input; CHECK }
    bus (addr0) { bus_type : place; direction : input; CHECK }
    bus (din0) { bus_type : word; direction : input; CHECK
      memory_write () { address : addr0; clocked_on : clk0; }
    }
    bus (dout0) {
      bus_type : word; direction : output; memory_read () { address : addr0; }
      timing () { related_pin : clk0; timing_type : rising_edge; cell_rise (scalar) { values ("900"); } }
    }
  }
}""".replace(
    "CHECK",
    "timing () { related_pin : clk0; timing_type : setup_rising; "
    'rise_constraint (scalar) { values ("0.1"); } }',
)
MACRO_MODEL = """module ram4x16 (input wire clk0, csb0, web0, input wire [1:0] addr0, input wire [15:0] din0,
    output reg [15:0] dout0);
  reg [15:0] words[0:3];
  always @(posedge clk0) if (!csb0 && !web0) words[addr0] <= din0;
  always @(posedge clk0) if (!csb0 && web0) dout0 <= words[addr0];
endmodule
"""


@pytest.mark.integration
def test_the_users_macros_are_counted_timed_powered_and_wrapped(mxhw, shell, tmp_path):
    (tmp_path / "ram.lib").write_text(MACRO)
    (tmp_path / "ram.v").write_text(MACRO_MODEL)
    memories = mxhw.json("gen", *ENGINE, "--name", "unit", "--package", "-o", ".")["memories"]
    options = ["--sram", "ram.lib", "--ram-wrapper", "unit_ram.v", "--name", "unit", "--energy", "gaussian"]
    engine = mxhw.json("synth", *ENGINE, *GENERIC, *options)
    macros = sum(one["count"] * -(-one["width"] // 16) * -(-one["depth"] // 4) for one in memories)
    assert engine["parts"]["memory"] == 500 * macros
    assert 450 < engine["delay_ns"] < 460  # an access of 900 ns gets two clocks
    assert engine["energy_per_product_pj"] > 7 / 2  # each beat of two products reads a macro at least
    assert "ram4x16" in (tmp_path / "unit_ram.v").read_text()
    assert "PASS" in shell("iverilog -g2005 -o bench -f unit.f ram.v tb/*.v && vvp bench")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [("web0", "rw", "does not know what its pin rw does"), ("area : 500;", "", "needs an area")],
)
def test_a_macro_that_cannot_be_used_is_named(mxhw, tmp_path, right, wrong, cause):
    (tmp_path / "ram.lib").write_text(MACRO.replace(right, wrong))
    assert cause in mxhw.error("synth", *ENGINE, *GENERIC, "--sram", "ram.lib")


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
    gates = sum(width * min(78 + 0.48 * depth, 12 * depth) for depth, width in shapes)
    assert parts["memory"] == pytest.approx(NAND_AREA * gates)


@pytest.mark.integration
def test_the_rates_are_those_of_the_named_job_on_the_rtl(mxhw):
    engine = mxhw.json("synth", *ENGINE, *GENERIC)
    assert "the job 1536x128x8" in mxhw("synth", *ENGINE, *GENERIC).stdout
    run = mxhw.json("sim", *ENGINE, "--job", "1536x128x8", "--latency", 100)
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


@pytest.mark.parametrize("options", ["--netlist net.v", "--noise 1"])
def test_what_only_its_tile_can_have_is_refused(mxhw, options):
    assert f"{options.split()[0]} does not go with engine" in mxhw.error("synth", *ENGINE, *options.split())
