"""`mxhw gen --package`, tried with the tools that an RTL engineer would use."""

import re
import shutil

import pytest

MAC = "mac --block-size 3 --scale-bits 4 --acc exact --stages 2"
COMBINATIONAL = "dot --block-size 3 --stages 0"
ARRAY = "array --block-size 2 --scale-bits 5 --acc truncate --rows 2 --cols 2 --ports 2"
DEQUANT = "dequant --block-size 3 --format mxfp6_e3m2 --scale-bits 1 --out-type bf16 --stages 3"
MIXED = "mac --block-size 2 --scale-mantissa 4 --format-b nvfp4 --acc exact --stages 2"
BUFFERED = "quant --block-size 2 --format mxfp4+mxint8 --stages 2 --handshake registered --reset sync-high"
DESIGNS = [
    BUFFERED,
    "array --block-size 1 --format mxfp4+mxfp8 --acc exact --scale-bits 2 --max-blocks 8 --double-rate "
    "--double-buffer --handshake registered --reset async-high",
    MIXED,
    "array --block-size 2 --format nvfp4 --rows 1",
    "quant --block-size 2 --format nvfp4",
    "quant --block-size 2 --scale-bits 6 --scale-mantissa 2 --scale-nan --stages 2",
    "dequant --block-size 2 --scale-mantissa 3 --stages 0",
    MAC,
    COMBINATIONAL,
    ARRAY,
    DEQUANT,
    "dot --block-size 2 --format mxfp8_e5m2",
    "quant --block-size 4 --scale-bits 4 --scale-nan",
    "scale-pack --scale-bits 3",
    "scale-unpack --stages 0",
    "scale-span --scale-bits 4 --stages 20",
]


@pytest.fixture
def package(mxhw):
    return lambda design, name="unit": mxhw.json(
        "gen", *design.split(), "--package", "--name", name, "-o", "."
    )


ICARUS = "iverilog -g2005 -Wall -o bench -f unit.f tb/unit_tb.v && vvp bench"


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert count == 1
    path.write_text(text)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_wrapper_and_the_bench_are_clean_verilog_2005(package, shell, design):
    package(design)
    lint = "verilator --lint-only -Wall --timing --default-language 1364-2005 -f unit.f"
    assert shell(f"{lint} unit_axis.v") == ""
    assert shell(f"{lint} tb/unit_tb.v") == ""


@pytest.mark.parametrize("timescale", ["", "`timescale 1ns / 1ps\n"])
@pytest.mark.parametrize("files", ["top.v @", "@ top.v"])
def test_the_users_files_may_have_a_timescale_or_none(package, shell, tmp_path, timescale, files):
    package("scale-pack --scale-bits 3")
    (tmp_path / "top.v").write_text(f"{timescale}module top;\nendmodule\n")
    files = files.replace("@", "-f unit.f unit_axis.v tb/unit_tb.v")
    assert shell(f"verilator --lint-only -Wall -Wno-MULTITOP --timing {files}") == ""


@pytest.mark.parametrize("design", [COMBINATIONAL, MAC])
def test_no_beat_moves_through_the_wrapper_in_reset(package, shell, design):
    package(design)
    prepare = "hierarchy -top unit_axis; proc; flatten; async2sync; opt_clean"
    in_reset = "sat -verify -seq 1 -set aresetn 0 -prove m_axis_tvalid 0 -prove s_axis_tready 0"
    yosys = f"yosys -q $(cat unit.f) unit_axis.v -p '{prepare}; {in_reset}'"
    shell(yosys)
    assert "proof did fail" in shell(yosys.replace("aresetn 0", "aresetn 1"), fails=True)


@pytest.mark.integration
@pytest.mark.parametrize("design", DESIGNS)
def test_the_bench_passes(package, shell, design):
    package(design)
    assert re.fullmatch(r"PASS: unit gave all \d\d+ results\n", shell(ICARUS))


@pytest.mark.integration
@pytest.mark.parametrize(
    ("design", "file", "pattern", "replacement", "message"),
    [
        (MAC, "unit_outputs.hex", r"\n\w+( \w+\n1\n)", r"\n12345678\1", "out_data"),
        (COMBINATIONAL, "unit_outputs.hex", r"\w+(\n1\n)", r"80\1", "out_flags"),
        (DEQUANT, "unit_outputs.hex", r"\n\w{4}(\w+\n1\n)", r"\n1234\1", "item 2"),
        (MAC, "unit_inputs.hex", r"\n.*\n1\n", r"\n", "cut short"),
        (MAC, "unit_tb.v", "LATENCY = 2", "LATENCY = 3", "did not take"),
        (MAC, "unit_tb.v", r"\.out_ready\(out_ready\)", ".out_ready(1'b1)", "withdrawn|expected"),
        (MAC, "unit_tb.v", r"\.rst_n\(rst_n\)", ".rst_n(rst_n && received < 5)", "stuck"),
    ],
)
def test_the_bench_fails_on_a_fault(package, shell, tmp_path, design, file, pattern, replacement, message):
    package(design)
    edit(tmp_path / "tb" / file, pattern, replacement)
    printed = shell(ICARUS, fails=True)
    assert re.search(f"FAIL: .*({message})", printed)
    assert "PASS" not in printed


@pytest.mark.integration
def test_the_bench_on_verilator(package, shell, tmp_path):
    package(MAC)
    quick = "-MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0'"
    sources = "--default-language 1364-2005 -f unit.f tb/unit_tb.v"
    shell(f"verilator --binary -Wall {sources} --top-module unit_tb {quick}")
    assert "PASS" in shell("obj_dir/Vunit_tb")
    edit(tmp_path / "tb" / "unit_outputs.hex", r"\w+(\n1\n)", r"80\1")
    assert "FAIL" in shell("obj_dir/Vunit_tb", fails=True)


@pytest.mark.integration
@pytest.mark.parametrize("design", [MAC, COMBINATIONAL])
def test_fusesoc(package, shell, tmp_path, design):
    package(design)
    fusesoc = "XDG_CACHE_HOME=cache fusesoc --cores-root . run --target"
    shell(f"{fusesoc} lint unit")
    assert "PASS" in shell(f"{fusesoc} sim unit")
    edit(tmp_path / "tb" / "unit_outputs.hex", r"\w+(\n1\n)", r"80\1")
    assert "FAIL" in shell(f"{fusesoc} sim unit", fails=True)


@pytest.mark.parametrize(
    ("design", "time_unit", "period_ns"),
    [
        ("scale-span --scale-bits 4", "1ns", 10),
        (COMBINATIONAL, "1ns", 10),
        ("scale-pack --scale-bits 4 --clock-mhz 125 --liberty cells.lib", "1ps", 8),
        ("scale-pack --scale-bits 4 --clock-mhz 125 --liberty cells.lib", "100ps", 8),
    ],
)
def test_opensta_reads_the_constraints_and_finds_every_path_timed(
    package, shell, tmp_path, root, design, time_unit, period_ns
):
    shutil.copy(root / "synth" / "flow" / "generic.lib", tmp_path / "cells.lib")
    edit(tmp_path / "cells.lib", r'time_unit *: *"1ns"', f'time_unit : "{time_unit}"')
    package(design)
    units_a_ns = {"1ns": 1, "100ps": 10, "1ps": 1000}[time_unit]
    assert f"set period {period_ns * units_a_ns}.0000\n" in (tmp_path / "unit.sdc").read_text()
    mapping = "synth -flatten -top unit; dfflibmap -liberty cells.lib; abc -liberty cells.lib"
    tidying = "splitnets; opt_clean -purge; write_verilog -noattr -simple-lhs netlist.vg"
    shell(f"yosys -q -p '{mapping}; {tidying}' $(cat unit.f)")
    (tmp_path / "time.tcl").write_text(
        "read_liberty cells.lib\nread_verilog netlist.vg\nlink_design unit\nputs BEGIN\nread_sdc unit.sdc\n"
        "check_setup -no_clock -no_input_delay -no_output_delay\nputs END\nset_cmd_units -time ns\n"
        "report_checks -to [all_outputs]\n"
    )
    report = shell("sta -no_splash -exit time.tcl")
    assert "BEGIN\nEND\n" in report
    assert re.search(rf"{period_ns}.00 +{period_ns}.00 +clock clk", report)


@pytest.mark.integration
@pytest.mark.parametrize("design", [MIXED, COMBINATIONAL, ARRAY, DEQUANT, BUFFERED])
def test_the_wrapper_under_back_pressure(package, tmp_path, design):
    from cocotb_tools.check_results import get_results
    from cocotb_tools.runner import get_runner

    sources = [tmp_path / name for name in [*package(design)["sources"], "unit_axis.v"]]
    runner = get_runner("icarus")
    runner.build(sources=sources, hdl_toplevel="unit_axis", build_dir=tmp_path, timescale=("1ns", "1ps"))
    assert get_results(runner.test("axis_bench", "unit_axis", test_dir=tmp_path)) == (1, 0)


@pytest.mark.integration
def test_two_units_compile_together(package, shell):
    package(MAC, "first")
    package("mac --block-size 2 --format mxint8", "second")
    assert shell("iverilog -g2005 -Wall -o bench *.v tb/*.v") == ""
    assert shell("verilator --lint-only -Wall -Wno-MULTITOP *.v") == ""


def test_the_data_sheet_shows_the_ports_and_the_latency(package, tmp_path):
    manifest = package(MAC)
    sheet = (tmp_path / "unit.md").read_text()
    assert "`in_ready` is low in reset" in " ".join(sheet.split())
    for port in manifest["ports"]:
        assert f"| `{port['name']}` | {port['direction'][:-3]} | {port['width']} |" in sheet
    assert "`s_axis_tdata[16 +: 4]`" in sheet  # a_scale follows 12 bits of elements
    assert "Latency: 2 clocks" in sheet
    assert "more than 1024 blocks" in sheet
    rise = {name: wave.find("/") for name, wave in re.findall(r"^(\w+) +([_‾/\\]+)$", sheet, re.MULTILINE)}
    assert rise["out_valid"] - rise["in_last"] == 2 * len("/‾‾‾‾")


@pytest.mark.parametrize(
    ("design", "said", "unsaid"),
    [
        (MIXED, ["A's scale is E4M4", "(1 + f / 16)", "B's scale is NVFP4's", "ga * gb"], "An OCP"),
        ("quant --block-size 2 --format nvfp4", ["An NVFP4 quant", "0x7F", "folding 1 / g"], "the base up"),
        (
            "quant --block-size 2 --scale-mantissa 2 --scale-rule ceil",
            ["upward to 3 significant bits"],
            "NVFP4",
        ),
        (
            "quant --block-size 2 --scale-bits 4 --scale-adapter narrow",
            ["4-bit field over a base"],
            "is E8M0",
        ),
    ],
)
def test_the_data_sheet_describes_its_own_scales(package, tmp_path, design, said, unsaid):
    package(design)
    sheet = (tmp_path / "unit.md").read_text()
    assert [part for part in said if part not in sheet] == []
    assert unsaid not in sheet
