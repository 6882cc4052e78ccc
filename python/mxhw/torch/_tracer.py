"""Catches a model's products as it runs. Its modules and parameters stay as they are."""

import contextlib
import functools
import inspect
import math
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.nn import Module

from .._library import Error
from ._attention import WrittenOut
from ._operations import LAYER_OPERATIONS, is_product, name_of, restated
from ._products import Multiply, Weight
from ._weights import Matrix, Origin, Origins, dotted, tensors_in

WEIGHTED_MODULES = (torch.nn.Linear, torch.nn.modules.conv._ConvNd)

Attend = Callable[..., tuple[Tensor, Tensor]]  # gives attention's result, and its softmax
Self = TypeVar("Self", bound="Tracer")

_thread = threading.local()
_in_force: "weakref.WeakSet[Tracer]" = weakref.WeakSet()  # a copy of a model has a tracer that is not here
_uncompiled = (
    contextlib.ExitStack()
)  # compiled code hides its products, so none runs while a tracer is in force


def _entries(module: Module) -> Iterator[str]:
    """The methods through which a module's products may be reached."""
    yield "forward"
    if any(
        each.ndim >= 2 for each in module.parameters(recurse=False) if not torch.nn.parameter.is_lazy(each)
    ):
        for kind in type(module).__mro__:
            if not kind.__module__.startswith("torch."):
                yield from (
                    name for name, value in vars(kind).items() if inspect.isfunction(value) and name[0] != "_"
                )


class Tracer:
    """In force inside each `with`. A subclass says what is done with each product."""

    def __init__(self, model: Module) -> None:
        self._model = model
        self._wrapped: list[tuple[Module, str, Any]] = []  # with what the module itself held under that name
        self._met: set[str] = set()  # the matrices that have gone into a product

    def _multiplier(self, matrix: Matrix) -> Multiply | None:
        """What multiplies by this matrix. None leaves it to torch."""
        raise NotImplementedError

    def _takes(self, matrix: Matrix) -> bool:
        """Whether `_multiplier` would give one."""
        raise NotImplementedError

    def _attender(self, module: str) -> Attend | None:
        """What does this module's attention. None leaves it to torch."""
        raise NotImplementedError

    def _cannot_take(self, layer: str, function: str) -> None:
        """A wanted matrix meets a product that has no restatement. Unless this raises, torch does it."""
        raise NotImplementedError

    def _cannot_attend(self, module: str) -> None:
        """The same for attention that does not go through `scaled_dot_product_attention`."""
        raise NotImplementedError

    def _left_to_torch(self, function: str, operands: Sequence[Tensor], results: Sequence[Tensor]) -> None:
        """Torch has done this, whether it is a product or not."""

    def _model_ran(self) -> None:
        """A call of the whole model has ended."""

    def remove(self) -> None:
        """Gives the model its own arithmetic back."""
        while self._wrapped:
            module, method, own = self._wrapped.pop()
            if (
                _tracer_of(module, method) is self
            ):  # if another's wrapper holds ours, ours does nothing from now on
                vars(module).pop(method) if own is None else vars(module).update({method: own})
        _in_force.discard(self)
        if not _in_force:
            _uncompiled.close()

    def __enter__(self: Self) -> Self:
        if self._wrapped:
            return self
        for name, module in self._model.named_modules():
            if (other := _tracer_of(module, "forward")) and other._wrapped:
                if other in _in_force:
                    raise Error("the model is quantised already; call remove() on what quantize gave")
                Tracer.remove(other)
            if isinstance(module, torch.jit.ScriptModule):
                raise Error(
                    f"{name or 'the model'} is TorchScript, which hides its products; give the module itself"
                )
        if not _in_force:
            _uncompiled.enter_context(torch.compiler.set_stance("force_eager"))
        _in_force.add(self)
        for name, module in self._model.named_modules():
            for method in dict.fromkeys(_entries(module)):
                self._wrapped.append((module, method, vars(module).get(method)))
                function = getattr(module, method)
                wrapper = functools.partial(_call, self, name, module, function)
                vars(module)[method] = functools.update_wrapper(wrapper, function, updated=())
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()


def _tracer_of(module: Module, method: str) -> Tracer | None:
    wrapper = vars(module).get(method)
    return wrapper.args[0] if isinstance(wrapper, functools.partial) and wrapper.func is _call else None


def _call(tracer: Tracer, name: str, module: Module, function: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not tracer._wrapped:
        return function(*args, **kwargs)
    if torch.jit.is_tracing() or torch.compiler.is_compiling():
        raise Error(
            "a quantised layer runs outside torch, so it cannot be traced or exported; call remove() first"
        )
    runs: dict[Tracer, _Run] = vars(_thread).setdefault("runs", {})
    if tracer in runs:
        return runs[tracer].call(name, module, function, args, kwargs)
    try:
        with runs.setdefault(tracer, _Run(tracer)) as run:
            result = run.call(name, module, function, args, kwargs)
    finally:
        runs.pop(tracer, None)
    if module is tracer._model and getattr(function, "__name__", "") == "forward":
        tracer._model_ran()
    return result


class _Dead(torch.autograd.Function):
    """Stands where a gradient would have to pass a restated product."""

    @staticmethod
    def forward(_context: Any, result: Tensor, *_operands: Tensor) -> Tensor:
        return result.clone()

    @staticmethod
    def backward(*_: Any) -> None:
        raise Error(
            "no gradient passes a quantised layer; call remove() to train, or freeze the layers before it"
        )


class _Run(torch.overrides.TorchFunctionMode):
    """One thread's outermost call of a model. It sees every function of torch that is called meanwhile."""

    def __init__(self, tracer: Tracer) -> None:
        super().__init__()
        self._tracer = tracer
        self._running: list[tuple[str, Module]] = []
        self._origins = Origins(tracer._model)
        self._written_out = WrittenOut()
        self._softmax: Tensor | None = None

    def call(self, name: str, module: Module, function: Any, args: Any, kwargs: Any) -> Any:
        self._running.append((name, module))
        try:
            return function(*args, **kwargs)
        finally:
            self._running.pop()

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = name_of(function), kwargs or {}
        if name == "multi_head_attention_forward":
            return self._multi_head_attention(function, types, args, kwargs)
        operands = list(tensors_in(*args, *kwargs.values()))
        origins = [self._origins.of(each) for each in operands]
        has_weights = any(origin and origin.sources for origin in origins)
        multiplies = is_product(name) and len(operands) > 1
        result = None
        if name == "scaled_dot_product_attention":
            if attend := self._tracer._attender(self._running[-1][0]):
                result, self._softmax = attend(*args, **kwargs)
                result = self._without_gradient(result, operands)
        elif multiplies and not self._computes_a_weight(name, operands):
            result = self._product(name, operands, args, kwargs)
            if (
                result is None
                and not has_weights
                and ("attention" in name or self._written_out.ends_at(operands))
            ):
                self._tracer._cannot_attend(self._running[-1][0])
        else:
            if name in ("sum", "mean") and origins[0] and origins[0].has_terms:
                self._refuse(origins[0].sources, f"mul and {name}")
            result = function(*args, **kwargs)
            results = list(tensors_in(args[0] if name == "__setitem__" else result))
            self._origins.follow(name, operands, results)
            self._written_out.follow(name, False, operands, results)
            self._tracer._left_to_torch(name, operands, results)
            return result
        if result is None:
            result = function(*args, **kwargs)
            self._tracer._left_to_torch(name, operands, list(tensors_in(result)))
        if not has_weights and name != "scaled_dot_product_attention":
            self._written_out.follow(name, True, operands, list(tensors_in(result)))
        return result

    def _computes_a_weight(self, function: str, operands: Sequence[Tensor]) -> bool:
        """As an adapter's B times A does, or a spectral norm."""
        if function in LAYER_OPERATIONS or not all(map(self._origins.is_constant, operands)):
            return False
        return function in ("mv", "dot", "vdot") or sum(bool(self._sources(each)) for each in operands) != 1

    def _sources(self, tensor: Tensor) -> tuple[Matrix, ...]:
        origin = self._origins.of(tensor)
        return origin.sources if origin else ()

    def _refuse(self, sources: Sequence[Matrix], function: str) -> None:
        for matrix in filter(self._tracer._takes, sources):
            self._tracer._cannot_take(matrix.layer, function)

    def _product(self, name: str, operands: Sequence[Tensor], args: Any, kwargs: Any) -> Any:
        with torch.no_grad():
            result = restated(name, functools.partial(self._find, name), args, kwargs)
        if result is NotImplemented:
            self._refuse([matrix for each in operands for matrix in self._sources(each)], name)
            return None
        is_in_place = any(result is each for each in operands)
        return result if result is None or is_in_place else self._without_gradient(result, operands)

    def _without_gradient(self, result: Any, operands: Sequence[Tensor]) -> Any:
        inputs = [each for each in operands if each.requires_grad and not self._origins.is_constant(each)]
        if not inputs or not torch.is_grad_enabled():
            return result
        if isinstance(result, tuple):
            return tuple(_Dead.apply(each, *inputs) for each in result)
        return _Dead.apply(result, *inputs)

    def _find(self, function: str, *operands: Tensor) -> Weight | None:
        """The first operand is the likeliest."""
        name, module = self._running[-1]
        found = [(each, origin) for each in operands if (origin := self._origins.of(each)) and origin.sources]
        tensor, origin = max(found, key=lambda pair: pair[1].is_constant, default=(operands[0], Origin(())))
        sources = origin.sources
        is_stored = tensor is operands[0] and self._origins.is_stored(tensor) and bool(sources)
        if function in LAYER_OPERATIONS and isinstance(module, WEIGHTED_MODULES) and not is_stored:
            # However it was computed, as under weight normalisation or pruning, it is this module's weight.
            tensor, sources = operands[0], self._sources(operands[0])
            matrix = Matrix([dotted(name, "weight")], [module], tuple(tensor.shape))
            self._tracer._met.update(own for own, _ in module.named_parameters(name, recurse=False))
        elif sources:
            matrix = self._chief(sources)
        else:
            return None
        self._tracer._met.update(name for each in (matrix, *sources) for name in each.names)
        multiply = self._tracer._multiplier(matrix)
        return None if multiply is None else Weight(tensor, origin.place, multiply)

    def _chief(self, sources: Sequence[Matrix]) -> Matrix:
        """The matrix after which a weight is named, if it is made of several."""
        chief = max(sources, key=lambda each: math.prod(each.shape))
        for other in sources:
            is_peer = (
                other.shape[1:] == chief.shape[1:]
                and other.names[0].rpartition(".")[2] == chief.names[0].rpartition(".")[2]
            )
            if is_peer and self._tracer._takes(other) != self._tracer._takes(chief):
                raise Error(
                    f"{chief.layer} and {other.layer} are joined in one product; choose both, or neither"
                )
        return chief

    def _multi_head_attention(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        """Its products are calls inside it. Asked for its softmax, it would write attention out."""
        if not hasattr(torch.overrides, "redispatch_function"):
            raise Error(
                f"torch {torch.__version__} hides MultiheadAttention's products; install 2.13 or later"
            )
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        given = call.arguments
        lends_softmax = given["need_weights"] and self._tracer._attender(self._running[-1][0]) is not None
        if lends_softmax:
            given.update(need_weights=False, is_causal=False)
        with self:
            output, softmax = torch.overrides.redispatch_function(function, types, call.args, call.kwargs)
        if lends_softmax and self._softmax is not None:
            softmax = self._softmax.mean(1) if given["average_attn_weights"] else self._softmax
            softmax = softmax if given["query"].ndim == 3 else softmax[0]
        return output, softmax
