"""GGUF: its float, MXFP4 and NVFP4 types, its shards, and headers that are wrong."""

import os
import resource
import struct

import numpy as np
import pytest
from checkpoints import (
    Blocks,
    floats_in,
    ggml_floats,
    ggml_tensor,
    gguf_bytes,
    gguf_text,
    gguf_u32,
    stored_tensors,
)
from data_files import Mxfp4, gaussian

UP = "blk.0.ffn_up.weight"
EXPERTS = "blk.0.ffn_up_exps.weight"
Q8_0 = (8, (2, 64), bytes(range(136)))
WORDS = struct.pack("<IIQ", 9, 8, 2) + gguf_text("a") + gguf_text("bc")


def decoded(mxhw, tensors, name=UP, **options):
    (mxhw.folder / "m.gguf").write_bytes(gguf_bytes(tensors, **options))
    mxhw("decode", "m.gguf", "-o", "d.safetensors")
    return floats_in(mxhw.folder / "d.safetensors", name)


def test_the_halves_of_a_block_share_its_bytes(mxhw):
    values = decoded(mxhw, {UP: (39, (1, 32), bytes([0x80, 0x71, 0xA3, 0x88]) + bytes(13))})[0]
    assert values[[0, 1, 16, 17]].tolist() == [1, 3, 12, -2] and not np.signbit(values[2])


@pytest.mark.parametrize("scale_name", ["blk.0.ffn_up.scale", f"{UP}.scale"])
def test_nvfp4_takes_its_scale_tensor(mxhw, scale_name):
    block = bytes([0x38, 0x40, 0x7E, 0x7F]) + (bytes([0x71]) + bytes(7)) * 4
    tensors = {UP: (40, (1, 64), block), scale_name: ggml_floats(np.float32([0.25]))}
    values = decoded(mxhw, tensors, alignment=256)[0]
    assert values[[0, 8, 16, 32, 48]].tolist() == [0.125, 1.5, 0.25, 56, 0]


@pytest.mark.parametrize("nvfp4", [False, True])
def test_experts(mxhw, tmp_path, nvfp4):
    blocks = Blocks((3, 130, 192), nvfp4=nvfp4)
    scales = np.float32([0.3, 7, 1e-3] if nvfp4 else [1, 1, 1])
    tensors = {EXPERTS: ggml_tensor(blocks)} | (
        {"blk.0.ffn_up_exps.scale": ggml_floats(scales)} if nvfp4 else {}
    )
    values = (blocks.values * scales[:, None, None]).astype(np.float32)
    assert np.array_equal(decoded(mxhw, tensors, EXPERTS, keys={"tokens": WORDS}, version=2), values)
    assert mxhw.json("analyze", "m.gguf")["format"] == ("nvfp4" if nvfp4 else "mxfp4")
    mxhw("encode", "m.gguf", "-o", "p.safetensors")
    mxhw("decode", "p.safetensors", "-o", "d.npy")
    assert np.array_equal(np.load(tmp_path / "d.npy"), values)


def test_floats_run_along_their_rows(mxhw, tmp_path):
    taken = {"blk.0.attn_qkv.weight": gaussian(32, 96), EXPERTS: gaussian(2, 32, 64).astype(np.float16)}
    left = {
        name: gaussian(4, 32)
        for name in ("token_embd.weight", "output.weight", "blk.0.ssm_a", "blk.0.ssm_conv1d.weight")
    }
    keys = {"general.architecture": struct.pack("<I", 8) + gguf_text("gpt2")}
    (tmp_path / "m.gguf").write_bytes(
        gguf_bytes({k: ggml_floats(v) for k, v in (taken | left).items()}, keys)
    )
    report = mxhw.json("encode", ".")
    assert [tensor["name"] for tensor in report["tensors"]] == list(taken)
    for tensor in report["tensors"]:
        Mxfp4(taken[tensor["name"]]).check(tensor)


def test_a_header_that_is_aligned_gets_no_padding(mxhw):
    values = gaussian(1, 32)
    name = "w" * 64
    assert len(gguf_bytes({name: ggml_floats(values)})) == 128 + values.nbytes
    assert np.array_equal(decoded(mxhw, {name: ggml_floats(values)}, name), values)


def test_other_block_types_are_left_out_by_name(mxhw, tmp_path):
    others = {"q.weight": Q8_0, "new.weight": (99, (2, 64), bytes(range(64)))}
    (tmp_path / "m.gguf").write_bytes(gguf_bytes(others | {UP: ggml_tensor(Blocks((1, 32)))}))
    report = mxhw.json("encode", "m.gguf", "-o", "p.safetensors")
    assert [tensor["reason"] for tensor in report["left_out"]] == ["of type GGUF type 99", "of type Q8_0"]
    assert "no answer for the whole model" in report["input_note"]
    stored = stored_tensors(tmp_path / "p.safetensors")
    assert all(stored[name][2] == tensor[2] for name, tensor in others.items())
    assert "Left out, of type Q8_0: 'q.weight'" in mxhw("decode", "m.gguf", "-o", "d.safetensors").stderr
    assert list(stored_tensors(tmp_path / "d.safetensors")) == [UP]

    (tmp_path / "m.gguf").write_bytes(gguf_bytes(others))
    assert "Q8_0" in mxhw.error("analyze", "m.gguf")
    assert "Q8_0" in mxhw.error("decode", "m.gguf", "-o", "d.safetensors")


def test_shards(mxhw, tmp_path):
    blocks = Blocks((2, 64), nvfp4=True)
    shards = [{}, {UP: ggml_tensor(blocks)}, {"blk.0.ffn_up.scale": ggml_floats(np.float32([2]))}]
    paths = [tmp_path / f"m-0000{number}-of-00003.gguf" for number in (1, 2, 3)]
    for number, (path, tensors) in enumerate(zip(paths, shards, strict=True)):
        keys = {"split.no": struct.pack("<IH", 2, number), "split.count": struct.pack("<IH", 2, 3)}
        path.write_bytes(gguf_bytes(tensors, keys | {"split.tensors.count": gguf_u32(2)}))
    for source in (*paths, "."):
        mxhw("decode", source, "-o", "d.npy")
        assert np.array_equal(np.load(tmp_path / "d.npy"), 2 * blocks.values)
    paths[1].rename(tmp_path / "other.gguf")
    assert "m-00002-of-00003.gguf: this shard is missing" in mxhw.error("analyze", paths[0])
    assert "is one of 3 shards" in mxhw.error("analyze", "other.gguf")
    assert "holds 2 GGUF models" in mxhw.error("analyze", ".")


ONE = {"w": ggml_floats(gaussian(1, 32))}
GOOD = gguf_bytes(ONE)
TWO = gguf_bytes(ONE | {"v": ONE["w"]})


def counted(tensors, keys):
    return b"GGUF" + struct.pack("<IQQ", 3, tensors, keys)


BAD = {
    "does not start as a GGUF file": b"1 2 3\n",
    "version 1": gguf_bytes(ONE, version=1),
    "big-endian": gguf_bytes(ONE, version=3 << 24),
    "but its header ends": GOOD[:40],
    "but tensor 'w' ends": GOOD[:-1],
    "tensors are over the limit": counted(2**60, 0),
    "keys are over the limit": counted(0, 2**60),
    "a key of 1152921504606846976 bytes": counted(0, 1) + struct.pack("<Q", 2**60),
    "goes over the limit": gguf_bytes(ONE, {"k": struct.pack("<IIQ", 9, 10, 2**61)}),
    "an array holds arrays": gguf_bytes(ONE, {"k": struct.pack("<IIQ", 9, 9, 1)}),
    "unknown type 13": gguf_bytes(ONE, {"k": struct.pack("<I", 13)}),
    "the key 'k' twice": counted(0, 2) + 2 * (gguf_text("k") + gguf_u32(1)),
    "general.alignment is 0": gguf_bytes(ONE, {"general.alignment": gguf_u32(0)}),
    "has rank 5": gguf_bytes({"w": (0, (1,) * 5, bytes(4))}),
    "limit of 2^40": gguf_bytes({"w": (0, (2**32, 2**32), b"")}),
    "not whole MXFP4 blocks": gguf_bytes({"w": (39, (2, 16), bytes(17))}),
    "off the alignment": TWO.replace(struct.pack("<IQ", 0, 128), struct.pack("<IQ", 0, 4)),
    "overlaps": TWO.replace(struct.pack("<IQ", 0, 128), struct.pack("<IQ", 0, 32)),
    "has it twice": TWO.replace(gguf_text("v"), gguf_text("w")),
    "not one float": gguf_bytes({"a.weight": (40, (1, 64), bytes(36)), "a.scale": ggml_floats(gaussian(2))}),
}
SMALL = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))}


@pytest.mark.parametrize("cause", BAD)
def test_bad_file(mxhw, tmp_path, cause):
    (tmp_path / "m.gguf").write_bytes(BAD[cause])
    message = mxhw.error("analyze", "m.gguf", **SMALL)
    assert "m.gguf" in message and cause in message


def test_endless_empty_strings_meet_the_limit(mxhw, tmp_path):
    (tmp_path / "m.gguf").write_bytes(counted(0, 1) + gguf_text("k") + struct.pack("<IIQ", 9, 8, 2**40))
    os.truncate(tmp_path / "m.gguf", 2**33)
    assert "over the limit" in mxhw.error("analyze", "m.gguf", **SMALL)


@pytest.mark.integration
def test_values_larger_than_the_address_space(mxhw, tmp_path):
    (tmp_path / "m.gguf").write_bytes(gguf_bytes({UP: (39, (2**13, 2**13), b"")}))
    os.truncate(tmp_path / "m.gguf", 2**26)
    limit = 2**28
    result = mxhw(
        "analyze", "m.gguf", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    )
    assert "2,097,152" in result.stdout


@pytest.mark.integration
def test_stored_weights_run_through_the_hardware(mxhw, tmp_path):
    (tmp_path / "m.gguf").write_bytes(gguf_bytes({UP: ggml_tensor(Blocks((4, 64), nvfp4=True))}))
    report = mxhw("sim", "dequant", "--format", "nvfp4", "--weights", "m.gguf").stdout
    assert "The RTL equals the model on 16 weight blocks" in report
