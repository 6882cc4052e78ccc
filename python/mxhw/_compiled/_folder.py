"""The compiled folder of docs/reference/compile.md."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._config import Config
from .._library import Error

if TYPE_CHECKING:
    from torch import Tensor

_VERSION = 1
_INDEX = "compiled.json"
_IMAGE = "image.bin"

Json = dict[str, Any]


def is_compiled(name: str) -> bool:
    return (Path(name) / _INDEX).is_file()


class CompiledFolder:
    def __init__(self, path: Path) -> None:
        if not is_compiled(str(path)):
            raise Error(f"{path} has no {_INDEX}; `mxhw compile -o` writes such a folder")
        try:
            index = json.loads((path / _INDEX).read_bytes())
            if index["version"] > _VERSION:
                raise Error(f"{path} is a compiled folder of version {index['version']}; upgrade mxhw")
            self.options: str = index["options"]
            self.engine = Config.parse(self.options)
            self.arithmetic: str = index["arithmetic"]
            self.source: tuple[str, str | None] = index["model"], index["revision"] or None
            self.calibration: Json = index["calibration"]
            self.capacity: int = index["capacity"]
            self.most_tokens: int = index["most_tokens"]
            self.latency: int = index["latency"]
            self.memory_bytes: int = index["memory_bytes"]
            self.steps: list[Json] = index["steps"]
            self._tensors: list[Json] = index["tensors"]
            size = index["image_bytes"]
        except Error:
            raise
        except (ValueError, KeyError, TypeError):
            raise Error(f"{path / _INDEX} is damaged, or is not from `mxhw compile`") from None
        if (path / _IMAGE).stat().st_size != size:
            raise Error(
                f"{path / _IMAGE} is not of {size:,} bytes, so it is damaged; compile the model again"
            )
        self.path = path
        self.image: NDArray[np.uint8] = np.memmap(path / _IMAGE, np.uint8, "c")

    def _host_tensors(self) -> dict[str, "Tensor"]:
        import torch

        tensors = {}
        for entry in self._tensors:
            kind = getattr(torch, entry["type"])
            stored = self.image[entry["address"] :][: math.prod(entry["shape"]) * kind.itemsize]
            tensors[entry["name"]] = torch.from_numpy(stored).view(kind).view(entry["shape"])
        return tensors

    def load_model(self) -> Any:
        """It lacks the engine's matrices, so it needs a tracer that does their products."""
        from .._models._hollow import hollow_model, tensors_of
        from .._models._loading import load_config

        stored = self._host_tensors()
        model = hollow_model(load_config(str(self.path / "model")), stored)
        known = {*stored, *(product["parameter"] for step in self.steps for product in step["products"])}
        firsts = {holder[key]: name for name, holder, key in reversed(list(tensors_of(model)))}
        if lacking := [name for name in firsts.values() if name not in known]:
            raise Error(
                f"{self.path} lacks {lacking[0]}, which this transformers needs; compile the model again"
            )
        return model

    def load_tokenizer(self) -> Any:
        from .._models._loading import load_tokenizer

        return load_tokenizer(str(self.path / "model"))

    def is_from(self, model: Any) -> bool:
        """As far as the host's tensors show."""
        stored = self._host_tensors()
        pairs = [(stored[name], each) for name, each in model.named_parameters() if name in stored]
        return bool(pairs) and all(own.float().equal(other.float()) for own, other in pairs)
