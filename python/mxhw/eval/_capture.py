"""Records the operands that a model's layers meet, for capture_activations.py."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from .._library import Error
from .._text import Text, special_tokens, windows
from ..torch._products import Multiply, float_product
from ..torch._tracer import Attend, Tracer
from ..torch._weights import Matrix, dotted


class _Recorder(Tracer):
    def __init__(self, model: Any, attention: bool) -> None:
        super().__init__(model)
        self.rows: dict[str, list[Tensor]] = defaultdict(list)
        self.missed: set[str] = set()
        self._attention = attention

    def _keep(self, name: str, values: Tensor) -> None:
        # Attention's rows are shorter in a short last pass. Zeros change no block's scale.
        missing = self.rows[name][0].shape[-1] - values.shape[-1] if self.rows[name] else 0
        self.rows[name].append(functional.pad(values, (0, missing)).contiguous())

    def _multiply(
        self,
        name: str,
        _place: Hashable,
        weights: Tensor,
        inputs: Tensor,
        taps: Tensor | None,
        bias: Tensor | None,
    ) -> Tensor:
        self._keep(name, inputs.flatten(0, 1))
        return float_product(weights, inputs, taps, bias)

    def _attend(
        self, module: str, query: Tensor, key: Tensor, value: Tensor, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        # With the identity for V, the result is the softmax's output, under whatever mask applies.
        identity = torch.eye(value.shape[-2], dtype=value.dtype).expand(*value.shape[:-1], -1)
        result, softmax = (
            functional.scaled_dot_product_attention(query, key, each, *args, **kwargs)
            for each in (value, identity)
        )
        for operand, values in (("qk.query", query), ("qk.key", key), ("pv.softmax", softmax)):
            self._keep(dotted(module, operand), values[0].transpose(0, 1))
        self._keep(dotted(module, "pv.value"), value.mT.flatten(1, 2))
        return result, softmax

    def _takes(self, matrix: Matrix) -> bool:
        return not matrix.has_one_channel

    def _multiplier(self, matrix: Matrix) -> Multiply | None:
        return partial(self._multiply, matrix.layer) if self._takes(matrix) else None

    def _attender(self, module: str) -> Attend | None:
        return partial(self._attend, module) if self._attention else None

    def _cannot_take(self, layer: str, _function: str) -> None:
        self.missed.add(layer)

    def _cannot_attend(self, module: str) -> None:
        if self._attention:
            raise Error(
                f"--attention needs torch's scaled_dot_product_attention, which {module} does not use"
            )


def record(arguments: argparse.Namespace, text: Text) -> tuple[dict[str, Tensor], int]:
    """The operands by name, and the number of tokens that gave them."""
    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    tokens = text.tokens(tokenizer, arguments.tokens)
    model = AutoModel.from_pretrained(
        arguments.model, dtype=arguments.dtype, experts_implementation="eager"
    ).eval()
    limit = getattr(model.config, "max_position_embeddings", arguments.context)
    context = min(arguments.context, tokenizer.model_max_length, limit)
    run = model.get_encoder() if model.config.is_encoder_decoder else model
    left = arguments.tokens
    with torch.inference_mode(), _Recorder(model, arguments.attention) as recorder:
        for window in windows(tokens, context, *special_tokens(tokenizer, tokens)):
            if left > 0:
                run(input_ids=torch.tensor([window[:left]]))
                left -= len(window[:left])
    if arguments.attention and not any(name.endswith("pv.softmax") for name in recorder.rows):
        raise Error("--attention needs a model that uses torch's scaled_dot_product_attention")
    if recorder.missed:
        print(
            f"Not recorded, as mxhw does not know their products: {', '.join(sorted(recorder.missed))}",
            file=sys.stderr,
        )
    return {name: torch.cat(recorder.rows.pop(name)) for name in list(recorder.rows)}, arguments.tokens - left
