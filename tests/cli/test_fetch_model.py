"""scripts/fetch_model.py fetches one copy of the weights. A stand-in for the hub's client serves a folder."""

import json
import runpy
import sys
from fnmatch import fnmatch
from types import SimpleNamespace

import pytest

SHARDS = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]
INDEX = "model.safetensors.index.json"


@pytest.mark.parametrize(
    ("files", "fetched"),
    [
        ([*SHARDS, INDEX, "consolidated.safetensors"], SHARDS),
        ([*SHARDS, "consolidated.safetensors"], SHARDS),
        ([*SHARDS, INDEX, "model.safetensors", "model.fp16.safetensors"], ["model.safetensors"]),
        (["consolidated.safetensors"], ["consolidated.safetensors"]),
    ],
)
def test_one_copy(root, tmp_path, monkeypatch, files, fetched):
    def snapshot_download(name, allow_patterns, ignore_patterns):
        for file in files:
            if any(fnmatch(file, pattern) for pattern in allow_patterns):
                (tmp_path / file).write_text(json.dumps({"weight_map": dict(enumerate(SHARDS))}))
        return tmp_path

    hub = SimpleNamespace(constants=None, snapshot_download=snapshot_download)
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    assert runpy.run_path(str(root / "scripts/fetch_model.py"))["fetch"]("some/model") == tmp_path
    assert sorted(path.name for path in tmp_path.glob("*.safetensors")) == fetched
