"""The bits that a compiled model's engine gives one token at a time, for a whole window at once."""

import dataclasses
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._config import Config
from .._tiling import tiled_layout, untile
from .._tuning import gain_values, nearest_gains
from ..torch._attention import mixture_by
from ..torch._bases import Bases
from ..torch._emulation import Emulation
from ..torch._layer import Layer, Settings
from ..torch._selection import Selection
from ..torch._stored import StoredMatrix
from ..torch._weights import Matrix, part_name
from ._folder import CompiledFolder, Json

_OPERANDS = {"scores": ("key", "query"), "mixture": ("value", "softmax")}


def _calibration(encoding: Json) -> Json:
    return {name: encoding[name] for name in ("base", "global_scale")}


class _Products(Selection):
    """Chooses what the engine does, and finds the weights in the image."""

    def __init__(self, folder: CompiledFolder) -> None:
        super().__init__(Config(), {}, [], [], [])
        self._folder = folder
        self._products = {each["name"]: (step, each) for step in folder.steps for each in step["products"]}
        self._layers = {each["parameter"]: each["layer"] for _, each in self._products.values()}
        self._options = {each["layer"]: each["options"] for _, each in self._products.values()}

    def taken_name(self, matrix: Matrix) -> str | None:
        return self._layers.get(matrix.names[0])

    def takes_product(self, name: str) -> bool:
        return name in self._products

    def config_of(self, name: str) -> Config:
        return Config.parse(self._options[name])

    def find(self, parameter: str, weights: Tensor) -> list[StoredMatrix]:
        layer, engine, image = self._layers[parameter], self._folder.engine, self._folder.image
        part = None if layer in self._products else weights.storage_offset() // weights.numel()
        step, product = self._products[part_name(layer, part)]
        shape, places, own = (product["rows"], step["depth"]), product["places"], product["weights"]
        size = tiled_layout(engine, "weights", shape, own["format"]).bytes
        stored = untile(
            engine, "weights", image[places["weights"] :][:size].tobytes(), shape, own["base"], own["format"]
        )
        offset = np.frombuffer(
            image, "<f4" if engine.in_type == "fp32" else "<u2", shape[1], places["offsets"]
        )
        # The image's gains include the global scale.
        gains = gain_values(image[places["gains"] :][: shape[1]]) * product["tokens"]["global_scale"]
        return [
            StoredMatrix(
                dataclasses.replace(stored, global_scale=own["global_scale"]),
                _calibration(product["tokens"]),
                offset if engine.in_type == "fp32" else (offset.astype(np.uint32) << 16).view(np.float32),
                nearest_gains(gains),
                np.frombuffer(image, "<f4", shape[0], places["bias"]),
                self.config_of(layer),
            )
        ]


class Decoding(Emulation):
    def __init__(self, model: Any, folder: CompiledFolder, threads: int) -> None:
        products, bases = _Products(folder), Bases([], "")
        for step in folder.steps:
            for name, side in zip(_OPERANDS.get(step["kind"], ()), ("weights", "tokens"), strict=False):
                bases.settled[f"{step['products'][0]['name']}.{name}"] = _calibration(
                    step["products"][0][side]
                )
        settings = Settings(bases, weights_only=False, rounds_inputs=True, threads=threads, store=products)
        super().__init__(model, products, settings, attention=bool(bases.settled), warns=False)

    @staticmethod
    def _mixture(layer: Layer | None, value: Tensor, shares: Tensor, seen: Tensor | None) -> Tensor:
        """The cache holds every earlier token, even those that a sliding window hides."""
        del seen
        so_far = torch.ones(shares.shape[-2:], dtype=torch.bool).tril(shares.shape[-1] - shares.shape[-2])
        return mixture_by(layer, value, shares, so_far.expand(shares.shape))
