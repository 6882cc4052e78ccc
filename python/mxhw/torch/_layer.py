"""One layer's products, handed to the model's encoder and MAC."""

import dataclasses
import math
from collections.abc import Hashable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .._config import Config, as_activations
from .._library import Error
from .._tensors import Tensor, decode, encode, matmul
from .._tuning import adjust
from ._bases import Bases
from ._products import autocast, float_product, plus
from ._stored import Store, StoredMatrix


@dataclasses.dataclass
class Settings:
    """What the layers of one emulation share."""

    bases: Bases
    weights_only: bool
    rounds_inputs: bool
    threads: int
    store: Store | None = None
    is_calibrating: bool = False  # products are in FP32, and the bases note what they meet


@dataclasses.dataclass
class BlockCounts:
    """What has been encoded for one operand. `bits` counts elements, padding and scales."""

    values: int = 0
    bits: int = 0
    blocks: int = 0
    clamped_up: int = 0
    clamped_down: int = 0

    def __add__(self, other: "BlockCounts") -> "BlockCounts":
        return BlockCounts(*(mine + vars(other)[name] for name, mine in vars(self).items()))


def _counts_of(tensor: Tensor) -> BlockCounts:
    config, blocks = tensor.config, tensor.scales.size
    bits = blocks * (config.block_size * config.element_bits + config.scale_bits)
    return BlockCounts(math.prod(tensor.shape), bits, blocks, tensor.clamped_up, tensor.clamped_down)


def _runs(tensor: Tensor, group: int, rows: int, taps: torch.Tensor | None = None) -> Tensor:
    """One group as a matrix, each of whose rows joins the blocks of one or more of the tensor's."""

    def arrange(array: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return array if taps is None else np.insert(array, 0, 0, axis=0)[taps.numpy()]

    packed, scales = arrange(tensor.packed[group]), arrange(tensor.scales[group])
    shape = (rows, scales.size // rows * tensor.config.block_size)
    return dataclasses.replace(tensor, shape=shape, packed=packed, scales=scales)


def _array(values: torch.Tensor) -> Any:
    if not values.is_floating_point():
        raise Error(f"an operand is of {values.dtype}; exclude this layer")
    rows = (
        values.detach().flatten(0, -2).float().contiguous()
    )  # torch transposes two axes far faster than three
    try:
        return rows.numpy(force=True).reshape(values.shape)
    except RuntimeError as error:
        raise Error(
            f"an operand's values are out of reach, as under vmap or on the meta device: {error}"
        ) from None


class Layer:
    """A quantised layer's name and configuration, and the counts so far for operands `a` and `b`."""

    def __init__(self, name: str, config: Config, settings: Settings) -> None:
        self.name = name
        self.config = config
        self.a = BlockCounts()
        self.b = BlockCounts()
        self._settings = settings
        self._counted: dict[Hashable, BlockCounts] = {}  # by place: stacked experts have several
        self._stored: dict[Hashable, list[StoredMatrix]] = {}

    @property
    def has_weights(self) -> bool:
        """False for attention's products, where operand A is an activation too."""
        return bool(self._counted)

    def _encode(self, config: Config, values: torch.Tensor, **calibration: Any) -> Tensor:
        try:
            return encode(config, _array(values), **calibration)
        except Error as error:
            raise type(error)(f"{self.name}: {error}") from None

    def _read(self, values: torch.Tensor) -> torch.Tensor:
        """An activation as the quantiser gets it."""
        is_rounded = self._settings.rounds_inputs and self.config.in_type != "fp32"
        return torch.from_numpy(adjust(self.config, _array(values))) if is_rounded else values

    def _encode_input(self, config: Config, values: torch.Tensor, name: str) -> Tensor:
        return self._encode(config, self._read(values), **self._settings.bases.arguments(config, name))

    def _takes_own_bases(self) -> tuple[bool, bool]:
        """For A and for B: whether an activation's base or g comes from its own values."""
        return self._settings.bases.lacks(self.config), self._settings.bases.lacks(self.config.operand_b())

    def _multiply(self, a: Tensor, b: Tensor, taps: torch.Tensor | None) -> torch.Tensor:
        threads = self._settings.threads
        groups, a_rows, _ = a.shape
        b_rows, tap_count = (b.shape[1], 1) if taps is None else taps.shape
        a_rows //= tap_count
        blocks = a.scales.shape[-1] * tap_count
        if self.config.acc == "exact" and blocks > self.config.max_blocks:
            raise Error(f"{self.name} has runs of {blocks} blocks; set --max-blocks to at least that")
        results = torch.empty(groups, b_rows, a_rows, dtype=torch.float32)
        if taps is None and b_rows == 1 < groups:
            # One query meets its heads. Pairing every head with every other is quicker than a call for each.
            pairs = torch.from_numpy(matmul(self.config, a, b, threads=threads)[0])
            return pairs.diagonal(dim1=0, dim2=2).permute(2, 1, 0)
        for group in range(groups if results.numel() else 0):
            runs = _runs(a, group, a_rows), _runs(b, group, b_rows, taps)
            results[group] = torch.from_numpy(matmul(self.config, *runs, threads=threads)[0]).T
        return results

    def _count_weights(self, place: Hashable, weights: Tensor) -> None:
        if self._counted.get(place) != (counts := _counts_of(weights)):
            self._counted[place] = counts
            self.a = sum(self._counted.values(), BlockCounts())

    def _stored_product(self, place: Hashable, stored: StoredMatrix, inputs: torch.Tensor) -> torch.Tensor:
        weights = stored.weights
        a = dataclasses.replace(
            weights, shape=(1, *weights.shape), packed=weights.packed[None], scales=weights.scales[None]
        )
        self._count_weights(place, a)
        self.config = stored.config or self.config
        if stored.gain is not None:
            reading = (
                dataclasses.replace(self.config, in_type="fp32")
                if self._settings.weights_only
                else self.config
            )
            inputs = torch.from_numpy(adjust(reading, _array(inputs), stored.offset, stored.gain))
        elif not self._settings.weights_only:
            inputs = self._read(inputs)
        if self._settings.weights_only:
            return float_product(torch.from_numpy(decode(a)), inputs, None, None)
        config = self.config.operand_b()
        b = self._encode(config, inputs, **stored.inputs or self._settings.bases.arguments(config, self.name))
        self.b += _counts_of(b)
        return self._multiply(a, b, None)

    def _from_parts(self, place: Hashable, inputs: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
        parts = self._stored[place]
        products = [self._stored_product((place, index), part, inputs) for index, part in enumerate(parts)]
        own_bias = parts[0].bias
        return plus(
            torch.cat(products, -1) if len(parts) > 1 else products[0],
            bias if own_bias is None else torch.from_numpy(own_bias),
        )

    def _weight_product(
        self,
        parameter: str,
        place: Hashable,
        weights: torch.Tensor,
        inputs: torch.Tensor,
        taps: torch.Tensor | None,
        bias: torch.Tensor | None,
    ) -> torch.Tensor:
        """After `parameter`, a `Weight`'s `multiply`."""
        weights, inputs = autocast(weights), autocast(inputs)
        if self._settings.is_calibrating:
            self._settings.bases.observe(self.config.operand_b(), self.name, _array(self._read(inputs)))
            return float_product(weights, inputs, taps, bias)
        if self._settings.store is not None:
            if place not in self._stored:
                self._stored[place] = self._settings.store.find(parameter, weights[0])
            if not self._stored[place]:
                return float_product(weights, inputs, taps, bias)
            if taps is not None or len(weights) > 1:
                raise Error(f"{self.name} is a convolution, whose stored bits mxhw cannot use; exclude it")
            return self._from_parts(place, inputs, bias)
        # Nothing tells of a change through `.data` or NumPy, and to look for one costs as much as to encode.
        a = self._encode(self.config, weights)
        self._count_weights(place, a)
        if self._settings.weights_only:
            return float_product(torch.from_numpy(decode(a)).to(inputs.device), inputs, taps, bias)
        b = self._encode_input(self.config.operand_b(), inputs, self.name)
        self.b += _counts_of(b)
        return plus(self._multiply(a, b, taps).to(inputs.device), bias)

    def _input_product(self, names: tuple[str, str], a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        """The same for two activations."""
        configs = as_activations(self.config), self.config.operand_b()
        operands = list(zip(configs, (a, b), (f"{self.name}.{name}" for name in names), strict=True))
        if self._settings.is_calibrating:
            for config, values, name in operands:
                self._settings.bases.observe(config, name, _array(self._read(values)))
            return float_product(a, b, None, None)
        a_tensor, b_tensor = (self._encode_input(*operand) for operand in operands)
        self.a += _counts_of(a_tensor)
        self.b += _counts_of(b_tensor)
        product = self._multiply(a_tensor, b_tensor, None).to(b.device)
        # Neither operand's rotation has had the weights' factor.
        return product / self.config.block_size if self.config.rotate else product
