"""An MXFP4 or NVFP4 checkpoint that others have tuned. The program reads its layout, whichever that is."""

import copy
import os
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from safetensors import safe_open

from .._config import Config, encoding_fields, flag, options_text
from .._library import Error
from .._models._revision import cannot_load
from .._packed import PackedFile
from .._tensors import decode
from ..torch._stored import StoredMatrix, fingerprint

# What the loaders of these checkpoints do to a layer's inputs, and eval does not.
_OWN_TRANSFORMS = ("transform_config", "hadamard_group_size")
_OWN_TENSORS = ("pre_quant_scale", "hadamard_matrix")


def _run_program(*words: object) -> None:
    command = [os.environ.get("MXHW_PROGRAM", "mxhw"), *map(str, words)]
    try:
        done = subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False
        )
    except FileNotFoundError:
        raise Error("a quantised checkpoint needs the program mxhw, which is not on the PATH") from None
    if done.returncode != 0:
        raise Error(
            done.stderr.strip().rpartition("\n")[2].removeprefix("mxhw: ") or f"mxhw {words[0]} failed"
        )


def _folder_of(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name).absolute()
    try:
        return Path(snapshot_download(name, allow_patterns=["*.json", "*.safetensors"]))
    except Exception as error:  # those of the hub and its HTTP library have no common base
        raise cannot_load(name, error) from None


class CheckpointBits:
    """Finds the stored bits of each matrix by the values that they decode to."""

    def __init__(self, packed: PackedFile, decoded: Path, takes_g: bool) -> None:
        self._by_first_row: dict[str, list[tuple[str, str, StoredMatrix]]] = defaultdict(list)
        self._unused = dict.fromkeys(packed.entries)
        self.has_input_scales = False
        floats = safe_open(decoded, "pt")
        names = set(floats.keys())
        for name, entry in packed.entries.items():
            values = floats.get_tensor(name).movedim(entry["axis"], -1)
            g = self._input_scale(floats, names, name.removesuffix(".weight")) if takes_g else None
            self.has_input_scales |= g is not None
            for rows, bits in zip(values.reshape(-1, *values.shape[-2:]), packed.matrices(name), strict=True):
                stored = StoredMatrix(bits, None if g is None else {"global_scale": g})
                self._by_first_row[fingerprint(rows[0])].append((name, fingerprint(rows), stored))

    @staticmethod
    def _input_scale(floats: Any, names: set[str], layer: str) -> float | None:
        for part, power in (("input_global_scale", -1), ("input_scale", 1)):
            if f"{layer}.{part}" in names and (stored := floats.get_tensor(f"{layer}.{part}")).numel() == 1:
                return float(stored.float() ** power)
        return None

    def find(self, parameter: str, weights: torch.Tensor) -> list[StoredMatrix]:
        parts: list[StoredMatrix] = []
        while len(weights):  # a loader may have joined several
            for name, whole, stored in self._by_first_row.get(fingerprint(weights[0]), ()):
                if fingerprint(weights[: stored.weights.shape[0]]) == whole:
                    self._unused.pop(name, None)
                    parts.append(stored)
                    weights = weights[stored.weights.shape[0] :]
                    break
            else:
                if parts:
                    raise Error(
                        f"only some rows of {parameter} are the checkpoint's quantised ones; exclude it"
                    )
                break
        return parts

    def unused(self) -> list[str]:
        return list(self._unused)


class Checkpoint:
    """`decoded` is a float model with its values, and `options` are those of its weights."""

    def __init__(self, name: str, config: Any, scratch: Path) -> None:
        self._folder, self._scratch = _folder_of(name), scratch
        self._packed: dict[str, PackedFile] = {}
        self.decoded = scratch / "decoded"
        self.decoded.mkdir()
        _run_program("decode", self._folder, "-o", self.decoded / "model.safetensors")
        floats = safe_open(self.decoded / "model.safetensors", "pt")
        own = [key for key in _OWN_TRANSFORMS if dict(config.quantization_config).get(key)]
        own += [each for each in floats.keys() if each.endswith(_OWN_TENSORS)]  # noqa: SIM118
        if own:
            raise Error(f"{name} transforms its inputs in its own way ({own[0]}), which eval does not model")
        plain = copy.deepcopy(config)
        del plain.quantization_config
        plain.dtype = torch.float32
        plain.save_pretrained(self.decoded)

        # With no format named, encode keeps that of the tensors which have blocks, and takes no other.
        stored = self._repacked([])
        if not _has_blocks(stored, floats):
            raise Error(f"{name} is quantised, but not in MX or NVFP4 blocks; give its float model")
        self.options = options_text(stored.config, ("block_size",))

    def _repacked(self, options: list[str]) -> PackedFile:
        key = " ".join(options)
        if key not in self._packed:
            path = self._scratch / f"{len(self._packed)}.safetensors"
            _run_program("encode", self._folder, *options, "-o", path)
            self._packed[key] = PackedFile(path)
        return self._packed[key]

    def bits(self, config: Config, *, takes_g: bool) -> CheckpointBits:
        """Under a narrower scale they are repacked, which changes no value."""
        stored = self._repacked([])
        changed = [
            name for name in encoding_fields(config) if getattr(config, name) != getattr(stored.config, name)
        ]
        packed = self._repacked([f"{flag(name)}={getattr(config, name)}" for name in changed])
        return CheckpointBits(
            packed,
            self.decoded / "model.safetensors",
            takes_g and config.operand_b().format == "nvfp4" == config.format,
        )


def _has_blocks(packed: PackedFile, floats: Any) -> bool:
    """Whether the packed file holds the checkpoint's own values, and not a rounding of them."""
    name, entry = next(iter(packed.entries.items()))
    bits = torch.from_numpy(decode(packed.matrices(name)[0]))
    values = floats.get_tensor(name).movedim(entry["axis"], -1).reshape(-1, *bits.shape)[0]
    return bool(torch.allclose(values.float(), bits, rtol=1e-5, atol=0))
