"""What a reviewer of the generated Verilog looks for, and that its assertions can fire."""

import re
import subprocess

import pytest

DESIGNS = [
    "scale-span --scale-bits 4 --stages 2",
    "quant --scale-mantissa 4 --stages 3",
    "quant --format nvfp4 --in-type fp32",
    "dequant --format mxfp8_e5m2 --scale-bits 5 --out-type bf16",
    "quant --format mxint4 --rotate --block-size 4 --stages 3",
    "adjust --stages 2",
    "dot --format mxint8 --stages 2",
    "mac --format nvfp4 --format-b mxfp8_e5m2 --acc truncate --block-size 4",
    "array --scale-bits 4 --acc exact --stages 8",
    "array --scale-bits 4 --scale-adapter narrow --interleave 3 --stages 4 --block-size 4",
    "array --format mxfp4+mxint8 --acc exact --scale-bits 3 --block-size 2 --double-rate --double-buffer",
    "quant --format mxfp4+mxfp8 --scale-rule rceil --handshake registered --reset sync-high",
    "engine --block-size 4 --scale-bits 4 --acc exact --clock-gating",
]


def generate(mxhw, options):
    mxhw("gen", *options.split(), "--name", "top", "--package", "-o", "unit")
    return {file.stem: file.read_text() for file in (mxhw.folder / "unit").glob("*.v")}


@pytest.mark.parametrize("options", DESIGNS)
def test_reads_as_if_typed(mxhw, options):
    modules = generate(mxhw, options)
    for name, text in modules.items():
        assert text.startswith(f"// {name}: ")
        assert [port for port in re.findall(r"^  (?:input|output) .*", text, re.M) if "//" not in port] == []
        code = re.sub(r"//.*|localparam.*", "", text)
        assert re.findall(r"\d+'d\d\d+", code) == [], "a constant has no name"
        assert re.findall(r"wire (?:\[\S+\] )?\w+ = \w+;", code) == [], "a wire only renames another"
        assert re.findall(r"\[(\d+):\1\] \w", code) == [], "a vector has one bit"
        assert code.count(";") > 2, "a module is one assignment"
    assert len({text.replace(name, "") for name, text in modules.items()}) == len(modules)


@pytest.mark.parametrize("timescale", ["", "`timescale 1ns / 1ps\n"])
@pytest.mark.parametrize("order", [["-f", "top.f", "user.v"], ["user.v", "-f", "top.f"]])
def test_lints_beside_a_file_with_or_without_a_timescale(mxhw, timescale, order):
    generate(mxhw, "dot --block-size 4 --stages 0")
    (mxhw.folder / "unit" / "user.v").write_text(
        f"{timescale}module user (input wire [15:0] a, output wire [10:0] sum, output wire [7:0] flags);\n"
        "  top unit (.a_elems(a), .b_elems(a), .out_sum(sum), .out_flags(flags));\nendmodule\n"
    )
    subprocess.run(["verilator", "--lint-only", "-Wall", *order], cwd=mxhw.folder / "unit", check=True)


# The first beat is a whole run, whose result then waits; so does the second beat.
BENCH = """
module bench;
  reg clk = 0, rst_n = 0, in_valid = 0, in_last = 1, out_ready = 0;
  reg [3:0] a = 2;
  reg [7:0] a_base = 127, b_base = 127;
  top unit (.clk(clk), .rst_n(rst_n), .in_valid(in_valid), .in_last(in_last), .out_ready(out_ready),
            .a_elems(a), .b_elems(4'd2), .a_scale(4'd0), .b_scale(4'd0),
            .a_base(a_base), .b_base(b_base));
  task tick; begin #1 clk = 1; #1 clk = 0; end endtask
  initial begin
    tick; rst_n = 1; in_valid = 1;
    tick; in_last = 0;
    tick; STALLED
    tick; out_ready = 1;
    tick; WITHIN_RUN
    tick; in_last = 1;
    tick; a_base = 100; b_base = 101;
    tick; $display("kept the rules"); $finish;
  end
endmodule
"""


@pytest.mark.integration
@pytest.mark.parametrize(
    ("stalled", "within_run", "message"),
    [
        ("", "", "kept the rules"),
        ("in_valid = 0;", "", "in_valid fell before its beat was taken"),
        ("a = 3;", "", "an input beat changed before it was taken"),
        ("force unit.out_valid = 0;", "", "out_valid fell before its beat was taken"),
        ("force unit.out_data = 5;", "", "an output beat changed before it was taken"),
        ("", "a_base = 3;", "a_base changed within a run"),
        ("", "b_base = 3;", "b_base changed within a run"),
    ],
)
def test_each_assertion_can_fire(mxhw, stalled, within_run, message):
    generate(mxhw, "mac --block-size 1 --scale-bits 4 --acc exact")
    folder = mxhw.folder / "unit"
    (folder / "bench.v").write_text(BENCH.replace("STALLED", stalled).replace("WITHIN_RUN", within_run))
    subprocess.run(
        ["iverilog", "-g2005", "-DMXHW_ASSERTIONS", "-f", "top.f", "bench.v"], cwd=folder, check=True
    )
    printed = subprocess.run(
        ["vvp", "-n", "a.out"], cwd=folder, capture_output=True, text=True, check=False
    ).stdout
    assert printed.splitlines()[0].endswith(message)
