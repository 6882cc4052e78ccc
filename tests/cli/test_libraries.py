"""Cell libraries as they are shipped. Each is the generic library, written another way."""

import gzip
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT
from tools import with_tool

GENERIC = ROOT / "synth/flow/generic.lib"
TEXT = GENERIC.read_text()
HEADER, *CELLS = re.split(r"(?=^  cell )", TEXT.rstrip().removesuffix("}"), flags=re.MULTILINE)
DESIGN = ["dot", "--block-size", 1]


def cell(name):
    return next(text for text in CELLS if f"cell ({name})" in text)


def library(cells, header=HEADER):
    return header + "".join(cells) + "}\n"


def scaled(text, before, factor):
    """Multiplies the numbers from each match of `before` to the end of its statement."""

    def statement(found):
        return found[1] + re.sub(r"[\d.]+", lambda number: f"{float(number[0]) * factor:.9g}", found[2])

    return re.sub(f"({before})([^;]*)", statement, text)


def in_units(text, time_unit, in_a_ns, load_unit="1,pf", in_a_pf=1):
    text = scaled(scaled(text, r"values \(|index_1 \(", in_a_ns), r"capacitance : |index_2 \(", in_a_pf)
    return text.replace('"1ns"', f'"{time_unit}"').replace("(1,pf)", f"({load_unit})")


def figures(mxhw, *options):
    point = mxhw.json("synth", *DESIGN, *options)
    return [point[key] for key in ("area", "flip_flops", "delay_ns", "abc_delay_ns")]


@pytest.fixture
def plain(mxhw):
    return pytest.approx(figures(mxhw, "--liberty", GENERIC), rel=0.01)


@pytest.fixture
def split(tmp_path):
    """As ASAP7 comes, and worse: the second file has other units, and another template of the same name."""
    flip_flops = [text for text in CELLS if "ff (" in text]
    logic = library(text for text in CELLS if text not in flip_flops and text != cell("XOR2"))
    (tmp_path / "logic.lib.gz").write_bytes(
        gzip.compress(in_units(logic, "1ps", 1000, "1,ff", 1000).encode())
    )
    (tmp_path / "xor.lib").write_text(library([cell("XOR2")]))
    two_loads = re.sub(r'"([\d.]+), [\d.]+, ([\d.]+)"', r'"\1, \2"', library(flip_flops))
    (tmp_path / "flip_flops.lib").write_text(two_loads)
    return ["--liberty", "logic.lib.gz", "--add-liberty", "flip_flops.lib", "--add-liberty", "xor.lib"]


def test_the_default_is_osu018_or_else_the_generic_library(mxhw):
    has_osu018 = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib").exists()
    assert mxhw.json("synth", *DESIGN)["library"] == ("osu018_stdcells" if has_osu018 else "mxhw_generic")


def test_reports_say_that_the_generic_library_is_no_real_one(mxhw):
    for command in (["synth", *DESIGN], ["compare", "scale-pack", "--scale-bits", 8, "--markdown"]):
        assert "generic cells, of no real process" in mxhw(*command, "--liberty", GENERIC).stdout


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(TEXT[:999].encode()) + gzip.compress(TEXT[999:].encode()),
        b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode(),
        in_units(TEXT, "100ps", 10, "10, FF", 100).encode(),
        re.sub(r' : "(.*?)";', r" : \1", TEXT).replace("(", "( \\\n").encode(),
    ],
    ids=["gzip in two members", "windows", "100 ps and 10 fF", "bare and continued"],
)
def test_any_saving_of_a_library_gives_the_same_figures(mxhw, tmp_path, plain, saved):
    (tmp_path / "cells").write_bytes(saved)
    assert figures(mxhw, "--liberty", "cells") == plain


def flip_flop(name, inputs, outputs, **state):
    """The generic DFF's timing, with other pins and another behaviour."""
    clock, data, output = re.split(r"(?=    pin )", cell("DFF").rstrip().removesuffix("}"))[1:]
    attributes = "".join(f' {key} : "{value}";' for key, value in ({"clocked_on": "CK"} | state).items())
    pins = [data.replace("(D)", f"({pin})") for pin in inputs.split()]
    pins += [output.replace("(Q)", f"({pin})").replace('"IQ"', f'"{f}"') for pin, f in outputs.items()]
    return f"  cell ({name}) {{ area : 30; ff (IQ, IQN) {{{attributes} }}\n{clock}{''.join(pins)}  }}\n"


LOGIC = [text for text in CELLS if "ff (" not in text]
SCAN = "(SE & SI) | (!SE & D)"
FLIP_FLOPS = {
    "inverting, as ASAP7's": [
        flip_flop("F", "D", {"QN": "IQ"}, next_state="!D"),
        flip_flop("FSR", "D RN SN", {"QN": "IQ"}, next_state="!D", preset="!RN", clear="!SN"),
    ],
    "inverting, with a clear": [flip_flop("F", "D R", {"Q": "IQN", "QN": "IQ"}, next_state="D'", clear="R")],
    "a preset, and QN as an expression": [flip_flop("F", "D S", {"QN": "(!IQ)"}, next_state="D", preset="S")],
    "scan only, with a scan output": [
        flip_flop("F", "D SE SI RN", {"Q": "IQ", "SO": "IQ"}, next_state=SCAN, clear="!RN")
    ],
    "a reset only with an inverting scan": [
        cell("DFF"),
        flip_flop("F", "D SE SI RN", {"QN": "IQ"}, next_state=f"!({SCAN})", preset="!RN"),
    ],
    "an enable, and a clear that overrides the preset": [
        flip_flop("F", "D E RN SN", {"Q": "IQ"}, next_state="D E + IQ E'", clear="!RN", preset="!SN & RN")
    ],
}


@pytest.mark.parametrize(
    "reset",
    [
        "async-low",
        *(pytest.param(r, marks=pytest.mark.integration) for r in ("async-high", "sync-low", "sync-high")),
    ],
)
@pytest.mark.parametrize("form", FLIP_FLOPS)
def test_any_form_of_flip_flop_gives_a_netlist_that_equals_the_model(mxhw, tmp_path, form, reset):
    (tmp_path / "cells.lib").write_text(library(LOGIC + FLIP_FLOPS[form]))
    point = mxhw.json("synth", "scale-span", "--scale-bits", 2, "--reset", reset, "--liberty", "cells.lib")
    assert point["netlist_vectors"] >= 1000
    assert point["flip_flops"] > 0


def test_an_asynchronous_reset_needs_a_flip_flop_that_has_one(mxhw, tmp_path):
    (tmp_path / "cells.lib").write_text(library([*LOGIC, cell("DFF")]))
    assert "--reset sync-low" in mxhw.error(
        "synth", *DESIGN, "--reset", "async-low", "--liberty", "cells.lib"
    )


def test_a_latch_stands_for_a_clock_gate_and_sets_no_floor_to_the_delay(mxhw, tmp_path):
    latch = cell("DFF").replace("DFF", "LATCH").replace("ff (", "latch (").replace("next_state", "data_in")
    latch = latch.replace('clocked_on : "CK"', 'enable : "!CK"').replace("rising_edge", "falling_edge")
    text = library([latch, *(one for one in CELLS if "CKGATE" not in one)])
    (tmp_path / "slow.lib").write_text(text)
    (tmp_path / "fast.lib").write_text(text.replace('"1ns"', '"100ps"'))
    slow, fast = (figures(mxhw, "--clock-gating", "--liberty", name)[2] for name in ("slow.lib", "fast.lib"))
    assert fast == pytest.approx(slow / 10, rel=0.05)


def test_tables_over_the_load_alone(mxhw, tmp_path):
    """They equal tables whose rows are all the same."""
    first_rows = re.sub(r'values \(("[^"]*"), "[^"]*"', r"values (\1", TEXT)
    one_axis = re.sub(r"(variable|index)_1 .*", "", first_rows).replace("_2 ", "_1 ")
    (tmp_path / "one.lib").write_text(one_axis)
    (tmp_path / "two.lib").write_text(re.sub(r'values \(("[^"]*"), "[^"]*"', r"values (\1, \1", TEXT))
    assert figures(mxhw, "--liberty", "one.lib") == figures(mxhw, "--liberty", "two.lib")


def test_xor_binds_tighter_than_and(mxhw, tmp_path):
    """ABC has it the other way round, and would take this small cell for what it is not."""
    odd = re.sub(r'function : ".*"', 'function : "A & B ^ C"', cell("NAND3")).replace("NAND3", "ODD")
    (tmp_path / "cells.lib").write_text(library([*CELLS, scaled(odd, "area : ", 0.3)]))
    mxhw("synth", "dot", "--block-size", 2, "--liberty", "cells.lib", "--netlist", "net.v")
    assert " ODD " in (tmp_path / "net.v").read_text()


def test_a_wrong_netlist_is_never_priced(mxhw, tmp_path):
    spoil = "[ ! -e buffered.netlist ] || sed -i 's/^  XOR2 /  XNOR2 /' buffered.netlist"
    environment = with_tool(tmp_path, "yosys", f'{shutil.which("yosys")} "$@" || exit; {spoil}')
    environment["MXHW_CACHE"] = str(tmp_path / "cache")
    assert "differs from the model" in mxhw.error("synth", *DESIGN, "--liberty", GENERIC, env=environment)


def test_a_library_in_several_files(mxhw, plain, split):
    assert figures(mxhw, *split) == plain
    assert figures(mxhw, *split, "--add-liberty", "logic.lib.gz") == plain
    assert "--add-liberty" in mxhw.error("synth", *DESIGN, *split[:2])


def test_jobs_take_the_whole_library_with_them(mxhw, tmp_path, plain, split):
    mxhw("sweep", *DESIGN, *split, "--emit", "jobs")
    for file in split[1::2]:
        (tmp_path / file).unlink()
    subprocess.run(["sh", tmp_path / "jobs/jobs.txt"], check=True)
    (point,) = mxhw.json("sweep", "--collect", "jobs")["points"]
    assert [point[key] for key in ("area", "flip_flops", "delay_ns", "abc_delay_ns")] == plain


def test_of_two_libraries_the_last_counts_with_a_warning(mxhw):
    result = mxhw("synth", *DESIGN, "--liberty", "missing.lib", "--liberty", GENERIC, "--json")
    assert json.loads(result.stdout)["library"] == "mxhw_generic"
    assert "--add-liberty" in result.stderr


@pytest.mark.parametrize("has_buffer", [True, False])
def test_hold_and_delay_cells_are_not_buffers(mxhw, tmp_path, has_buffer):
    """They are the smallest and the lightest here, so ABC would take them."""
    names = ["x_dlygate4sd1_1", "DEL005", "HB1xp67_ASAP7", "holdbuf_1"]
    slow = scaled(cell("BUF"), "area : |capacitance : ", 0.5)
    cells = [slow.replace("(BUF)", f"({name})") for name in names] + CELLS
    text = library(cells) if has_buffer else library(cells).replace("(BUF) {", "(BUF) { dont_use : true;")
    (tmp_path / "cells.lib").write_text(text)
    environment = os.environ | {"MXHW_CACHE": str(tmp_path / "cache")}
    mxhw("synth", "dequant", "--block-size", 2, "--liberty", "cells.lib", env=environment)
    netlists = "".join(entry.read_text() for entry in (tmp_path / "cache/synth").iterdir())
    used = set(re.findall(r"\\n  (\w+) \S+ +\(", netlists))
    assert "NAND2" in used
    assert used <= set(re.findall(r"cell \((\w+)\)", TEXT))
    assert ("BUF" in used) == has_buffer


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--liberty missing.lib", "missing.lib"),
        ("--liberty .", "folder"),
        ("--liberty /dev/zero", "/dev/zero"),
        ("--liberty words.lib", "words.lib is no liberty file"),
        ("--liberty cut.lib", "cut.lib is cut short"),
        ("--liberty cut.gz", "cut.gz is cut short"),
        ("--liberty huge.lib", "huge.lib is too large"),
        ("--liberty joined.lib", "holds 2 libraries"),
        ("--liberty hours.lib", "time_unit '1h'"),
        ("--liberty nand.lib", "no inverter"),
        ("--liberty curly.lib", "on line 8, a character outside quotes"),
        ("--liberty comma.lib", "area is not one number"),
        ("--liberty lost.lib", "missing.lib"),
        ("--liberty loop.lib", "nest too deep"),
        ("--liberty whole.lib --add-liberty slow.lib", "is for 1 V and slow.lib for 0.9 V"),
        ("--add-liberty nand.lib", "--liberty"),
        ("--liberty whole.lib --add-liberty nand.lib", "both define the cell NAND2"),
        ("--liberty whole.lib --add-liberty words.lib", "words.lib is no liberty file"),
    ],
)
def test_a_bad_library(mxhw, tmp_path, options, cause):
    texts = {
        "words": "a library of cells",
        "whole": TEXT,
        "cut": TEXT[:9000],
        "joined": TEXT + TEXT,
        "hours": TEXT.replace("1ns", "1h"),
        "nand": library([cell("NAND2")]),
        "curly": TEXT.replace('"1ns"', "\u201c1ns\u201d"),
        "comma": TEXT.replace("area : 2;", "area : 2,5;"),
        "lost": library(["include_file (missing.lib);"]),
        "loop": "include_file (loop.lib);",
        "slow": library([]).replace("nom_voltage : 1", "nom_voltage : 0.9"),
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.lib").write_text(text)
    (tmp_path / "cut.gz").write_bytes(gzip.compress(TEXT.encode())[:-20])
    with (tmp_path / "huge.lib").open("w") as sparse:
        sparse.truncate(2**29)
    assert cause in mxhw.error("synth", "dot", *options.split())
