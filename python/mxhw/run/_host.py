"""Runs a compiled model in torch, and hands each planned product to the engine."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .._compiled._folder import CompiledFolder, Json
from .._library import Error
from ..torch._attention import attention, mixture_by, scores_by
from ..torch._emulation import ATTENTION_PRODUCTS
from ..torch._products import Multiply
from ..torch._tracer import Attend, Tracer
from ..torch._weights import Matrix, dotted, part_name
from ._steps import Steps

_CACHE_NAMES = ("cache", "past_key_values", "cache_params", "state")


class Host(Tracer):
    def __init__(self, model: Any, folder: CompiledFolder, steps: Steps) -> None:
        super().__init__(model)
        self._steps = steps
        self._past = self._tokens = 0  # before this pass, and in it
        self._cache: dict[str, Any] = {}  # the model's own, which gives it the positions and any state
        self._layers: dict[str, str] = {}  # by parameter
        self._places: dict[str, list[tuple[Json, int]]] = defaultdict(list)  # of each use of a product
        self._uses: Counter[str] = Counter()  # in this pass
        self._last: tuple[Json, Tensor, list[Tensor]] | None = None  # a step, its input and its results
        for step in folder.steps:
            for index, product in enumerate(step["products"]):
                self._layers[product["parameter"]] = product["layer"]
                self._places[product["name"]].append((step, index))

    def logits_after(self, tokens: list[int]) -> Tensor:
        """Takes the next tokens, and predicts the one after them."""
        self._uses.clear()
        self._tokens = len(tokens)
        with torch.no_grad():
            output = self._model(input_ids=torch.tensor([tokens]), use_cache=True, **self._cache)
        self._cache = {name: kept for name, kept in output.items() if name in _CACHE_NAMES}
        self._past += len(tokens)
        return output.logits[0, -1]

    def _takes(self, matrix: Matrix) -> bool:
        return matrix.names[0] in self._layers

    def _multiplier(self, matrix: Matrix) -> Multiply | None:
        return partial(self._multiply, matrix) if self._takes(matrix) else None

    def _multiply(self, matrix: Matrix, _place: Hashable, weights: Tensor, inputs: Tensor, *_: Any) -> Tensor:
        step, index = self._places[part_name(self._layers[matrix.names[0]], matrix.part(weights))][0]
        if self._last is None or self._last[0] is not step or not self._last[1].equal(inputs):
            sizes = [product["rows"] for product in step["products"]]
            pieces = [
                self._steps.run(step, each.numpy(), sizes)
                for each in inputs.split(step["most_tokens"], 1)
                if each.numel()
            ]
            empty = [np.empty((0, size), np.float32) for size in sizes]
            results = [torch.from_numpy(np.concatenate(each)) for each in zip(empty, *pieces, strict=True)]
            self._last = step, inputs.clone(), results
        return self._last[2][index][None].clone()

    def _through_cache(self, name: str, cache: Tensor, inputs: Tensor, size: int) -> Tensor:
        step, _ = self._places[name][self._uses[name]]
        self._uses[name] += 1
        # For one token, transformers may pass the heads that share a cache as so many queries.
        rows = inputs.reshape(step["heads"], self._tokens, -1)
        new = cache[0, :: cache.shape[1] // step["cache_heads"], -self._tokens :]
        results = self._steps.run(step, rows.numpy(), [size] * step["heads"], self._past, new.numpy())
        return torch.from_numpy(np.stack(results)).reshape(*inputs.shape[:-1], size)

    # Under a sliding window the model keeps fewer tokens than the engine's cache does.

    def _scores(self, name: str, key: Tensor, query: Tensor, _seen: Tensor | None) -> Tensor:
        return self._through_cache(name, key, query, self._past + self._tokens)[..., -key.shape[2] :]

    def _mixture(self, name: str, value: Tensor, shares: Tensor, _seen: Tensor | None) -> Tensor:
        hidden = self._past + self._tokens - shares.shape[3]
        return self._through_cache(name, value, functional.pad(shares, (hidden, 0)), value.shape[3])

    def _attender(self, module: str) -> Attend | None:
        scores, mixture = (dotted(module, product) for product in ATTENTION_PRODUCTS)
        if scores not in self._places and mixture not in self._places:
            return None
        return partial(
            attention,
            partial(self._scores, scores) if scores in self._places else partial(scores_by, None),
            partial(self._mixture, mixture) if mixture in self._places else partial(mixture_by, None),
        )

    def _cannot_take(self, layer: str, function: str) -> None:
        raise Error(f"{layer} now goes into {function}, which was not planned; compile the model again")

    def _cannot_attend(self, module: str) -> None:
        if self._attender(module):
            self._cannot_take(module, "attention of its own")
