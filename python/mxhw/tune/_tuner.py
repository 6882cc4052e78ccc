"""Runs the float model once on all the windows, and tunes each matrix when its inputs arrive."""

import contextlib
import dataclasses
import math
from collections.abc import Hashable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._config import options_text, result_fields
from .._library import Error
from .._models._loading import Window
from .._progress import Progress
from .._tuning import Range
from ..torch._bases import family_of
from ..torch._products import Multiply, float_product
from ..torch._selection import Selection
from ..torch._stored import StoredMatrix, fingerprint
from ..torch._tracer import Attend, Tracer
from ..torch._weights import Matrix, head_name, matrices, part_name
from ._folder import TunedFolder
from ._matrix import round_unseen, tune_matrix
from ._moments import Moments
from ._sensitivity import Sensitivity


class _ReachedTheHeadError(Exception):
    """Ends the pass: nothing needs the logits, which would fill the memory."""


def _is_transposed(weights: Tensor) -> bool:
    return not weights.is_contiguous() and weights.T.is_contiguous()


def _kin_of(matrix: Matrix) -> str:
    """The same for all the experts of one layer."""
    return matrix.names[0] if len(matrix.shape) > 2 else family_of(matrix.layer)


@dataclasses.dataclass
class Target:
    """One arithmetic. All the targets of a pass take the same matrices."""

    selection: Selection
    folder: TunedFolder
    expert_inputs: dict[str, Range] = dataclasses.field(default_factory=dict)  # by kin

    def store(
        self, matrix: Matrix, name: str, weights: Tensor, mark: str, stored: StoredMatrix, tokens: int
    ) -> None:
        entry = {
            "name": part_name(name, matrix.part(weights)),
            "parameter": matrix.names[0],
            "fingerprint": mark,
            "options": options_text(self.selection.config_of(name), result_fields()),
            "weights": weights.numel(),
            "tokens": tokens,
        }
        self.folder.add(entry, stored, axis=0 if _is_transposed(weights) else 1)


class Tuner(Tracer):
    def __init__(
        self, model: Any, targets: list[Target], windows: list[Window], sensitivities: dict[str, Sensitivity]
    ) -> None:
        super().__init__(model)
        self._targets = targets
        self._tokens = torch.stack([window.tokens for window in windows])
        self._sensitivities = sensitivities
        self._steps = targets[0].folder.plan.steps
        self._head = head_name(model)
        self._taken = {
            parameter: matrix for parameter, matrix in matrices(model).items() if self._takes(matrix)
        }
        self._are_transposed: dict[str, bool] = {}  # for each kin of experts
        self._moments: Moments | None = None
        self._progress = Progress(
            "Tuning", sum(math.prod(each.shape[:-2]) for each in self._taken.values()), "matrices"
        )

    def _name(self, matrix: Matrix) -> str | None:
        return self._targets[0].selection.name_for_engine(matrix, self._head)

    def _takes(self, matrix: Matrix) -> bool:
        return self._name(matrix) is not None

    def _multiplier(self, matrix: Matrix) -> Multiply | None:
        name = self._name(matrix)
        if name is None and self._head in matrix.names:
            raise _ReachedTheHeadError
        return None if name is None else partial(self._multiply, matrix, name)

    def _attender(self, module: str) -> Attend | None:
        return None

    def _cannot_attend(self, module: str) -> None:
        pass

    def _cannot_take(self, layer: str, function: str) -> None:
        raise Error(f"{layer} goes into {function} in a form that mxhw cannot quantise; exclude it")

    def _multiply(
        self,
        matrix: Matrix,
        name: str,
        _place: Hashable,
        weights: Tensor,
        inputs: Tensor,
        taps: Tensor | None,
        bias: Tensor | None,
    ) -> Tensor:
        if taps is not None or len(weights) > 1:
            raise Error(f"{matrix.layer} is a convolution, which cannot be tuned; exclude it")
        if inputs.numel():
            try:
                self._tune(matrix, name, weights[0], inputs[0].contiguous(), bias)
            except Error as error:
                raise Error(f"{matrix.layer}: {error}") from None
            self._progress.advance()
        if self._head in matrix.names:
            raise _ReachedTheHeadError
        return float_product(weights, inputs, None, bias)

    def _moments_of(self, rows: Tensor, is_by_token: bool) -> Moments:
        """Layers that read one tensor, such as those of queries and keys, share them."""
        if self._moments is None or not self._moments.rows.equal(rows):
            self._moments = None  # which frees the memory first
            self._moments = Moments(
                rows, slice(None, None, self._tokens.shape[1]) if is_by_token else slice(0)
            )
        return self._moments

    def _tune(self, matrix: Matrix, name: str, weights: Tensor, rows: Tensor, bias: Tensor | None) -> None:
        for what, values in (("weights", weights), ("inputs", rows)):
            if not values.sum().isfinite():
                raise Error(f"its {what} hold a NaN or an infinity")
        is_by_token = len(rows) == self._tokens.numel() and len(matrix.shape) == 2 and "expert" not in name
        sensitivity = self._sensitivities.get(name)
        sensitivity = sensitivity if sensitivity and is_by_token and sensitivity.suits(weights) else None
        mark = fingerprint(weights)
        for target in self._targets:
            config = target.selection.config_of(name)
            if not is_by_token:
                self._are_transposed[_kin_of(matrix)] = _is_transposed(weights)
                target.expert_inputs.setdefault(_kin_of(matrix), Range(config.operand_b())).add(rows.numpy())
            if not target.folder.has(matrix.names[0], mark):
                stored = tune_matrix(
                    config, weights, bias, self._moments_of(rows, is_by_token), sensitivity, self._steps
                )
                target.store(matrix, name, weights, mark, stored, len(rows))

    def _round_unseen_experts(self, parameter: Tensor, matrix: Matrix, name: str) -> None:
        bias = getattr(matrix.owners[0], "bias", None) if parameter.ndim == 2 else None
        for expert in parameter.detach().float().reshape(-1, *parameter.shape[-2:]):
            weights = expert.T if self._are_transposed[_kin_of(matrix)] else expert
            mark = fingerprint(weights)
            for target in self._targets:
                if not target.folder.has(matrix.names[0], mark):
                    inputs = target.expert_inputs[_kin_of(matrix)]
                    stored = round_unseen(
                        target.selection.config_of(name), weights, bias, inputs, self._steps
                    )
                    target.store(matrix, name, weights, mark, stored, 0)

    def run(self) -> None:
        with torch.no_grad(), self._progress:
            with self, contextlib.suppress(_ReachedTheHeadError):
                self._model(input_ids=self._tokens, use_cache=False)
            self._moments = None
            for parameter, matrix in self._taken.items():
                if _kin_of(matrix) in self._are_transposed:
                    self._round_unseen_experts(parameter, matrix, self._name(matrix) or "")

    def left_out(self) -> list[str]:
        done = {entry["parameter"] for entry in self._targets[0].folder.entries}
        return [matrix.layer for matrix in self._taken.values() if matrix.names[0] not in done]
