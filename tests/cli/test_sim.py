"""mxhw sim, on generated designs, on a user's own Verilog and on weights."""

import os
import re
import shlex
import subprocess
import time
from signal import SIGINT

import numpy as np
import pytest
from data_files import E2M1, Mxfp4, gaussian

# One MXFP4 product, in quarters. FAULT is XORed into the result.
OWN_DOT = """
module own (input [3:0] a_elems, input [3:0] b_elems, output [8:0] out_sum, output [7:0] out_flags);
  function [8:0] halves(input [2:0] code);
    halves = code < 2 ? code : (2 + code[0]) << (code[2:1] - 1);
  endfunction
  wire [8:0] size = halves(a_elems[2:0]) * halves(b_elems[2:0]);
  assign out_sum = (a_elems[3] ^ b_elems[3] ? -size : size) ^ (FAULT);
  assign out_flags = 0;
  EXTRA
endmodule
"""
ONE_PRODUCT = ["dot", "--block-size", 1, "--stages", 0]


def own_dot(folder, fault="0", extra=""):
    path = folder / "it's my; dot.v"
    path.write_text(OWN_DOT.replace("FAULT", fault).replace("EXTRA", extra))
    return [*ONE_PRODUCT, "--verilog", path.name, "--name", "own"]


def repeat_arguments(report):
    program, *arguments = shlex.split(re.search(r"^To repeat it: (.*)$", report, re.MULTILINE)[1])
    assert program == "mxhw"
    return arguments


def vcd_values(path, signal):
    """The signal's width, and the values that it takes."""
    text = path.read_text()
    width, code = re.search(rf"\$var \w+ +(\d+) (\S+) {signal} ", text).groups()
    return int(width), [
        int(bits, 2) for bits in re.findall(rf"^b?([01]+) ?{re.escape(code)}$", text, re.MULTILINE)
    ]


def test_a_unit_is_stalled_reset_and_counted(mxhw):
    report = mxhw.json("sim", "mac", "--block-size", 3, "--scale-bits", 4, "--seed", 7)
    (result,) = report["results"]
    assert report["passed"] and report["seed"] == 7
    assert result["vectors"] >= 10_000 and result["stalls"] > 0 and result["resets"] > 0
    assert result["mismatch"] is None and not result["exhaustive"]
    assert result["command"] == "mxhw sim mac --block-size 3 --scale-bits 4 --seed 7"
    assert mxhw.json(*result["command"].split()[1:]) == report
    assert mxhw.json(*result["command"].split()[1:-1], 8)["results"][0]["clocks"] != result["clocks"]


def test_verilog_written_by_hand_passes_on_every_input(mxhw, tmp_path):
    (result,) = mxhw.json("sim", *own_dot(tmp_path))["results"]
    assert result["passed"] and result["exhaustive"]


def test_verilog_that_an_optimiser_pass_of_verilator_5_006_breaks_still_passes(mxhw, tmp_path):
    nested = "~(a_elems[2] | b_elems[2] | ~(a_elems[0] | b_elems[0]))"
    plain = "(a_elems & 5) + (b_elems & 5) == 1 || (a_elems & 5) + (b_elems & 5) == 2"
    mxhw("sim", *own_dot(tmp_path, f"{{8'b0, {nested}}} ^ {{8'b0, {plain}}}"))


def test_one_wrong_product_is_caught_shown_and_repeated(mxhw, tmp_path):
    report = mxhw("sim", *own_dot(tmp_path, "a_elems == 5 && b_elems == 11"), "--seed", 3, status=1).stdout
    assert (E2M1[5], E2M1[11]) == (3, -1.5)
    assert re.search(r"a_elems +0x5\n += 3\n +b_elems +0xb\n += -1.5\n", report)
    assert "out_sum: RTL 0x1ef (-17), model 0x1ee (-18)  <-- differs" in report
    assert mxhw(*repeat_arguments(report), status=1).stdout == report


def test_a_generated_design_with_a_synchronous_reset_is_caught(mxhw, tmp_path):
    unit = ["mac", "--block-size", 2, "--scale-bits", 2, "--acc", "exact", "--name", "unit"]
    mxhw("gen", *unit, "-o", "unit")
    mxhw("sim", *unit, "--verilog", "unit")
    for source in (tmp_path / "unit").glob("*.v"):
        without_assertions = source.read_text().replace("MXHW_ASSERTIONS", "NEVER_DEFINED")
        source.write_text(without_assertions.replace(" or negedge rst_n", ""))
    report = mxhw.json("sim", *unit, "--verilog", "unit", status=1)
    assert not report["passed"]
    assert "out_valid is high while rst_n is low" in report["results"][0]["mismatch"]


def test_a_design_that_ends_the_simulation_does_not_pass(mxhw, tmp_path):
    report = mxhw("sim", *own_dot(tmp_path, extra="always @* if (a_elems == 9) $finish;"), status=1).stdout
    assert "the simulation stopped" in report


def test_an_assertion_that_fires_is_a_failed_check_with_its_message(mxhw, tmp_path):
    assertion = """
    `ifdef MXHW_ASSERTIONS
      always @* if (a_elems == 9 && b_elems == 2) begin
        $display("ASSERTION FAILED: a_elems is %0d", a_elems);
        $stop;
      end
    `endif"""
    (result,) = mxhw.json("sim", *own_dot(tmp_path, extra=assertion), status=1)["results"]
    assert re.fullmatch(r"on clock \d+, .*ASSERTION FAILED: a_elems is 9\n", result["mismatch"])


# Two registers in a ring, so that out_ready reaches no output through logic.
BUFFERED_DOT = """
module buffered (input clk, rst_n, in_valid, out_ready, input [3:0] a_elems, b_elems,
                 output in_ready, out_valid, output [8:0] out_sum, output [7:0] out_flags);
  reg [8:0] sums [0:1];
  reg [1:0] written, read;
  wire [8:0] sum;
  own core (a_elems, b_elems, sum, out_flags);
  assign {in_ready, out_valid, out_sum} = {rst_n && (written ^ read) != 2'd2, written != read, sums[read[0]]};
  always @(posedge clk) if (in_valid && ROOM) sums[written[0]] <= sum;
  always @(posedge clk or negedge rst_n)
    if (!rst_n) {written, read} <= 0;
    else {written, read} <= {written + (in_valid && in_ready), read + (out_valid && out_ready)};
endmodule
"""


def test_a_buffered_unit_passes_at_any_latency_unless_it_overwrites_a_result(mxhw, tmp_path):
    unit = [*own_dot(tmp_path), "--stages", 1, "--verilog", "buffered.v", "--name", "buffered"]
    (tmp_path / "buffered.v").write_text(BUFFERED_DOT.replace("ROOM", "in_ready"))
    assert "in_ready is high while a result waits" in mxhw("sim", *unit, status=1).stdout
    assert mxhw.json("sim", *unit, "--any-latency")["results"][0]["stalls"] > 0
    (tmp_path / "buffered.v").write_text(BUFFERED_DOT.replace("ROOM", "1"))
    report = mxhw("sim", *unit, "--any-latency", status=1).stdout
    assert "changed while it waited" in report and "--any-latency" in repeat_arguments(report)


@pytest.mark.parametrize("path", ["a$HOME/dot.v", "folder/${HOME}.v"])
def test_a_dollar_in_a_path_is_not_a_variable(mxhw, tmp_path, path):
    source = tmp_path / path
    source.parent.mkdir()
    source.write_text(
        OWN_DOT.replace("FAULT", "`NONE").replace("EXTRA", "").replace("\n", '`include "a.vh"\n', 1)
    )
    source.with_name("a.vh").write_text("`define NONE 0\n")
    mxhw("sim", *ONE_PRODUCT, "--verilog", path, "--name", "own", "--vectors", 100)


def test_a_damaged_cache_is_built_again_and_an_interrupted_compiler_leaves_nothing(mxhw, tmp_path):
    cache, scratch = tmp_path / "cache", tmp_path / "scratch"
    scratch.mkdir()
    env = os.environ | {"MXHW_CACHE": str(cache), "TMPDIR": str(scratch)}
    arguments = ["sim", "scale-span", "--vectors", "100"]
    mxhw(*arguments, env=env)
    (runtime,), (design,) = cache.glob("sim/verilated_threads-*.o"), cache.glob("sim/*.so")
    for file in (runtime, design):
        file.write_bytes(file.read_bytes()[:1000])

    with subprocess.Popen([mxhw.path, *arguments], env=env, stdout=subprocess.DEVNULL) as program:
        while not any(name.startswith("cc") for _, _, names in os.walk(scratch) for name in names):
            assert program.poll() is None
            time.sleep(0.01)
        program.send_signal(SIGINT)
    deadline = time.monotonic() + 20
    while any(scratch.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(scratch.iterdir())
    mxhw(*arguments, env=env)


def test_the_trace_ends_at_the_mismatch(mxhw, tmp_path):
    mxhw("sim", *own_dot(tmp_path, "a_elems == 5 && b_elems == 11"), "--trace", "a b.vcd", status=1)
    for signal, width, last in [("a_elems", 4, 5), ("b_elems", 4, 11), ("out_sum", 9, 0x1EF)]:
        traced_width, values = vcd_values(tmp_path / "a b.vcd", signal)
        assert (traced_width, values[-1]) == (width, last)


def test_the_trace_of_a_pass_has_every_clock(mxhw, tmp_path):
    (result,) = mxhw.json("sim", "scale-span", "--vectors", 500, "--trace", "span.vcd")["results"]
    assert sum(vcd_values(tmp_path / "span.vcd", "clk")[1]) == result["clocks"]


# The model that gives the results has no stages, so designs that equal it equal each other.
@pytest.mark.parametrize("stages", [1, 2, 5])
def test_every_depth_gives_the_same_bits_at_its_own_latency(mxhw, stages):
    mxhw("sim", "mac", "--block-size", 3, "--scale-bits", 4, "--stages", stages, "--vectors", 2000)


@pytest.mark.parametrize(
    "design",
    [
        "quant --scale-mantissa 4",
        "quant --format nvfp4",
        "dequant --scale-mantissa 4 --out-type bf16",
        "mac --scale-mantissa 4 --format-b nvfp4 --acc exact --max-blocks 16",
        "mac --format nvfp4 --acc truncate --from-quant",
        "mac --format nvfp4_e5m3 --format-b nvfp4 --block-size 2",
    ],
)
def test_scales_with_a_fraction_equal_the_model(mxhw, design):
    mxhw("sim", *design.split(), "--block-size", 3, "--vectors", 2000)


def test_quant_feeds_mac(mxhw):
    options = "--format-b mxfp8_e4m3 --block-size 3 --scale-bits 4 --scale-bits-b 5 --stages 2 --from-quant"
    (result,) = mxhw.json("sim", "mac", *options.split(), "--rounding", "ties-away")["results"]
    assert result["command"] == f"mxhw sim mac {options} --rounding ties-away --seed 1"
    assert result["from_quant"] and (result["unit"], result["configuration"]["scale_bits_b"]) == ("mac", 5)
    assert result["vectors"] >= 10_000 and result["stalls"] > 0 and result["resets"] > 0


@pytest.fixture
def weights(tmp_path):
    """Rows whose sizes span 8 octaves, with a zero row and a short last block."""
    values = gaussian(9, 42) * np.exp2(np.arange(9, dtype=np.float32))[:, None]
    values[4] = 0
    np.save(tmp_path / "weights.npy", values)
    return values


def stream(mxhw, unit, bits, *options):
    return mxhw.json(
        "sim", unit, "--block-size", 4, "--scale-bits", bits, "--weights", "weights.npy", *options
    )


@pytest.mark.parametrize(
    ("unit", "options", "outputs"),
    [("dequant", [], 99), ("mac", [], 9), ("array", ["--acc", "truncate", "--interleave", 2], 24)],
)
def test_weights_whose_span_fits_equal_8_bits(mxhw, weights, unit, options, outputs):
    report = stream(mxhw, unit, 4, *options)
    assert report["passed"] and report["mismatch"] is None
    assert (report["blocks"], report["outputs"]) == (99, outputs)
    assert (report["truncated"], report["differing_outputs"]) == (0, 0)


def test_truncated_weights_differ_from_8_bits_and_still_equal_the_model(mxhw, weights):
    narrow, wide = (Mxfp4(weights, block_size=4, bits=bits) for bits in (2, 8))
    differs = np.pad(narrow.decoded.view(np.uint32) != wide.decoded.view(np.uint32), [(0, 0), (0, 2)])
    report = stream(mxhw, "dequant", 2)
    assert report["passed"] and report["mismatch"] is None
    assert report["truncated"] == narrow.clamped_up > 0
    assert report["differing_outputs"] == differs.reshape(-1, 4).any(axis=1).sum() > 0


@pytest.mark.parametrize(
    ("options", "is_compared"),
    [("--scale-mantissa 4", False), ("--format nvfp4", False), ("--scale-bits 4 --format-b nvfp4", True)],
)
def test_only_a_power_of_two_is_compared_with_8_bits(mxhw, weights, options, is_compared):
    report = mxhw.json("sim", "mac", "--block-size", 4, "--weights", "weights.npy", *options.split())
    assert report["passed"] and (report["blocks"], report["outputs"]) == (99, 9)
    assert report["differing_outputs"] == (0 if is_compared else None)


@pytest.mark.parametrize(
    ("design", "unit_of_weights", "unit_of_activations"),
    [
        ("mac --scale-bits 4", 1, 1),
        ("array --acc truncate --interleave 2 --scale-bits 4", 1, 1),
        ("array --cols 3 --ports 2 --scale-mantissa 4 --format-b nvfp4", 1.125, 3 * 448),
    ],
)
def test_every_row_of_weights_meets_every_row_of_activations(
    mxhw, tmp_path, design, unit_of_weights, unit_of_activations
):
    """Each block has a 6, so that its scale holds it exactly."""
    random = np.random.default_rng(1)
    w, x = (random.choice(np.float32(E2M1), (rows, 12)) for rows in (7, 5))
    w[:, ::4], x[:, ::4] = 6, -6
    np.save(tmp_path / "w.npy", w * np.float32(unit_of_weights))
    np.save(tmp_path / "x.npy", x * np.float32(unit_of_activations))
    files = ["--weights", "w.npy", "--activations", "x.npy", "--results", "y.npy"]
    report = mxhw.json("sim", *design.split(), "--block-size", 4, *files)
    assert report["blocks"] == 21 and "--activations x.npy" in report["command"]
    expected = w.astype(float) @ x.T * unit_of_weights * unit_of_activations
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), expected.astype(np.float32), strict=True)


def test_activations_of_another_depth_are_refused(mxhw, tmp_path, weights):
    np.save(tmp_path / "x.npy", gaussian(2, 41))
    message = mxhw.error("sim", "mac", "--weights", "weights.npy", "--activations", "x.npy")
    assert "42" in message and "41" in message


def test_a_nan_weight_needs_a_scale_that_can_hold_it(mxhw, tmp_path):
    np.save(tmp_path / "weights.npy", np.float32([[1, np.nan, 2, 3]]))
    arguments = ["dequant", "--block-size", 4, "--scale-bits", 4, "--weights", "weights.npy"]
    assert "--scale-nan" in mxhw.error("sim", *arguments)
    assert "bit for bit" in mxhw("sim", *arguments, "--scale-nan").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("adder", "unknown unit"),
        ("mac --stages 0", "--stages"),
        ("mac --vectors 0", "--vectors"),
        ("all --scale-bits 4", "--scale-bits"),
        ("dot --from-quant", "--from-quant"),
        ("dot --include x", "--weights"),
        ("dot --weights weights.npy", "dequant, mac and array"),
        ("mac --activations weights.npy", "without --weights"),
        ("mac --weights weights.npy --results y.npy", "without --activations"),
        ("dequant --weights weights.npy --activations weights.npy", "mac and array"),
        ("dot --any-latency", "without --verilog"),
        ("mac --weights absent.npy", "absent.npy"),
        ("dot --verilog absent.v --name dot", "absent.v"),
        ("dot --verilog absent.v", "--name"),
        ("dot --trace absent/dot.vcd", "absent/dot.vcd"),
    ],
)
def test_bad_usage_is_named(mxhw, weights, arguments, cause):
    assert cause in mxhw.error("sim", *arguments.split())


def test_verilog_that_cannot_be_checked_is_an_error_and_keeps_the_old_trace(mxhw, tmp_path):
    (tmp_path / "old.vcd").write_text("old")
    assert "port a_elems" in mxhw.error("sim", *own_dot(tmp_path), "--format", "mxint8", "--trace", "old.vcd")
    assert "verilator" in mxhw.error("sim", *own_dot(tmp_path, extra="wire;"), "--trace", "old.vcd")
    assert (tmp_path / "old.vcd").read_text() == "old"


def test_a_missing_verilator_is_named(mxhw):
    assert "verilator" in mxhw.error("sim", "dot", env=os.environ | {"PATH": "/nonexistent"})
