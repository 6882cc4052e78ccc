"""`synth --layout`, on Debian's osu018 and the OpenROAD of `make test-openroad`."""

import gzip
import os
import re
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from conftest import PROGRAM
from tools import AWKWARD, with_tool

LEF = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lef")
OPENROAD = PROGRAM.parent / "test-openroad" / "bin" / "openroad"
MAC = ["mac", "--block-size", 2, "--acc", "exact", "--scale-bits", 1, "--max-blocks", 4, "--stages", 3]
DOT = ["dot", "--block-size", 1, "--stages", 1]
METALS = "LAYER metal1\n  TYPE ROUTING ;\nEND metal1\n"
CELLS = "MACRO INV\nEND INV\n"


@pytest.fixture
def openroad():
    assert OPENROAD.exists(), "run `make test-openroad`"
    return os.environ | {"PATH": f"{OPENROAD.parent}:{os.environ['PATH']}"}


def section(text, name):
    return re.search(rf"(?ms)^{name} \d+ ;$(.*?)^END {name}$", text)[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("dot --layout out", "give each with --lef"),
        ("dot --lef both.lef", "--lef cannot be used without --layout"),
        ("dot --layout out --lef missing.lef", "missing.lef"),
        ("dot --layout out --lef metals.lef", "the library's LEF"),
        ("dot --layout out --lef cells.lef", "technology LEF"),
        ("dot --layout out --lef both.lef --lef notes.txt", "notes.txt is not a LEF file"),
        ("dot --layout out --lef both.lef --utilisation 100", "--utilisation"),
        ("dot --layout out --lef both.lef --wire-pf 0", "--wire-pf"),
        ("dot --layout out --lef both.lef --extraction-rules notes.txt", "without --route-in-detail"),
        ("dot --layout out --lef both.lef --route-in-detail --extraction-rules notes.txt", "OpenRCX"),
        ("engine --layout out --lef both.lef", "memories"),
    ],
)
def test_a_layout_that_cannot_be_made_is_refused_before_any_work(mxhw, tmp_path, options, message):
    for name, text in {"metals.lef": METALS, "cells.lef": CELLS, "both.lef": METALS + CELLS}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "notes.txt").write_text("A MACRO is a cell.\n")
    assert message in mxhw.error("synth", *options.split())
    assert not (tmp_path / "out").exists()


def test_a_missing_openroad_is_named(mxhw, tmp_path):
    (tmp_path / "both.lef").write_text(METALS + CELLS)
    folders = [folder for folder in os.environ["PATH"].split(":") if not Path(folder, "openroad").exists()]
    environment = os.environ | {"PATH": ":".join(folders)}
    message = mxhw.error("synth", *DOT, "--layout", "out", "--lef", "both.lef", env=environment)
    assert "openroad is not on the PATH" in message
    assert "install the package" not in message


def test_a_file_of_the_users_is_not_replaced(mxhw, tmp_path):
    (tmp_path / "both.lef").write_text(METALS + CELLS)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "layout.def").write_text("mine")
    environment = with_tool(tmp_path, "openroad", "echo 2.0")
    assert "layout.def" in mxhw.error("synth", *DOT, "--layout", "out", "--lef", "both.lef", env=environment)
    assert [file.read_text() for file in (tmp_path / "out").iterdir()] == ["mine"]


@pytest.mark.integration
@pytest.mark.parametrize("gating", [[], ["--clock-gating"]])
def test_a_mac_is_placed_and_routed(mxhw, tmp_path, openroad, gating):
    # As users have them: the cells first, gzipped, and the metals with a mark and Windows's line ends.
    metals, mark, cells = LEF.read_text().partition("MACRO FILL")
    (tmp_path / "cells.lef.gz").write_bytes(gzip.compress((mark + cells).encode()))
    (tmp_path / AWKWARD).write_text(metals + "END LIBRARY\n", encoding="utf-8-sig", newline="\r\n")
    lefs = ["--lef", "cells.lef.gz", "--lef", AWKWARD]
    point = mxhw.json("synth", *MAC, *gating, "--mapping", "timing", *lefs, "--layout", "out", env=openroad)
    layout, out = point["layout"], tmp_path / "out"
    assert (layout["wires"], layout["violations"]) == ("global", 0)
    assert layout["netlist_vectors"] >= 1000
    assert 0.8 * point["delay_ns"] < layout["delay_ns"] < 2 * point["delay_ns"]

    # The DEF's rows are the core, its cells are the netlist's, and each has a place.
    placed = (out / "layout.def").read_text()
    sites = sum(map(int, re.findall(r"(?m)^ROW .* DO (\d+) BY 1 ", placed)))
    assert layout["core_area"] == pytest.approx(sites * 0.8 * 10)
    components = re.findall(r"- (\S+) (\w+) .*PLACED", section(placed, "COMPONENTS"))
    instances = re.findall(r"(?m)^ ([A-Z]\w+) (\S+) +\(", (out / "layout.v").read_text())
    assert sorted(components) == sorted((name, cell) for cell, name in instances)
    widths = dict(re.findall(r"(?s)MACRO (\w+).*?SIZE ([\d.]+) BY", LEF.read_text()))
    assert layout["cell_area"] == pytest.approx(sum(10 * float(widths[cell]) for _, cell in components))
    assert {"VDD", "VSS"} == set(re.findall(r"(?m)^ +- (\w+)", section(placed, "SPECIALNETS")))

    # Each of osu018's flip-flops has at least 8 fF on its clock, which swings through 1.8 V.
    least_pj = point["flip_flops"] * 0.008 * 1.8**2
    assert least_pj < layout["clock_tree_pj"] < 20 * least_pj
    assert len(ET.parse(out / "layout.svg").findall("{*}path")) == 5

    for script in sorted(out.glob("[1-3]_*.tcl")):
        subprocess.run([OPENROAD, "-exit", script.name], cwd=out, check=True, capture_output=True)
    assert (out / "layout.def").read_text() == placed
    assert not (tmp_path / "ran").exists()


@pytest.mark.integration
def test_a_wrong_layout_is_never_reported(mxhw, tmp_path):
    spoil = f'"{OPENROAD}" "$@" && {{ [ ! -e layout.v ] || sed -i "s/^ NAND2X1 / NOR2X1 /" layout.v; }}'
    environment = with_tool(tmp_path, "openroad", spoil)
    message = mxhw.error("synth", *DOT, "--lef", LEF, "--layout", "out", env=environment)
    assert "differs from the model" in message
    assert not (tmp_path / "out").exists()


@pytest.mark.integration
def test_a_unit_with_no_clock_is_routed_in_detail(mxhw, tmp_path, openroad):
    # The detailed router refuses this LEF's obsolete rules for corners.
    (tmp_path / "osu018.lef").write_text(re.sub(r"(?s)VIARULE (TURN\d).*?END \1", "", LEF.read_text()))
    options = ["--stages", 0, "--lef", "osu018.lef", "--layout", "out", "--route-in-detail"]
    report = mxhw("synth", *DOT, *options, env=openroad).stdout
    assert "After detailed routing" in report
    assert re.search(r"Violations +0 ", report)
    assert "+ ROUTED metal" in section((tmp_path / "out" / "layout.def").read_text(), "NETS")
