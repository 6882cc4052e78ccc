"""Hands a model's products to the encoder and the MAC."""

import contextlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from os import PathLike

import torch
from torch.nn import Module

from .._config import Config
from .._library import Error
from ._attention import attention, mixture_by, scores_by
from ._bases import Bases
from ._layer import Layer, Settings
from ._products import Multiply
from ._selection import Selection
from ._stored import Store
from ._tracer import WEIGHTED_MODULES, Attend, Tracer
from ._weights import Matrix, dotted, matrices

ATTENTION_PRODUCTS = ("qk", "pv")
_USE_SDPA = (
    "only scaled_dot_product_attention can be quantised, which transformers calls under "
    "attn_implementation='sdpa'"
)

FilePath = str | PathLike[str]


def _checked(config: Config | str) -> Config:
    config = Config.parse(config) if isinstance(config, str) else config
    if config.scale_adapter == "narrow":
        raise Error("--scale-adapter narrow cannot be evaluated; drop it to encode for the narrow scale")
    return config


def gap_sentence(names: list[str]) -> str | None:
    count = "1 matrix" if len(names) == 1 else f"{len(names)} matrices"
    return f"{count}, such as {names[0]}, met no product that mxhw saw, and stayed in FP32" if names else None


class Emulation(Tracer):
    """What `quantize` gives. It is in force until `remove()`, and again inside each `with`."""

    def __init__(
        self, model: Module, selection: Selection, settings: Settings, attention: bool, warns: bool = True
    ) -> None:
        super().__init__(model)
        self.layers: dict[str, Layer] = {}  # by name, in the order in which they first ran
        self._selection = selection
        self._settings = settings
        self._attention = attention
        self._only: str | None = None  # the one layer to quantise, when finding each one's share of the loss
        self._warns = warns  # of what was left out, the first time that it is removed after a run
        self._has_run = False
        self._has_attended = False

    @contextlib.contextmanager
    def calibrating(self) -> Iterator[None]:
        """Meanwhile the model runs in FP32. Each activation then keeps the base or g that suited it."""
        self._settings.is_calibrating = True
        try:
            yield
        finally:
            self._settings.is_calibrating = False

    def left_out(self) -> list[str]:
        """The matrices that were to be quantised, but have met no product."""
        names = map(self._selection.taken_name, matrices(self._model).values())
        return [name for name in names if name and name not in self._met]

    def remove(self) -> None:
        super().remove()
        if self._warns and (self._has_run or self._met):
            self._warns = False
            if gap := gap_sentence(self.left_out()):
                warnings.warn(f"{gap}; left_out() lists them", stacklevel=2)

    def __exit__(self, *failure: object) -> None:
        self._warns &= not any(failure)  # a run that was cut short shows nothing
        self.remove()

    def _unused_patterns(self) -> list[str]:
        return self._selection.unused_patterns([f"{name}.weight" for name in self.layers])

    def _layer(self, taken: str) -> Layer | None:
        name = taken.removesuffix(".weight")
        if name not in self.layers:
            config = self._selection.config_of(taken)
            self.layers.setdefault(name, Layer(name, config, self._settings))
        return self.layers[name] if self._only in (None, name) else None

    def _takes(self, matrix: Matrix) -> bool:
        return self._selection.taken_name(matrix) is not None

    def _multiplier(self, matrix: Matrix) -> Multiply | None:
        taken = self._selection.taken_name(matrix)
        layer = None if taken is None else self._layer(taken)
        return None if layer is None else partial(layer._weight_product, matrix.names[0])

    def _products_of(self, module: str) -> list[str | None]:
        names = (dotted(module, product) for product in ATTENTION_PRODUCTS)
        return [name if self._attention and self._selection.takes_product(name) else None for name in names]

    def _attender(self, module: str) -> Attend | None:
        scores, values = (None if name is None else self._layer(name) for name in self._products_of(module))
        self._has_attended |= any(self._products_of(module))
        if not scores and not values:
            return None
        return partial(attention, partial(scores_by, scores), partial(self._mixture, values))

    _mixture = staticmethod(mixture_by)

    def _cannot_take(self, layer: str, function: str) -> None:
        raise Error(
            f"{layer} goes into {function} in a form that mxhw cannot quantise; write that product with "
            f"linear, matmul or an einsum of two operands, or exclude {layer!r} to leave it in FP32"
        )

    def _cannot_attend(self, module: str) -> None:
        if names := [repr(name) for name in self._products_of(module) if name]:
            raise Error(
                f"{module or 'the model'} does attention in its own way, and {_USE_SDPA}; use that, or "
                f"exclude {' and '.join(names)} to leave them in FP32"
            )

    def _model_ran(self) -> None:
        self._has_run = True
        if self._attention and not self._has_attended:
            raise Error(f"--attention found no product: {_USE_SDPA}, and the patterns must take 'qk' or 'pv'")


def select(
    model: Module,
    config: Config | str,
    layers: Mapping[str, Config | str],
    include: Iterable[str],
    exclude: Iterable[str],
    attention: bool,
) -> Selection:
    own_configs = {pattern: _checked(own) for pattern, own in layers.items()}
    found = list(matrices(model).values())
    selection = Selection(_checked(config), own_configs, include, exclude, found)
    names = [name for matrix in found for name in matrix.names]
    for name, module in model.named_modules():
        if isinstance(module, WEIGHTED_MODULES):
            names.append(dotted(name, "weight"))
        elif attention:
            names += [dotted(name, product) for product in ATTENTION_PRODUCTS]
    selection.check_patterns(names)
    if found and not (attention or exclude or any(map(selection.taken_name, found))):
        raise Error(
            f"no layer is quantised by default, {found[0].layer} among them; name some with --include"
        )
    return selection


def settings_for(
    model: Module,
    bases: FilePath | Iterable[FilePath],
    weights_only: bool,
    attention: bool,
    rounds_inputs: bool,
    threads: int | None = None,
    store: Store | None = None,
) -> Settings:
    if weights_only and attention:
        raise Error("--attention does not go with --weights-only: attention's operands are activations")
    paths = [bases] if isinstance(bases, str | PathLike) else bases
    calibrated = Bases(paths, getattr(model, "base_model_prefix", ""))
    threads = torch.get_num_threads() if threads is None else threads
    return Settings(calibrated, weights_only, rounds_inputs, threads, store)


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
    rounds_inputs: bool = False,
) -> Emulation:
    """From now on the model's layers go through the encoder and the MAC, with the weights as operand A.

    A configuration is a `Config`, or options as on the command line. `layers` gives one of their own to the
    layers that match each pattern. `bases` names files of calibrated bases. With `rounds_inputs`,
    activations are first rounded to `in_type`. A product that is wanted and cannot be quantised raises Error
    when it runs. It is for inference: no gradient passes a quantised layer.
    """
    settings = settings_for(model, bases, weights_only, attention, rounds_inputs, threads)
    selection = select(model, config, layers or {}, include, exclude, attention)
    return Emulation(model, selection, settings, attention).__enter__()
