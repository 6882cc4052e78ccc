"""Catches a model's products as it runs. Its modules and parameters stay as they are."""

import weakref
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os import PathLike
from typing import Any

import torch
from torch.nn import Module, functional

from .._config import Config
from .._library import Error
from ._bases import Bases
from ._layer import Layer
from ._operations import LAYER_OPERATIONS, WEIGHT_OPERATIONS, attention
from ._selection import Selection, matrices

_ATTENTION_PRODUCTS = ("qk", "pv")
_WEIGHTED_MODULES = (torch.nn.Linear, torch.nn.modules.conv._ConvNd)

_emulated: weakref.WeakSet[Module] = weakref.WeakSet()

FilePath = str | PathLike[str]


def _dotted(module: str, part: str) -> str:
    return f"{module}.{part}" if module else part


def _checked(config: Config | str) -> Config:
    config = Config.parse(config) if isinstance(config, str) else config
    if config.scale_adapter == "narrow":
        raise Error("--scale-adapter narrow cannot be evaluated; drop it to encode for the narrow scale")
    return config


class _Mode(torch.overrides.TorchFunctionMode):
    def __init__(self, compute: Callable[..., torch.Tensor | None]) -> None:
        super().__init__()
        self._compute = compute

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if function is functional.multi_head_attention_forward:
            with self:  # its products are calls inside it
                return torch.overrides.redispatch_function(function, types, args, kwargs)
        result = self._compute(function, args, kwargs)
        return function(*args, **kwargs) if result is None else result


class Emulation:
    """What `quantize` gives. It is in force until `remove()`, and again inside each `with`."""

    def __init__(
        self,
        model: Module,
        selection: Selection,
        bases: Bases,
        weights_only: bool,
        attention: bool,
        threads: int,
    ) -> None:
        self.layers: dict[str, Layer] = {}  # by name, in the order in which they first ran
        self._model = model
        self._selection = selection
        self._bases = bases
        self._weights_only = weights_only
        self._attention = attention
        self._threads = threads
        self._mode = _Mode(self._compute)
        self._hooks: list[Any] = []
        self._running: list[tuple[str, Module]] = []
        self._names: dict[torch.Tensor, list[str]] = {}
        self._only: str | None = None  # the one layer to quantise, when finding each one's share of the loss

    def left_out(self) -> list[str]:
        """The matrices that were to be quantised, but have met no product that mxhw knows."""
        names = (
            self._selection.taken_name(names, each.shape) for each, names in matrices(self._model).items()
        )
        return [name for name in names if name and name.removesuffix(".weight") not in self.layers]

    def _unused_patterns(self) -> list[str]:
        names = [f"{name}.weight" if layer.has_weights else name for name, layer in self.layers.items()]
        return self._selection.unused_patterns(names)

    def remove(self) -> None:
        """Gives the model its own arithmetic back."""
        if self._hooks:
            _emulated.difference_update(self._model.modules())
        while self._hooks:
            self._hooks.pop().remove()
        while self._running:  # an interrupt skips the hooks
            self._leave()

    def __enter__(self) -> "Emulation":
        if self._hooks:
            return self
        if any(module in _emulated for module in self._model.modules()):
            raise Error("the model is quantised already; call remove() on what quantize gave")
        for name, module in self._model.named_modules():
            _emulated.add(module)
            self._hooks.append(module.register_forward_pre_hook(partial(self._enter, name), prepend=True))
            self._hooks.append(module.register_forward_hook(self._leave, always_call=True))
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def _enter(self, name: str, module: Module, _inputs: object) -> None:
        if not self._running:
            self._names = matrices(self._model)
            self._mode.__enter__()
        self._running.append((name, module))

    def _leave(self, *_: object) -> None:
        self._running.pop()
        if not self._running:
            self._mode.__exit__(None, None, None)

    def _layer(self, names: list[str], shape: tuple[int, ...] = ()) -> Layer | None:
        taken = self._selection.taken_name(names, shape)
        if taken is None:
            return None
        name = taken.removesuffix(".weight")
        if name not in self.layers:
            config = self._selection.config_of(taken)
            self.layers[name] = Layer(name, config, self._bases, self._weights_only, self._threads)
        return self.layers[name] if self._only in (None, name) else None

    def _layer_of(self, function: object, weight: torch.Tensor) -> Layer | None:
        names = self._names.get(weight if weight._base is None else weight._base)
        name, module = self._running[-1]
        if names is None and function in LAYER_OPERATIONS and isinstance(module, _WEIGHTED_MODULES):
            names = [_dotted(name, "weight")]  # computed from parameters, as under weight normalisation
        return None if names is None else self._layer(names, weight.shape)

    def _compute(self, function: Any, args: Any, kwargs: dict[str, Any]) -> torch.Tensor | None:
        if function in WEIGHT_OPERATIONS and "out" not in kwargs:
            return WEIGHT_OPERATIONS[function](partial(self._layer_of, function), *args, **kwargs)
        if function is functional.scaled_dot_product_attention and self._attention:
            scores, values = (self._layer([_dotted(self._running[-1][0], p)]) for p in _ATTENTION_PRODUCTS)
            return attention(scores, values, *args, **kwargs)
        return None


def quantize(
    model: Module,
    config: Config | str,
    *,
    layers: Mapping[str, Config | str] | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    bases: FilePath | Iterable[FilePath] = (),
    weights_only: bool = False,
    attention: bool = False,
    threads: int | None = None,
) -> Emulation:
    """From now on the model's layers go through the encoder and the MAC, with the weights as operand A.

    A configuration is a `Config`, or options as on the command line. `layers` gives one of their own to the
    layers that match each pattern. `bases` names files of calibrated bases. It is for inference, from one
    thread at a time: no gradient passes a quantised layer.
    """
    if weights_only and attention:
        raise Error("--attention does not go with --weights-only: attention's operands are activations")
    own_configs = {pattern: _checked(own) for pattern, own in (layers or {}).items()}
    selection = Selection(_checked(config), own_configs, include, exclude)
    names = [name for aliases in matrices(model).values() for name in aliases]
    for name, module in model.named_modules():
        if isinstance(module, _WEIGHTED_MODULES):
            names.append(_dotted(name, "weight"))
        elif attention:
            names += [_dotted(name, product) for product in _ATTENTION_PRODUCTS]
    selection.check_patterns(names)
    paths = [bases] if isinstance(bases, str | PathLike) else bases
    calibrated = Bases(paths, getattr(model, "base_model_prefix", ""))
    threads = torch.get_num_threads() if threads is None else threads
    return Emulation(model, selection, calibrated, weights_only, attention, threads).__enter__()
