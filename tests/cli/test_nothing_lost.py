"""No output replaces a file that the command reads, or one in an output folder that mxhw did not write."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from data_files import gaussian
from safetensors.numpy import load_file, save_file
from tools import with_tool

SWEEP = "sweep scale-unpack --scale-bits 2"
COMPARE = "compare scale-pack --scale-bits 2"


def contents(folder):
    return {
        file: os.readlink(file) if file.is_symlink() else file.read_bytes()
        for file in folder.rglob("*")
        if not file.is_dir()
    }


@pytest.fixture(autouse=True)
def inputs(mxhw, tmp_path, root):
    np.save(tmp_path / "w.npy", gaussian(2, 32))
    for folder in ("single", "sharded"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "config.json").write_text('{"model_type": "llama"}')
    save_file({"a.weight": gaussian(2, 32)}, tmp_path / "single/model.safetensors")
    homes = {f"{name}.weight": f"{name}.safetensors" for name in "ab"}
    for name, home in homes.items():
        save_file({name: gaussian(2, 32)}, tmp_path / "sharded" / home)
    (tmp_path / "sharded/model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))
    shutil.copy(root / "synth/flow/generic.lib", tmp_path / "cells.lib")
    (tmp_path / "more.lib").write_text("library (more) { cell (FILL) { area : 1; } }\n")
    (tmp_path / "space.txt").write_text("scale-bits = 2\n")
    (tmp_path / "a.json").write_text(mxhw("analyze", "w.npy", "--json", "--write-bases", "bases.json").stdout)
    mxhw("gen", "scale-unpack", "--scale-bits", 2, "--name", "u", "-o", "u")


@pytest.fixture
def refusal(mxhw, tmp_path):
    """Runs a command that must be refused, with nothing changed and nothing synthesised or simulated."""
    mxhw(*SWEEP.split(), "--emit", "probed")  # the one run of Yosys that reads the library is then cached

    def run(words, **options):
        for tool in ("yosys", "verilator"):
            asks_version = f'case "$1" in -V|--version|--getenv) exec {shutil.which(tool)} "$@";; esac'
            environment = with_tool(tmp_path, tool, f"{asks_version}; touch '{tmp_path}/worked'; exit 1")
        before = contents(tmp_path)
        message = mxhw.error(*shlex.split(words), env=environment, **options)
        assert contents(tmp_path) == before
        return message

    return run


def route_to(tmp_path, file, route):
    """Another way to say that file."""
    if route == "detour":
        return f"u/../{file}"
    name = "other" + Path(file).suffix
    (os.symlink if route == "symbolic" else os.link)(tmp_path / file, tmp_path / name)
    return name


NAMED_OUTPUTS = [
    ("analyze w.npy --csv", "w.npy"),
    ("analyze single --csv", "single/model.safetensors"),
    ("analyze single/model.safetensors --write-bases", "single/config.json"),
    ("analyze sharded --html", "sharded/model.safetensors.index.json"),
    ("analyze sharded/model.safetensors.index.json --csv", "sharded/b.safetensors"),
    ("analyze single --activations w.npy --write-bases", "w.npy"),
    ("encode sharded -o", "sharded/a.safetensors"),
    ("encode sharded/model.safetensors.index.json -o", "sharded/b.safetensors"),
    ("encode w.npy --bases bases.json -o", "bases.json"),
    ("decode sharded -o", "sharded/a.safetensors"),
    ("sim scale-unpack --scale-bits 2 --name u --verilog u --trace", "u/u.v"),
    ("sim scale-unpack --scale-bits 2 --name u --verilog u/u.v --trace", "u/u.v"),
    ("sim scale-unpack --clock-mhz 10 --liberty cells.lib --trace", "cells.lib"),
    ("sim scale-unpack --clock-mhz 10 --liberty cells.lib --add-liberty more.lib --trace", "more.lib"),
    ("synth scale-unpack --liberty cells.lib --netlist", "cells.lib"),
    ("sim engine --weights single --activations w.npy --model-only --dram-trace", "w.npy"),
    ("synth engine --liberty cells.lib --sram more.lib --ram-wrapper", "more.lib"),
    ("synth mac --energy w.npy --netlist", "w.npy"),
    ("compile single/config.json --html", "single/config.json"),
    ("compile single --html", "single/config.json"),
    ("compile single --html", "single/model.safetensors"),
    ("sim mac --weights single --activations w.npy --results", "w.npy"),
    ("sim mac --weights sharded --activations w.npy --results", "sharded/a.safetensors"),
]


@pytest.mark.parametrize(("words", "victim"), NAMED_OUTPUTS)
def test_a_named_output_never_replaces_an_input(refusal, tmp_path, words, victim):
    assert "which this command reads" in refusal(f"{words} {victim}")
    for route in ("detour", "symbolic", "hard"):
        assert "which this command reads" in refusal(f"{words} {route_to(tmp_path, victim, route)}"), route
        for link in tmp_path.glob("other.*"):
            link.unlink()


def test_every_option_that_writes_a_file_is_tried(mxhw):
    tried = {(words.split()[0], words.split()[-1]) for words, _ in NAMED_OUTPUTS}
    for command in re.findall(r"^  (\w+)  ", mxhw("--help").stdout, re.MULTILINE):
        listing = mxhw(command, "--help").stdout
        for option in re.findall(r"(-o|--[a-z-]+)(?:, ?--output)? (?:OUT|FILE +(?:Also w|W)rite)", listing):
            assert (command, option) in tried


def test_standard_input_is_an_input(refusal, tmp_path):
    with open(tmp_path / "w.npy") as redirected:
        assert "standard input" in refusal("analyze - --csv w.npy", stdin=redirected)


@pytest.mark.integration
def test_a_trace_never_replaces_a_file_that_the_verilog_includes(mxhw, tmp_path):
    header = tmp_path / "u/notes.vh"
    header.write_text("// mine\n")
    top = tmp_path / "u/u.v"
    top.write_text(f'`include "{header}"\n{top.read_text()}')
    words = "sim scale-unpack --scale-bits 2 --name u --verilog u --trace u/notes.vh"
    assert "which this command reads" in mxhw.error(*words.split())
    assert header.read_text() == "// mine\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analyze w.npy --csv new --html u/../new", "would replace --csv"),
        ("encode w.npy --memh out -o out/w.elems.hex", "also one of the files"),
        ("encode w.npy -o -", "standard output"),
        ("encode w.npy --memh -", "standard output"),
        ("analyze w.npy --csv -", "standard output"),
        ("gen dot -o -", "standard output"),
    ],
)
def test_outputs_have_names_of_their_own(refusal, words, cause):
    assert cause in refusal(words)


FOLDERS = {
    "gen scale-unpack --name n --package -o out": ["n.v", "n.json", "n.sdc", "tb/n_tb.v"],
    "encode w.npy --scale-bits 4 --memh out": ["w.elems.hex", "w.scale.hex", "w.base.hex"],
    "encode single --compressed-tensors out": ["config.json", "model.safetensors"],
    f"{SWEEP} --emit out": ["jobs.txt", "plan.json", "point.sh", "slurm.sh", "cells.lib"],
    f"{SWEEP} -o out": ["sweep.json", "sweep.csv", "sweep.md", "sweep.html", "parts.svg"],
    f"{COMPARE} -o out": ["scales.json", "scales.csv", "scales.md"],
}


@pytest.mark.parametrize("words", FOLDERS)
def test_a_users_file_in_an_output_folder_is_refused(refusal, tmp_path, words):
    (tmp_path / "mine").write_text("12\n")
    for name in FOLDERS[words]:
        file = tmp_path / "out" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        for make, target in ((shutil.copy, "mine"), (os.symlink, "mine"), (os.symlink, "gone")):
            make(tmp_path / target, file)
            assert f"out/{name}" in refusal(words), (name, make, target)
            file.unlink()


@pytest.mark.parametrize("words", [words for words in FOLDERS if not words.startswith("compare")])
def test_a_rerun_replaces_our_files_but_not_a_link_put_in_their_place(mxhw, refusal, tmp_path, words):
    mxhw(*words.split())
    (tmp_path / "out/notes.txt").write_text("mine")
    mxhw(*words.split())
    assert (tmp_path / "out/notes.txt").read_text() == "mine"
    name = FOLDERS[words][0]
    (tmp_path / "out" / name).unlink()
    (tmp_path / "out" / name).symlink_to("notes.txt")
    assert f"out/{name}" in refusal(words)


@pytest.mark.parametrize("words", [words for words in FOLDERS if not words.startswith("compare")])
def test_a_rerun_loses_no_edit(mxhw, refusal, tmp_path, words):
    mxhw(*words.split())
    name = FOLDERS[words][0]
    with open(tmp_path / "out" / name, "a") as file:
        file.write("\n")
    assert f"out/{name} was changed" in refusal(words)


@pytest.mark.parametrize(
    ("words", "option", "source", "name"),
    [
        (f"{SWEEP} -o out", "--analysis", "a.json", "sweep.json"),
        ("sweep scale-unpack -o out", "--file", "space.txt", "sweep.md"),
        (f"{SWEEP} --emit out", "--liberty", "cells.lib", "cells.lib"),
        ("gen scale-unpack --name unit -o out --clock-mhz 10", "--liberty", "cells.lib", "unit.f"),
    ],
)
def test_an_input_in_an_output_folder_stays(mxhw, tmp_path, words, option, source, name):
    (tmp_path / "out").mkdir()
    shutil.copy(tmp_path / source, tmp_path / "out" / name)
    before = contents(tmp_path)
    assert "which this command reads" in mxhw(*words.split(), option, f"out/{name}", status=2).stderr
    assert contents(tmp_path) == before


def test_a_sweep_removes_its_own_stale_plots_alone(mxhw, tmp_path):
    (tmp_path / "e.json").write_text(mxhw("analyze", "w.npy", "--errors", "--json").stdout)
    mxhw(*SWEEP.split(), "--analysis", "e.json", "-o", "out")
    assert (tmp_path / "out/error-weights.svg").exists()
    (tmp_path / "out/error-activations.svg").write_text("<svg>mine</svg>")
    mxhw(*SWEEP.split(), "-o", "out")
    assert not (tmp_path / "out/error-weights.svg").exists()
    assert (tmp_path / "out/error-activations.svg").read_text() == "<svg>mine</svg>"


def test_images_in_our_own_form_may_be_someone_elses(refusal, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/w.elems.hex").write_text(f"{'1' * 32}\n" * 2)
    (tmp_path / "out/w.scale.hex").write_text("7f\n" * 2)
    assert "out/w.elems.hex" in refusal("encode w.npy --memh out")


@pytest.mark.parametrize("first", ["--scale-bits 4", "--format nvfp4"])
def test_no_stale_image_stays(mxhw, tmp_path, first):
    mxhw("encode", "w.npy", *first.split(), "--memh", "out")
    mxhw("encode", "w.npy", "--memh", "out")
    assert {file.name for file in (tmp_path / "out").glob("*.hex")} == {"w.elems.hex", "w.scale.hex"}


@pytest.mark.parametrize(
    "words", ["encode snap", "encode snap/model.safetensors", "encode w.npy", "decode snap"]
)
def test_a_link_into_a_cache_is_replaced_and_its_blob_stays(mxhw, tmp_path, words):
    shutil.copytree(tmp_path / "single", tmp_path / "snap")
    blob, link = tmp_path / "blob", tmp_path / "snap/model.safetensors"
    mxhw("encode", "single", "--scale-bits", 4, "-o", blob)
    link.unlink()
    link.symlink_to("../blob")
    before = blob.read_bytes()
    mxhw(*words.split(), "-o", link)
    assert blob.read_bytes() == before != link.read_bytes()


def test_a_report_reaches_redirected_standard_output(mxhw, tmp_path):
    (tmp_path / "out").mkdir()
    with open(tmp_path / "out/report", "w") as report:
        mxhw("analyze", "w.npy", "--csv", "/dev/fd/1", capture_output=False, stdout=report)
    assert "," in (tmp_path / "out/report").read_text()


def test_a_named_output_replaces_any_other_file(mxhw, tmp_path):
    for words in ("analyze single --csv single/report.csv", "encode w.npy --memh u -o u/packed.safetensors"):
        file = tmp_path / words.split()[-1]
        file.write_text("old")
        mxhw(*words.split())
        assert file.read_bytes() != b"old"


@pytest.mark.parametrize("source", ["single", "single/model.safetensors"])
def test_a_file_is_converted_in_place(mxhw, tmp_path, source):
    file = tmp_path / "single/model.safetensors"
    exact = np.tile(np.float32([0.5, -6, 3, 1]), (2, 8))
    save_file({"a.weight": exact}, file)
    mxhw("encode", source, "-o", file)
    assert "a.weight" not in load_file(file)
    mxhw("decode", source, "-o", file)
    assert np.array_equal(load_file(file)["a.weight"], exact)


def test_several_encodings_share_a_folder_of_images(mxhw, tmp_path):
    for words in (
        "w.npy --scale-bits 4",
        "single",
        "w.npy --format mxfp8 --block-size 8",
        "w.npy --scale-bits 2",
    ):
        mxhw("encode", *words.split(), "--memh", "out")
    assert {file.name.split(".")[0] for file in (tmp_path / "out").glob("*.hex")} == {"a", "w"}
