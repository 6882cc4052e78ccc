"""No beat is lost to a reset, and a scan test can run every clock."""

import subprocess

import pytest

# The source is out of reset, and offers beats while the unit is still in it.
EARLY_SOURCE = """
module bench;
  reg clk = 0, in_reset = 1;
  wire in_ready, out_valid;
  integer taken = 0, results = 0, clock;
  top unit (.clk(clk), .RESET, .in_valid(clock < 8), .in_ready(in_ready), .out_valid(out_valid),
            .out_ready(1'b1), .a_elems(4'd2), .b_elems(4'd2));
  initial begin
    for (clock = 0; clock < 16; clock = clock + 1) begin
      in_reset = clock < 4;
      #1 taken = taken + (clock < 8 && in_ready === 1);
      results = results + (out_valid === 1);
      clk = 1;
      #1 clk = 0;
    end
    $display("%0d %0d", taken, results);
  end
endmodule
"""

IDLE_UNDER_TEST = """
module bench;
  reg clk = 0, rst_n = 0, test_enable = 0;
  integer pulses = 0;
  top unit (.clk(clk), .rst_n(rst_n), .test_enable(test_enable), .in_valid(1'b0), .out_ready(1'b1));
  always @(posedge unit.clk_s1) pulses = pulses + 1;
  initial begin
    #1 rst_n = 1;
    repeat (10) #1 clk = ~clk;
    test_enable = 1;
    repeat (6) #1 clk = ~clk;
    #1 $display("%0d", pulses);
  end
endmodule
"""


def run_bench(mxhw, options, bench):
    mxhw("gen", "dot", "--block-size", 1, "--stages", 2, *options, "--name", "top", "-o", ".")
    (mxhw.folder / "bench.v").write_text(bench)
    command = "iverilog -g2005 -f top.f bench.v && vvp -n a.out"
    printed = subprocess.run(command, shell=True, cwd=mxhw.folder, capture_output=True, text=True, check=True)
    return [int(word) for word in printed.stdout.split()]


@pytest.mark.integration
@pytest.mark.parametrize("reset", ["async-low", "async-high", "sync-low", "sync-high"])
@pytest.mark.parametrize(("handshake", "beats"), [("lockstep", 4), ("registered", 3)])
def test_no_beat_is_taken_in_reset(mxhw, reset, handshake, beats):
    port = "rst_n(~in_reset)" if reset.endswith("low") else "rst(in_reset)"
    options = ["--reset", reset, "--handshake", handshake]
    assert run_bench(mxhw, options, EARLY_SOURCE.replace("RESET", port)) == [beats, beats]


@pytest.mark.integration
def test_an_idle_stage_is_clocked_only_under_test_enable(mxhw):
    assert run_bench(mxhw, ["--clock-gating"], IDLE_UNDER_TEST) == [3]


def test_an_engine_has_one_clock_gate_to_replace(mxhw):
    manifest = mxhw.json("gen", "engine", "--block-size", 2, "--clock-gating", "--name", "e", "-o", ".")
    assert [name for name in manifest["sources"] if "gate" in name] == ["e_clock_gate.v"]
    assert "test_enable" in [port["name"] for port in manifest["ports"]]
