"""--rotate in files, `explain` and `analyze`, against a Hadamard matrix made here."""

import json

import numpy as np
import pytest
from safetensors import safe_open

HADAMARD = np.array([[(-1) ** (i & j).bit_count() for j in range(8)] for i in range(8)])
ROTATE = ["--block-size=8", "--rotate"]


@pytest.fixture
def weights(tmp_path):
    """The last block of each row is padded."""
    values = np.random.default_rng(1).standard_t(3, (5, 20)).astype(np.float32)
    np.save(tmp_path / "w.npy", values)
    blocks = np.pad(values, ((0, 0), (0, 4))).reshape(5, 3, 8).astype(float)
    np.save(tmp_path / "turned.npy", (blocks @ HADAMARD / 8).reshape(5, 24).astype(np.float32))
    return values


@pytest.mark.parametrize(
    "options", ["--format=mxint4 --scale-mantissa=4", "--format=mxint6", "--format=nvfp4"]
)
def test_encode_rotates_as_weights_and_decode_undoes_it(mxhw, tmp_path, weights, options):
    ours = mxhw.json("encode", "w.npy", *options.split(), *ROTATE, "-o", "w.safetensors")["tensors"][0]
    plain = mxhw.json("encode", "turned.npy", *options.split(), ROTATE[0], "-o", "t.safetensors")["tensors"][
        0
    ]
    assert (ours["elements"], ours["scales"]) == (plain["elements"], plain["scales"])
    metadata = safe_open(tmp_path / "w.safetensors", "np").metadata()
    assert (metadata["mxhw.format_version"], json.loads(metadata["mxhw.config"])["rotate"]) == ("3", "true")
    for name in "wt":
        mxhw("decode", f"{name}.safetensors", "-o", f"{name}-back.npy")
    back = (np.load(tmp_path / "t-back.npy").reshape(5, 3, 8).astype(float) @ HADAMARD).reshape(5, 24)[:, :20]
    assert np.load(tmp_path / "w-back.npy") == pytest.approx(back, abs=1e-5)
    again = mxhw.json("encode", "w.safetensors", "--scale-bits=8")["tensors"][0]
    assert again["elements"] == ours["elements"]
    assert "stored rotated" in mxhw.error("encode", "w.safetensors", *options.split(), ROTATE[0])


def test_analyze_finds_the_rotated_scales_and_bases_keep_their_operand(mxhw, weights):
    def codes(*words):
        tensor = mxhw.json("analyze", *words)["results"][0]["tensors"][0]
        return tensor["lo"], tensor["hi"]

    assert codes("w.npy", *ROTATE) == codes("turned.npy", ROTATE[0]) != codes("w.npy", ROTATE[0])
    mxhw("analyze", "w.npy", *ROTATE, "--errors", "--write-bases=own.json")
    assert mxhw.json("encode", "w.npy", "--bases=own.json")["tensors"][0]["truncated"] == 0
    mxhw("analyze", "w.npy", "--activations=w.npy", *ROTATE, "--write-bases=inputs.json")
    assert "rotated activations" in mxhw.error("encode", "w.npy", "--bases=inputs.json")


def test_explain_shows_the_rotated_block_and_the_values_that_come_back(mxhw):
    words = ["explain", 3, 1, "--block-size=2", "--rotate", "--format=mxint4"]
    (found,) = mxhw.json(*words)["formats"]
    assert [(each["value"], each["bits"]) for each in found["values"]] == [(2, "0100"), (1, "0010")]
    assert found["restored"] == [3, 1] and "Hadamard" in mxhw(*words).stdout


def test_what_cannot_hold_a_rotation_is_refused(mxhw, weights):
    assert "power of two" in mxhw.error("encode", "w.npy", "--rotate", "--block-size=20")
    assert "--rotate" in mxhw.error("encode", "w.npy", "--rotate", "--compressed-tensors=out")
