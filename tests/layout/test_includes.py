"""A folder includes only what lies below it, as docs/developers/architecture.md draws it."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# What each folder may include besides itself. A file belongs to the deepest of these folders that holds it.
MODEL = {"model/spec", "model"}
CHECKPOINT = {"checkpoint/tensors", "checkpoint/formats", "checkpoint/weights"}
MAY_USE = {
    "model/spec": set(),
    "model": {"model/spec"},
    "model/adapters": MODEL,
    "gen": {"model/spec"},
    "support": {"model/spec"},
    "checkpoint/tensors": MODEL | {"support"},
    "checkpoint/formats": MODEL | {"support", "checkpoint/tensors"},
    "checkpoint/weights": MODEL | {"support", "checkpoint/tensors", "checkpoint/formats"},
    "checkpoint/conversion": MODEL | CHECKPOINT | {"support"},
    "checkpoint/analysis": MODEL | CHECKPOINT | {"support"},
    "tb": MODEL | CHECKPOINT | {"support", "gen"},
    "export": MODEL | {"model/adapters", "support", "gen", "tb"},
    "synth/gates": {"model/spec"},
    "synth/flow": MODEL | CHECKPOINT | {"support", "gen", "tb", "synth/gates"},
    "synth/layout": MODEL | {"support", "synth/gates", "synth/flow"},
    "synth/reports": MODEL | {"support", "gen", "synth/flow"},
    "compile": MODEL | CHECKPOINT | {"support", "gen", "export", "synth/flow", "synth/reports"},
    "explore": MODEL | {"support", "gen", "tb", "synth/flow", "synth/reports", "compile"},
    "verify": MODEL | {"support", "gen", "tb", "synth/flow", "explore"},
    "examples": MODEL | {"model/adapters"},
}
MAY_USE["cli"] = set(MAY_USE) - {"verify", "examples"}

# Where the compiler looks, after the including file's own folder.
SEARCHED = ["", "model", "model/include", "model/spec/include", "model/adapters/systemc/include"]

# What a simulator that embeds the model need not have.
TOOL_LIBRARIES = ("fmt/", "nlohmann/", "CLI/", "zlib.h", "xxhash.h")


def layer_of(path):
    return next((str(folder) for folder in path.parents if str(folder) in MAY_USE), None)


def sources(root):
    tops = [
        top for top in root.iterdir() if top.is_dir() and not re.match(r"[.]|build|tests$|dist$", top.name)
    ]
    files = (file for top in tops for file in top.rglob("*") if file.suffix in (".c", ".h", ".cpp", ".hpp"))
    return sorted(file.relative_to(root) for file in files)


def faults(root):
    for file in sources(root):
        layer = layer_of(file)
        if layer is None:
            yield f"{file} is in no layer"
            continue
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', (root / file).read_text(), re.MULTILINE):
            places = (Path(os.path.normpath(Path(folder) / name)) for folder in [file.parent, *SEARCHED])
            header = next((place for place in places if (root / place).is_file()), None)
            if header and layer_of(header) not in MAY_USE[layer] | {layer}:
                yield f"{file} includes {header}"
            if layer.startswith("model") and name.startswith(TOOL_LIBRARIES):
                yield f"{file} includes {name}"


def test_each_folder_includes_only_those_below_it():
    assert {layer_of(file) for file in sources(ROOT)} >= set(MAY_USE)
    assert list(faults(ROOT)) == []


def test_the_layers_have_no_cycle():
    order = list(MAY_USE)
    assert all(order.index(used) < order.index(layer) for layer in order for used in MAY_USE[layer])


@pytest.mark.parametrize(
    ("file", "line", "header"),
    [
        ("model/fast/a.cpp", '#include "support/b.hpp"', "support/b.hpp"),
        ("model/spec/a.cpp", "#include <mxhw/b.hpp>", "model/include/mxhw/b.hpp"),
        ("model/a.cpp", "#include <fmt/format.h>", "fmt/format.h"),
        ("gen/units/a.cpp", '#include "model/reference/b.hpp"', "model/reference/b.hpp"),
        ("gen/units/a.cpp", "#include <mxhw/b.hpp>", "model/include/mxhw/b.hpp"),
        ("gen/a.cpp", '#  include "../tb/b.hpp"', "tb/b.hpp"),
        ("tb/a.cpp", '#include "synth/flow/b.hpp"', "synth/flow/b.hpp"),
        ("synth/reports/a.cpp", '#include "explore/b.hpp"', "explore/b.hpp"),
        ("checkpoint/formats/a.cpp", '#include "checkpoint/weights/b.hpp"', "checkpoint/weights/b.hpp"),
    ],
)
def test_an_include_from_above_is_found(tmp_path, file, line, header):
    for name, text in {file: line, header: ""}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert f"{file} includes {header}" in faults(tmp_path)
