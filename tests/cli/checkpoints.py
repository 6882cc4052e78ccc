"""Writes checkpoints byte by byte, as other tools lay them out, and works out their values with NumPy."""

import json
import struct
from typing import NamedTuple

import numpy as np
from data_files import E2M1, bit_string, safetensors_bytes, split_safetensors

DTYPES = {"float32": "F32", "float16": "F16", "uint8": "U8", "int8": "I8", "uint32": "U32", "int32": "I32"}


class Typed(NamedTuple):
    """A tensor of a type that NumPy lacks."""

    dtype: str
    data: np.ndarray
    shape: tuple = ()


def write_safetensors(path, tensors, metadata=None):
    header, data = {"__metadata__": metadata} if metadata else {}, b""
    for name, tensor in tensors.items():
        if not isinstance(tensor, Typed):
            tensor = Typed(DTYPES[tensor.dtype.name], tensor)
        ends = [len(data), len(data) + tensor.data.nbytes]
        header[name] = {
            "dtype": tensor.dtype,
            "shape": tensor.shape or tensor.data.shape,
            "data_offsets": ends,
        }
        data += tensor.data.tobytes()
    path.write_bytes(safetensors_bytes(header, data))


def write_model(folder, tensors, config=None, metadata=None):
    write_safetensors(folder / "model.safetensors", tensors, metadata)
    if config:
        (folder / "config.json").write_text(json.dumps(config))


def stored_tensors(path):
    """The type, shape and bytes of each."""
    header, data = split_safetensors(path.read_bytes())
    header.pop("__metadata__", None)
    return {name: (t["dtype"], t["shape"], data[slice(*t["data_offsets"])]) for name, t in header.items()}


def floats_in(path, name):
    dtype, shape, data = stored_tensors(path)[name]
    if dtype == "BF16":
        return (np.frombuffer(data, np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(shape)
    return np.frombuffer(data, np.float32).reshape(shape)


def minifloats(exponent_bits, mantissa_bits, bias):
    """The value of every code, taking none as special."""
    exponent, fraction = np.divmod(np.arange(2 ** (exponent_bits + mantissa_bits)), 2**mantissa_bits)
    size = ((exponent > 0) + fraction / 2**mantissa_bits) * np.exp2(np.maximum(exponent, 1) - bias)
    return np.concatenate([size, -size])


E4M3 = minifloats(4, 3, 7)
VALUES = {
    "e2m1": E2M1,
    "e2m3": minifloats(2, 3, 1),
    "e3m2": minifloats(3, 2, 3),
    "e4m3": E4M3,
    "e5m2": minifloats(5, 2, 15),
    "e4m3fnuz": minifloats(4, 3, 8),
}


def finite_codes(element, shape):
    rng = np.random.default_rng(7)
    half = len(VALUES[element]) // 2
    return (rng.integers(half == 128, min(half, 124), shape) + half * rng.integers(0, 2, shape)).astype(
        np.uint8
    )


class Blocks:
    """Random elements in blocks along the last axis, under E8M0 scales or NVFP4's."""

    def __init__(self, shape, element="e2m1", nvfp4=False):
        size = 16 if nvfp4 else 32
        low, high = (1, 127) if nvfp4 else (110, 122)
        self.codes = finite_codes(element, shape)
        self.scales = np.random.default_rng(8).integers(low, high, (*shape[:-1], shape[-1] // size), np.uint8)
        scales = E4M3[self.scales] if nvfp4 else np.exp2(self.scales - 127.0)
        self.values = VALUES[element][self.codes] * scales.repeat(size, -1)
        self.packed = bit_string(self.codes, len(VALUES[element]).bit_length() - 1).reshape(*shape[:-1], -1)


def swizzled(scales):
    *stack, rows, columns = scales.shape
    padded = np.pad(scales.reshape(-1, rows, columns), [(0, 0), (0, -rows % 128), (0, -columns % 4)])
    count, rows, columns = padded.shape
    tiles = padded.reshape(count, rows // 128, 4, 32, columns // 4, 4).transpose(0, 1, 4, 3, 2, 5)
    return tiles.reshape(*stack, rows // 4, 4 * columns)


def gguf_text(text):
    return struct.pack("<Q", len(text)) + text.encode()


def gguf_u32(value):
    return struct.pack("<II", 4, value)


def gguf_bytes(tensors, keys=None, alignment=32, version=3):
    """Each tensor is a type's number, a shape in NumPy's order and bytes. Each key has its type and value."""
    keys = (keys or {}) | ({} if alignment == 32 else {"general.alignment": gguf_u32(alignment)})
    header = b"GGUF" + struct.pack("<IQQ", version, len(tensors), len(keys))
    header += b"".join(gguf_text(key) + value for key, value in keys.items())
    data = b""
    for name, (kind, shape, contents) in tensors.items():
        data += bytes(-len(data) % alignment)
        header += gguf_text(name) + struct.pack(
            f"<I{len(shape)}QIQ", len(shape), *shape[::-1], kind, len(data)
        )
        data += bytes(contents)
    return header + bytes(-len(header) % alignment) + data


def ggml_tensor(blocks):
    nvfp4 = blocks.codes.size == 16 * blocks.scales.size
    halves = blocks.codes.reshape(-1, 2, 8 if nvfp4 else 16)
    scales = blocks.scales.reshape(-1, 4 if nvfp4 else 1)
    nibbles = (halves[:, 0] | halves[:, 1] << 4).reshape(len(scales), -1)
    return 40 if nvfp4 else 39, blocks.codes.shape, np.hstack([scales, nibbles]).tobytes()


def ggml_floats(values):
    return {"float32": 0, "float16": 1, "float64": 28}[values.dtype.name], values.shape, values.tobytes()
