"""Matrices in the packed file of docs/reference/packed-file.md."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ._config import FLOAT_SCALED, Config, fields_with, flag
from ._library import Error
from ._tensors import Tensor, packed_codes, unpacked_codes

_VERSION = 3


def packed_bytes(
    name: str, matrix: Tensor, axis: int, others: Mapping[str, NDArray[Any]], notes: Mapping[str, str]
) -> bytes:
    """A file of one matrix. With axis 0, its source was the transpose."""
    config = matrix.config
    is_whole_bytes = config.block_size * config.element_bits % 8 == 0
    elements = (
        matrix.packed if is_whole_bytes else packed_codes(matrix.elements().ravel(), config.element_bits)
    )
    tensors = {
        f"{name}.mx_elements": elements.ravel(),
        f"{name}.mx_scales": packed_codes(matrix.scales.ravel(), config.scale_bits),
    }
    if config.format in FLOAT_SCALED:
        tensors[f"{name}.mx_global_scale"] = np.array([matrix.global_scale], np.float32)
    options = {
        flag(field)[2:]: str(getattr(config, field)).lower() for field in fields_with("storage", "encoder")
    }
    entry = {"shape": matrix.shape if axis == 1 else matrix.shape[::-1], "axis": axis, "base": matrix.base}
    metadata = {
        "mxhw.format_version": str(_VERSION),
        "mxhw.config": json.dumps(options),
        "mxhw.tensors": json.dumps({name: entry}),
    }
    return bytes(save(tensors | dict(others), metadata | dict(notes)))


class PackedFile:
    def __init__(self, path: Path) -> None:
        try:
            self._file = safe_open(path, "np")
            self.metadata: dict[str, str] = self._file.metadata() or {}
            if int(self.metadata["mxhw.format_version"]) > _VERSION:
                raise Error("it is of a newer version; upgrade mxhw")
            options = json.loads(self.metadata["mxhw.config"])
            self.config = Config.parse(" ".join(f"--{name}={value}" for name, value in options.items()))
            self.entries: dict[str, Any] = json.loads(self.metadata["mxhw.tensors"])
        except (SafetensorError, KeyError, ValueError) as error:
            raise Error(f"{path} is no whole packed file: {error}") from None
        self._path = path

    def array(self, name: str) -> NDArray[Any]:
        try:
            return np.asarray(self._file.get_tensor(name))
        except SafetensorError as error:
            raise Error(f"{self._path}: {error}") from None

    def matrices(self, name: str) -> list[Tensor]:
        """One for each index of the axes before the last two, with the blocked axis last."""
        config, entry = self.config, self.entries[name]
        *leading, rows = (size for axis, size in enumerate(entry["shape"]) if axis != entry["axis"])
        depth, count = entry["shape"][entry["axis"]], int(np.prod(leading))
        blocks = (count, rows, -(-depth // config.block_size))
        scales = unpacked_codes(self.array(f"{name}.mx_scales"), config.scale_bits, int(np.prod(blocks)))
        packed = self.array(f"{name}.mx_elements")
        if config.block_size * config.element_bits % 8:
            codes = unpacked_codes(packed, config.element_bits, scales.size * config.block_size)
            packed = packed_codes(codes.reshape(-1, config.block_size), config.element_bits)
        g = self.array(f"{name}.mx_global_scale") if config.format in FLOAT_SCALED else np.ones(1, np.float32)
        g = np.broadcast_to(1 / g if entry.get("global_scale_divides") else g, count)
        parts = zip(packed.reshape(*blocks, config.block_bytes), scales.reshape(blocks), g, strict=True)
        return [
            Tensor(config, (rows, depth), *part[:2], entry["base"], global_scale=float(part[2]))
            for part in parts
        ]
