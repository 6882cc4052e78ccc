"""Tells a model's weights from its activations as it runs, through views, copies and arithmetic on them."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import Module
from torch.utils.weak import WeakIdKeyDictionary

# These take only a type or a shape from their other argument.
_LIKE_ANOTHER = ("to", "type_as", "expand_as", "view_as", "reshape_as")


class Matrix(NamedTuple):
    """A parameter that could feed a matrix product. A tied one has several names, and as many owners."""

    names: list[str]
    owners: list[Module]
    shape: tuple[int, ...]

    @property
    def layer(self) -> str:
        return self.names[0].removesuffix(".weight")

    def part(self, weights: Tensor) -> int | None:
        """Which of its equal parts this view of it is, as an expert of a stack. None for the whole."""
        whole = math.prod(self.shape)
        return None if weights.numel() == whole else int(weights.storage_offset() % whole // weights.numel())

    @property
    def has_one_channel(self) -> bool:
        """As a depthwise convolution has."""
        if isinstance(self.owners[0], torch.nn.modules.conv._ConvNd):
            return bool(self.owners[0].in_channels == self.owners[0].groups)
        return len(self.shape) > 2 and self.shape[1] == 1


def dotted(module: str, part: str) -> str:
    return f"{module}.{part}" if module else part


def part_name(name: str, part: int | None) -> str:
    return name if part is None else f"{name}.{part}"


def head_name(model: Any) -> str:
    """Of a language model's last weight; empty if it has none."""
    head = model.get_output_embeddings()
    return next((f"{name}.weight" for name, module in model.named_modules() if module is head), "")


def matrices(model: Module) -> dict[Tensor, Matrix]:
    found: dict[Tensor, Matrix] = {}
    for path, module in model.named_modules(remove_duplicate=False):
        for name, parameter in module.named_parameters(path, recurse=False, remove_duplicate=False):
            if (
                not torch.nn.parameter.is_lazy(parameter)
                and parameter.ndim >= 2
                and parameter.is_floating_point()
            ):
                matrix = found.setdefault(parameter, Matrix([], [], tuple(parameter.shape)))
                matrix.names.append(name)
                matrix.owners.append(module)
    return found


def tensors_in(*values: Any) -> Iterator[Tensor]:
    for value in values:
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from tensors_in(*value)


def memory_of(tensor: Tensor) -> object:
    """What a tensor shares with its views."""
    try:
        return tensor.untyped_storage()
    except (RuntimeError, ValueError):  # it is sparse, lazy or under vmap
        return tensor


class Origin(NamedTuple):
    """The matrices that a tensor is made from."""

    sources: tuple[Matrix, ...]
    is_constant: bool = True  # no activation has gone into it
    has_terms: bool = False  # it is weights times activations, one by one, so its sums would be a product
    gathered: tuple[int, list[int]] | None = (
        None  # of experts picked from a stack: one's size, and their numbers
    )

    def place(self, tensor: Tensor) -> tuple[int, ...]:
        """The same for any two views, or gathered copies, of the same weights."""
        offset = tensor.storage_offset()
        if self.gathered:
            size, experts = self.gathered
            offset = experts[offset // size] * size + offset % size
        return offset, *tensor.shape, *tensor.stride()


class Origins:
    """For one call of a model, in which `follow` is shown each function's operands and result."""

    def __init__(self, model: Module) -> None:
        found = matrices(model)
        self._own = {
            tensor: Origin((found[tensor],) if tensor in found else ())
            for tensor in chain(model.parameters(), model.buffers())
        }
        self._sharing = WeakIdKeyDictionary()  # for each memory, those of them that lie in it
        for tensor in self._own:
            self._sharing.setdefault(memory_of(tensor), []).append(tensor)
        self._made = WeakIdKeyDictionary()

    def of(self, tensor: Tensor) -> Origin | None:
        memory = memory_of(tensor)
        if tensor in self._own:
            self._sharing.setdefault(memory, [tensor])  # a hook may have given it other memory
            return self._own[tensor]
        before = [own for own in self._sharing.get(memory, ()) if _start(own) <= _start(tensor)]
        return self._own[max(before, key=_start)] if before else self._made.get(memory)

    def is_stored(self, tensor: Tensor) -> bool:
        """Whether it is a parameter or a buffer, or a view of one."""
        return tensor in self._own or memory_of(tensor) in self._sharing

    def is_constant(self, tensor: Tensor) -> bool:
        origin = self.of(tensor)
        return tensor.ndim == 0 if origin is None else origin.is_constant

    def follow(self, function: str, operands: Sequence[Tensor], results: Sequence[Tensor]) -> None:
        operands = operands[:1] if function in _LIKE_ANOTHER else operands
        for result in results:
            memory = memory_of(result)
            is_changed = len(operands) > 1 and result is operands[0]
            is_view = not is_changed and any(memory is memory_of(each) for each in operands)
            if is_view or memory in self._sharing:
                continue
            if origin := self._origin(function, operands, result):
                self._made[memory] = origin
            elif is_changed:
                self._made.pop(memory, None)

    def _origin(self, function: str, operands: Sequence[Tensor], result: Tensor) -> Origin | None:
        known = [(each, origin) for each in operands if (origin := self.of(each)) and origin.is_constant]
        if not known:
            return None
        sources = tuple({id(each): each for _, origin in known for each in origin.sources}.values())
        if function in ("__getitem__", "index_select") and len(operands) == 2 and known[0][0] is operands[0]:
            stack, picks = operands
            if stack.ndim == 3 and result.shape == (picks.numel(), *stack.shape[1:]) and picks.ndim == 1:
                is_in_order = result.stride(0) == max(result.stride()) > 0 and picks.dtype != torch.bool
                return Origin(sources, gathered=(result.stride(0), picks.tolist()) if is_in_order else None)
        if all(map(self.is_constant, operands)):
            return Origin(sources)
        # A weight under a mask or noise is still one, and a product may be spelled as a `mul` and a `sum`.
        for tensor, origin in known:
            is_wide = any(sum(size > 1 for size in source.shape) > 1 for source in origin.sources)
            has_terms = function in ("mul", "mul_", "multiply")
            if is_wide and (has_terms or tensor.shape == result.shape):
                return Origin(origin.sources, is_constant=False, has_terms=has_terms)
        return None


def _start(tensor: Tensor) -> int:
    return int(tensor.storage_offset() * tensor.element_size())
