"""The folder that `mxhw gen` writes."""

import json
import subprocess

import pytest

HASHES = ".mxhw-files.json"


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()
    }


def test_the_manifest_describes_the_verilog(mxhw, tmp_path):
    manifest = mxhw.json("gen", "mac", "--scale-bits", 4, "--scale-bits-b", 8, "--stages", 3, "-o", "a/b")
    folder = tmp_path / "a" / "b"
    assert manifest == json.loads((folder / "mx_mac.json").read_text())
    assert (manifest["unit"], manifest["latency"], manifest["configuration"]["scale_bits"]) == ("mac", 3, 4)
    assert set(contents(folder)) == {*manifest["sources"], "mx_mac.f", "mx_mac.json"}
    assert (folder / "mx_mac.f").read_text().split() == manifest["sources"]

    script = "hierarchy -check -top mx_mac; blackbox *; write_json ports.json"
    subprocess.run(["yosys", "-q", "-p", script, *manifest["sources"]], cwd=folder, check=True)
    ports = json.loads((folder / "ports.json").read_text())["modules"]["mx_mac"]["ports"]
    assert [(port["name"], port["direction"], port["width"]) for port in manifest["ports"]] == [
        (name, port["direction"], len(port["bits"])) for name, port in ports.items()
    ]


@pytest.mark.parametrize(
    ("design", "scales"),
    [
        (
            "mac --scale-mantissa 3 --format-b nvfp4",
            {"a_scale": ("mantissa", 5, 3, True, False), "b_scale": ("nvfp4", 4, 3, False, True)},
        ),
        (
            "mac --scale-bits 4 --scale-adapter narrow",
            dict.fromkeys(["a_scale", "b_scale"], ("e8m0", 8, 0, False, True)),
        ),
        ("quant --scale-bits 4 --scale-nan", {"out_scale": ("narrow", 4, 0, True, True)}),
        ("dot", {}),
    ],
)
def test_the_manifest_says_what_each_scale_port_carries(mxhw, design, scales):
    manifest = mxhw.json("gen", *design.split(), "--block-size", 2, "-o", "first")
    assert {port: tuple(scale.values()) for port, scale in manifest["scales"].items()} == scales
    assert mxhw.json(*manifest["command"].split()[1:], "-o", "second") == manifest


def test_the_manifests_command_gives_the_same_bytes(mxhw, tmp_path):
    options = ["--format", "mxfp8", "--block-size", 3, "--rows", 7, "--acc", "exact", "--package"]
    command = mxhw.json("gen", "dot", *options, "-o", "first")["command"]
    mxhw(*command.split()[1:], "--package", "-o", "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_regenerating_removes_our_stale_files_and_no_others(mxhw, tmp_path):
    mxhw("gen", "dequant", "--name", "unit_b", "-o", "out")
    (tmp_path / "out" / "unit_top.v").write_text("// mine\n")
    others = contents(tmp_path / "out")
    mxhw("gen", "mac", "--name", "unit", "--package", "--systemc", "-o", "out")
    for folder in ("out", "fresh"):
        mxhw("gen", "scale-pack", "--name", "unit", "-o", folder)
    assert contents(tmp_path / "out") == others | contents(tmp_path / "fresh")
    assert not (tmp_path / "out" / "tb").exists()


@pytest.mark.parametrize("name", ["unit.v", "unit.json", "unit.sdc"])
def test_a_file_of_the_users_is_not_replaced(mxhw, tmp_path, name):
    (tmp_path / name).write_text("mine\n")
    assert name in mxhw.error("gen", "dot", "--name", "unit", "--package", "-o", ".")
    assert contents(tmp_path) == {name: b"mine\n"}


ENGINE = [
    "gen",
    "engine",
    "--rows",
    "1",
    "--cols",
    "1",
    "--block-size",
    "2",
    "--clock-gating",
    "--name",
    "e",
    "-o",
    "out",
]


@pytest.mark.parametrize("name", ["e.sdc", "e_ram.v", "e_clock_gate.v"])
def test_a_file_that_invites_an_edit_keeps_it(mxhw, tmp_path, name):
    mxhw(*ENGINE, "--package")
    file = tmp_path / "out" / name
    file.write_text(edited := file.read_text() + "\n")
    for more in (["--package"], ["--package", "--stages", 2], [], ["--package"]):
        assert f"kept out/{name}" in mxhw(*ENGINE, *more).stderr
        assert file.read_text() == edited
    assert "kept" not in mxhw("gen", "dot", "--name", "other", "-o", "out").stderr


def test_the_new_version_of_an_edited_file_stands_beside_it(mxhw, tmp_path):
    words = ["gen", "dot", "--name", "u", "--package", "-o"]
    mxhw(*words, "out")
    (tmp_path / "out/u.sdc").write_text("mine\n")
    mxhw(*words, "out")
    assert not (tmp_path / "out/u.sdc.new").exists()
    assert "u.sdc.new" in mxhw(*words, "out", "--reset", "sync-high").stderr
    mxhw(*words, "fresh", "--reset", "sync-high")
    (tmp_path / "out/u.sdc.new").replace(tmp_path / "out/u.sdc")
    assert mxhw(*words, "out", "--reset", "sync-high").stderr == ""
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")


@pytest.mark.parametrize("name", ["e.v", "e.f", "e.json", "e.h", "e_driver.c", "tb/e_tb.v"])
@pytest.mark.parametrize("more", [[], ["--package"]])
def test_any_other_edit_stops_the_command(mxhw, tmp_path, name, more):
    mxhw(*ENGINE, "--package")
    with open(tmp_path / "out" / name, "a") as file:
        file.write("\n")
    before = contents(tmp_path)
    assert f"out/{name} was changed" in mxhw.error(*ENGINE, *more)
    assert contents(tmp_path) == before


def test_a_folder_without_hashes_is_taken_over_only_where_nothing_changes(mxhw, tmp_path):
    words = ["gen", "dot", "--name", "u", "-o", "."]
    mxhw(*words, "--package")
    (tmp_path / HASHES).unlink()
    (tmp_path / "u.sdc").write_text("mine\n")
    before = contents(tmp_path)
    assert "u.sdc" in mxhw.error(*words, "--package")
    assert "u.v" in mxhw.error(*words, "--stages", 2)
    assert contents(tmp_path) == before
    (tmp_path / "u.sdc").unlink()
    mxhw(*words, "--package")
    mxhw(*words, "--stages", 2)


def test_an_edited_record_cannot_reach_outside_its_folder(mxhw, tmp_path):
    mxhw("gen", "dot", "--name", "unit", "-o", "out")
    kept = tmp_path / "unit.v"
    kept.write_bytes((tmp_path / "out/unit.v").read_bytes())
    record = json.loads((tmp_path / "out" / HASHES).read_text())
    record["files"] |= dict.fromkeys(["../unit.v", str(kept)], record["files"]["unit.v"])
    (tmp_path / "out" / HASHES).write_text(json.dumps(record))
    mxhw("gen", "dot", "--name", "unit", "-o", "out")
    assert kept.exists()


@pytest.mark.parametrize(("text", "cause"), [("<<<<<<<", "damaged"), ('{"version": 99}', "later mxhw")])
def test_a_record_that_cannot_be_read_stops_the_command(mxhw, tmp_path, text, cause):
    (tmp_path / HASHES).write_text(text)
    assert cause in mxhw.error("gen", "dot", "-o", ".")


@pytest.mark.parametrize("bad", [["--name", "../up"], ["--name", "module"], ["--name", ""], ["--stages", 0]])
def test_an_error_leaves_the_folder_as_it_was(mxhw, tmp_path, bad):
    mxhw("gen", "mac", "-o", "out")
    before = contents(tmp_path)
    assert bad[0] in mxhw.error("gen", "mac", *bad, "-o", "out")
    assert contents(tmp_path) == before


def test_a_file_is_not_a_folder(mxhw, tmp_path):
    (tmp_path / "out").write_text("mine\n")
    assert "out" in mxhw.error("gen", "dot", "-o", "out")
