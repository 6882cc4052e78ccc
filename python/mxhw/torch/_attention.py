"""Attention's two products. Nothing that a mask hides from a query has a say in that query's scales."""

import math
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.weak import WeakIdKeyDictionary

from ._layer import Layer
from ._products import autocast, finished
from ._weights import memory_of

# An added mask hides a key that it puts this far below another: e^-88 is under FP32's normal numbers.
_HIDING_GAP = 88

_ALL = slice(None)

# Takes the keys and the queries, or the values and the softmax, as [batch, heads, tokens, size]; and what
# each query sees, unless that is everything.
Product = Callable[[Tensor, Tensor, Tensor | None], Tensor]


def _index(flags: Tensor) -> slice | Tensor:
    """A slice where it can be, since that copies nothing."""
    numbers = flags.nonzero()[:, 0]
    first, last = int(numbers[0]), int(numbers[-1])
    return slice(first, last + 1) if last - first + 1 == len(numbers) else numbers


def _parts(seen: Tensor, *, joins_queries: bool) -> Iterator[tuple[int, slice, slice, slice | Tensor]]:
    """Cuts a mask of [batch, heads, queries, keys] into parts in which every query sees every key."""
    for entry, masks in enumerate(seen):
        are_alike = bool((masks == masks[:1]).all())
        for head, mask in enumerate(masks[:1] if are_alike else masks):
            is_new = (mask[1:] != mask[:-1]).any(-1) | (not joins_queries)
            starts = [0, *(is_new.nonzero()[:, 0] + 1).tolist()]
            for start, end in zip(starts, [*starts[1:], len(mask)], strict=True):
                if mask[start].any():
                    yield (
                        entry,
                        _ALL if are_alike else slice(head, head + 1),
                        slice(start, end),
                        _index(mask[start]),
                    )


def _whole(layer: Layer | None, names: tuple[str, str], a: Tensor, b: Tensor) -> Tensor:
    if layer is None:
        return (b.float() @ a.float().mT).float()
    return layer._input_product(names, a.flatten(0, -3), b.flatten(0, -3)).unflatten(0, b.shape[:-2])


def scores_by(layer: Layer | None, key: Tensor, query: Tensor, seen: Tensor | None) -> Tensor:
    names = ("key", "query")
    if layer is None or seen is None or not any(layer._takes_own_bases()):
        return _whole(layer, names, key, query)
    scores = query.new_zeros(seen.shape, dtype=torch.float32)
    for entry, heads, queries, keys in _parts(seen, joins_queries=not layer._takes_own_bases()[1]):
        part = _whole(layer, names, key[entry, heads][:, keys], query[entry, heads, queries])
        scores[entry, heads, queries][..., keys] = part
    return scores


def mixture_by(layer: Layer | None, value: Tensor, shares: Tensor, seen: Tensor | None) -> Tensor:
    names = ("value", "softmax")
    if layer is None or seen is None or layer._settings.is_calibrating:
        return _whole(layer, names, value.mT, shares)
    mixture = shares.new_zeros(*shares.shape[:-1], value.shape[-1])
    for entry, heads, queries, keys in _parts(seen, joins_queries=not layer._takes_own_bases()[1]):
        operands = value[entry, heads][:, keys].mT, shares[entry, heads, queries][..., keys]
        mixture[entry, heads, queries] = _whole(layer, names, *operands)
    return mixture


def attention(
    scores_of: Product,
    mixture_of: Product,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> tuple[Tensor, Tensor]:
    """As `scaled_dot_product_attention`, with its softmax too. K and V take the weights' place, as A."""
    if enable_gqa:
        key, value = (each.repeat_interleave(query.size(-3) // each.size(-3), -3) for each in (key, value))
    leading = torch.broadcast_shapes(query.shape[:-2], key.shape[:-2], value.shape[:-2])
    size = query.shape[-2], key.shape[-2]

    def by_head(tensor: Tensor, last: Sequence[int]) -> Tensor:
        batch, heads = math.prod(leading[:-1]), math.prod(leading[-1:])
        return tensor.detach().expand(*leading, *last).reshape(batch, heads, *last)

    if hasattr(attn_mask, "_materialize"):  # one of torch.nn.attention.bias, which holds only its sizes
        attn_mask = attn_mask._materialize(query.device)  # type: ignore[union-attr]
    seen = torch.ones(size, dtype=torch.bool, device=query.device)
    seen, added = seen.tril() if is_causal else seen, None
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        seen = seen & attn_mask
    elif attn_mask is not None:
        added = attn_mask.detach().float().where(seen, -math.inf)
        seen = ~(added.isneginf() | (added.amax(-1, keepdim=True) - added >= _HIDING_GAP))
    mask = None if seen.all() else by_head(seen, size)

    query, key, value = (by_head(autocast(each), each.shape[-2:]) for each in (query, key, value))
    scores = scores_of(key, query, mask)
    scores *= 1 / math.sqrt(query.shape[-1]) if scale is None else scale
    scores = scores if added is None else scores + by_head(added, size)
    scores = scores if mask is None else scores.where(mask, -math.inf)
    sees_nothing = scores.isneginf().all(-1, keepdim=True)
    shares = functional.dropout(scores.softmax(-1).masked_fill_(sees_nothing, 0), dropout_p)
    mixture = finished(mixture_of(value, shares, mask), None, query)
    return mixture.reshape(*leading, *mixture.shape[-2:]), shares.reshape(*leading, *size).to(query.dtype)


class WrittenOut:
    """Finds attention that is written out, as a product of activations, a softmax and another product."""

    _SCORES, _SHARES = 1, 2

    def __init__(self) -> None:
        self._stages = WeakIdKeyDictionary()

    def _stage(self, operands: Sequence[Tensor]) -> int:
        return max((int(self._stages.get(memory_of(each), 0)) for each in operands), default=0)

    def ends_at(self, operands: Sequence[Tensor]) -> bool:
        """Whether a product of these activations is the second."""
        return self._stage(operands) == self._SHARES

    def follow(
        self, function: str, is_product: bool, operands: Sequence[Tensor], results: Sequence[Tensor]
    ) -> None:
        stage = self._stage(operands)
        if is_product:
            stage = 0 if stage == self._SHARES else self._SCORES
        elif stage and "softmax" in function:
            stage = self._SHARES
        for result in results if stage else ():
            self._stages[memory_of(result)] = stage
