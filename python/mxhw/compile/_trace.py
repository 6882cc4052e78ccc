"""Finds a model's products, and the host's share of the work, by running it with no weights."""

import argparse
import dataclasses
import math
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from .._library import Error
from .._models._hollow import hollow_model, predict_only_the_next_token
from .._models._loading import load_config, position_limit, read_config
from .._models._revision import revision_of
from ..torch._attention import attention
from ..torch._bases import family_of
from ..torch._emulation import ATTENTION_PRODUCTS, select
from ..torch._operations import is_product
from ..torch._products import Multiply
from ..torch._selection import Selection, matches
from ..torch._tracer import Attend, Tracer
from ..torch._weights import Matrix, dotted, head_name, matrices, memory_of, part_name
from ..tune._folder import TunedFolder, is_tuned

_SEVERAL = 8  # tokens; a pass of one and a pass of these tell what grows with the tokens
_LOOKUPS = ("embedding", "__getitem__", "index_select", "gather")  # these read only what they give
_IN_PLACE = re.compile(r"[^_].*_|__setitem__|__i(add|sub|mul|truediv|pow|and|or)__")

Json = dict[str, Any]


@dataclasses.dataclass
class _Call:
    """One product. `layer` is the name that patterns match."""

    kind: str
    layer: str
    on_engine: bool
    depth: int
    tokens: int
    rows: int = 0
    matrix: Matrix | None = None
    part: int | None = None
    heads: int = 1
    cache_heads: int = 1
    shares_input: bool = False  # with the call before

    @property
    def kin(self) -> str:
        """The same for all the experts of one layer."""
        return family_of(self.layer) if self.part is None and "expert" in self.layer else self.layer


def _distinct_heads(cache: Tensor) -> int:
    """Torch is handed a copy of each head of the cache for every query that shares it."""
    heads = cache.shape[1]
    return next(
        count
        for count in range(1, heads + 1)
        if heads % count == 0
        and cache.equal(cache[:, :: heads // count].repeat_interleave(heads // count, 1))
    )


class _Recorder(Tracer):
    """Every product gives random values, so that routers scatter and only copies are equal."""

    def __init__(self, model: Any, selection: Selection, tokens: int) -> None:
        super().__init__(model)
        self.calls: list[_Call] = []
        self.host_operations = 0
        self._selection = selection
        self._tokens = tokens
        self._head = head_name(model)
        self._last_input: Tensor | None = None
        self._written_out_in: str | None = None
        with torch.no_grad(), self:
            model(input_ids=torch.zeros(1, tokens, dtype=torch.long), use_cache=False)

    def _takes(self, matrix: Matrix) -> bool:
        return self._selection.name_for_engine(matrix, self._head) is not None

    def _multiplier(self, matrix: Matrix) -> Multiply:
        return partial(self._multiply, matrix)

    def _multiply(
        self,
        matrix: Matrix,
        _place: Hashable,
        weights: Tensor,
        inputs: Tensor,
        taps: Tensor | None,
        _bias: Any,
    ) -> Tensor:
        taken = self._selection.name_for_engine(matrix, self._head)
        if taken and (taps is not None or len(weights) > 1):
            raise Error(f"{matrix.layer} is a convolution, which the engine cannot take; exclude it")
        tokens, span = (inputs.shape[1], 1) if taps is None else taps.shape
        groups, rows, depth = len(weights), weights.shape[1] // span, weights.shape[2] * span
        is_head, last = self._head in matrix.names, self._last_input
        call = _Call(
            "head" if is_head else "linear",
            taken or (self._head if is_head else matrix.names[0]),
            taken is not None,
            depth,
            tokens,
            groups * rows,
            matrix,
            matrix.part(weights),
            shares_input=last is not None and last.is_set_to(inputs),
        )
        self.calls += [call] if tokens else []
        self._last_input = inputs
        return torch.randn(groups, tokens, rows)

    def _cannot_take(self, layer: str, function: str) -> None:
        raise Error(f"{layer} goes into {function} in a form that the engine cannot take; exclude it")

    def _note_attention(self, module: str, kind: str, cache: Tensor, cache_heads: int) -> None:
        name = dotted(module, "qk" if kind == "scores" else "pv")
        _, heads, tokens, depth = cache.shape
        takes = self._selection.takes_product(name)
        self.calls.append(_Call(kind, name, takes, depth, tokens, heads=heads, cache_heads=cache_heads))

    def _attend(self, module: str, kind: str, cache: Tensor, tokens: Tensor, _seen: Any) -> Tensor:
        if len(cache) != 1 or cache.shape[2] != self._tokens:
            raise Error(f"{module} attends to something other than the tokens so far, which mxhw cannot plan")
        self._note_attention(module, kind, cache, _distinct_heads(cache))
        return torch.randn(*tokens.shape[:-1], cache.shape[-2 if kind == "scores" else -1])

    def _attender(self, module: str) -> Attend:
        scores, mixture = (partial(self._attend, module, kind) for kind in ("scores", "mixture"))
        return partial(attention, scores, mixture)

    def _cannot_attend(self, module: str) -> None:
        if any(self._selection.takes_product(dotted(module, product)) for product in ATTENTION_PRODUCTS):
            raise Error(
                f"{module} does attention in its own way, which the engine cannot take; "
                "keep that on the host with --exclude qk --exclude pv"
            )
        self._written_out_in = module

    def _left_to_torch(self, function: str, operands: Sequence[Tensor], results: Sequence[Tensor]) -> None:
        if not results:
            return
        if self._written_out_in is not None:
            mixture = results[0].reshape(1, -1, *results[0].shape[-2:])
            for kind in ("scores", "mixture"):
                self._note_attention(self._written_out_in, kind, mixture, mixture.shape[1])
            self._written_out_in = None
        elif is_product(function) and len(operands) > 1:
            self.host_operations += 2 * results[0].numel() * math.prod(operands[0].shape[-1:])
        elif not all(any(memory_of(each) is memory_of(source) for source in operands) for each in results):
            self.host_operations += max(
                each.numel() for each in (*results, *(() if function in _LOOKUPS else operands))
            )
        elif _IN_PLACE.fullmatch(function):
            self.host_operations += max(each.numel() for each in operands[1:] or results)


def _experts_of(call: _Call, model_matrices: list[Matrix]) -> list[_Call]:
    """A call like this one for each of its kin, whether a token reached it or not."""
    assert call.matrix is not None
    if call.part is not None:
        count = math.prod(call.matrix.shape) // (call.rows * call.depth)
        return [dataclasses.replace(call, kind="experts", part=part) for part in range(count)]
    return [
        dataclasses.replace(call, kind="experts", layer=matrix.names[0], matrix=matrix)
        for matrix in model_matrices
        if family_of(matrix.names[0]) == call.kin
    ]


def _step(call: _Call, rules: list[str], **share: int) -> Json:
    product = {
        "name": part_name(call.layer, call.part),
        "layer": call.layer,
        "parameter": call.matrix.names[0] if call.matrix else "",
        "rows": call.rows,
        "rule": max((number for number, rule in enumerate(rules) if matches([rule], call.layer)), default=-1),
    }
    fields = {name: getattr(call, name) for name in ("kind", "on_engine", "depth", "heads", "cache_heads")}
    return fields | {"products": [product], **share}


def _steps(one: _Recorder, several: _Recorder, model_matrices: list[Matrix], rules: list[str]) -> list[Json]:
    """Each token has `picks`, shared out evenly `among` some steps. With no picks a step takes one token."""
    alone: Counter[str] = Counter()
    together: Counter[str] = Counter()
    for counts, recorder in ((alone, one), (together, several)):
        for call in recorder.calls:
            counts[call.kin] += call.tokens
    uses, routed = Counter(call.kin for call in several.calls), set()
    steps: list[Json] = []
    for before, call in zip([None, *several.calls], several.calls, strict=False):
        if call.kin in routed:
            continue
        picks = (together[call.kin] - alone[call.kin]) // (_SEVERAL - 1)
        experts = _experts_of(call, model_matrices) if call.part is not None or call.kin != call.layer else []
        if len(experts) > picks:
            routed.add(call.kin)
            steps += [
                _step(each, rules, picks=picks, among=len(experts), index=at)
                for at, each in enumerate(experts)
            ]
            continue
        step = _step(call, rules, picks=picks // uses[call.kin], among=1, index=0)
        is_alike = (
            before is not None and before.on_engine and before.kind == call.kind and before.kin not in routed
        )
        if call.shares_input and call.on_engine and is_alike:
            steps[-1]["products"] += step["products"]
        else:
            steps.append(step)
    return steps


def _source(request: Json) -> tuple[argparse.Namespace, Any]:
    """The float model's name and patterns, which a tuning may have settled, and its configuration."""
    name = request["model"]
    source = argparse.Namespace(model=name, revision=None, include=[], exclude=request["exclude"])
    if is_tuned(name):
        plan = TunedFolder.open(Path(name)).plan
        if plan.revision is None and not Path(plan.model).is_dir():
            raise Error(f"{name} was tuned from {plan.model}, which is gone")
        source = argparse.Namespace(**vars(plan) | {"exclude": source.exclude + plan.exclude})
    elif not Path(name).exists():
        source.revision = revision_of(name)
    file = Path(source.model) / "config.json" if Path(source.model).is_dir() else Path(source.model)
    config = read_config(file) if file.is_file() else load_config(source.model, source.revision)
    return source, config


def trace(request: Json) -> Json:
    source, config = _source(request)
    if 0 < position_limit(config) < _SEVERAL:
        raise Error(f"{source.model} takes fewer than {_SEVERAL} tokens, which is too few to trace it")
    torch.manual_seed(1)
    model = hollow_model(config, {})
    predict_only_the_next_token(model)
    rules = request["rules"]
    selection = select(model, "", dict.fromkeys(rules, ""), source.include, source.exclude, attention=True)
    one, several = (_Recorder(model, selection, tokens) for tokens in (1, _SEVERAL))
    found = list(matrices(model).values())
    steps = _steps(one, several, found, rules)
    in_steps = {product["parameter"] for step in steps for product in step["products"]}
    for_each_token = (several.host_operations - one.host_operations) / (_SEVERAL - 1)
    return {
        "limit": position_limit(config),
        "model": str(Path(source.model).resolve()) if Path(source.model).exists() else source.model,
        "revision": source.revision or "",
        "head": head_name(model),
        "steps": steps,
        "idle": [each.layer for each in found if several._takes(each) and each.names[0] not in in_steps],
        "host_operations_for_a_pass": one.host_operations - for_each_token,
        "host_operations_for_a_token": for_each_token,
    }
