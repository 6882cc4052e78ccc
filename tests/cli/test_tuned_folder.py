"""A stored tuned folder opens without torch, and a damaged one gets a clear error."""

import json
import shutil

import pytest


@pytest.fixture
def stored(root, tmp_path):
    shutil.copytree(root / "tests/data/tuned-1/folder", tmp_path / "tuned")
    return (root / "tests/data/tuned-1/decoded.safetensors").read_bytes()


def test_version_1_decodes_as_it_did_even_when_windows_saved_its_index(mxhw, tmp_path, stored):
    index = tmp_path / "tuned/tuning.json"
    for number, text in enumerate(
        [index.read_bytes(), b"\xef\xbb\xbf" + index.read_bytes().replace(b"\n", b"\r\n")]
    ):
        index.write_bytes(text)
        mxhw("decode", "tuned", "-o", f"{number}.safetensors")
        assert (tmp_path / f"{number}.safetensors").read_bytes() == stored


@pytest.mark.usefixtures("stored")
def test_a_newer_folder_or_a_missing_layer_is_refused(mxhw, tmp_path):
    (tmp_path / "tuned/layers/00000.safetensors").unlink()
    assert "00000.safetensors" in mxhw.error("decode", "tuned", "-o", "d.safetensors")
    index = tmp_path / "tuned/tuning.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | {"version": 2}))
    assert "upgrade" in mxhw.error("decode", "tuned", "-o", "d.safetensors")
    assert not (tmp_path / "d.safetensors").exists()
