"""The folder that `mxhw gen` writes."""

import json
import subprocess

import pytest


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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


def test_our_verilog_is_known_without_its_manifest(mxhw, tmp_path):
    mxhw("gen", "dot", "--name", "unit", "-o", ".")
    (tmp_path / "unit.json").unlink()
    (tmp_path / "unit.f").unlink()
    mxhw("gen", "dot", "--name", "unit", "--stages", 2, "-o", ".")
    assert "--stages 2" in (tmp_path / "unit.v").read_text()


def test_an_edited_manifest_cannot_remove_other_files(mxhw, tmp_path):
    manifest = mxhw.json("gen", "dot", "--name", "unit", "-o", "out")
    kept = [tmp_path / "unit.v", tmp_path / "out" / "notes.txt"]
    for path in kept:
        path.write_text("mine\n")
    manifest["files"] += ["../unit.v", str(kept[0]), "notes.txt", 7]
    (tmp_path / "out" / "unit.json").write_text(json.dumps(manifest))
    mxhw("gen", "dot", "--name", "unit", "-o", "out")
    assert all(path.exists() for path in kept)


@pytest.mark.parametrize("bad", [["--name", "../up"], ["--name", "module"], ["--name", ""], ["--stages", 0]])
def test_an_error_leaves_the_folder_as_it_was(mxhw, tmp_path, bad):
    mxhw("gen", "mac", "-o", "out")
    before = contents(tmp_path)
    assert bad[0] in mxhw.error("gen", "mac", *bad, "-o", "out")
    assert contents(tmp_path) == before


def test_a_file_is_not_a_folder(mxhw, tmp_path):
    (tmp_path / "out").write_text("mine\n")
    assert "out" in mxhw.error("gen", "dot", "-o", "out")
