"""Which layers are quantised, and how. Patterns and defaults are those of `mxhw analyze`."""

import json
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

import torch

from .._config import Config
from .._library import Error
from ._tracer import WEIGHTED_MODULES
from ._weights import Matrix

_LAYER_NAMES = json.loads((Path(__file__).parents[1] / "layer_names.json").read_bytes())
_TABLES = (torch.nn.Embedding, torch.nn.EmbeddingBag)


def matches(patterns: Iterable[str], name: str) -> bool:
    """A pattern matches a name, or any run of its parts between dots."""
    return any(fnmatchcase(f".{name}.", f"*.{pattern}.*") for pattern in patterns)


def _ends_as(kind: str, name: str) -> bool:
    parts = name.split(".")
    return any(fnmatchcase(".".join(parts[-1 - each.count(".") :]), each) for each in _LAYER_NAMES[kind])


class Selection:
    def __init__(
        self,
        config: Config,
        own_configs: Mapping[str, Config],
        include: Iterable[str],
        exclude: Iterable[str],
        matrices: Iterable[Matrix],
    ) -> None:
        self._matrices = [name for matrix in matrices for name in matrix.names]
        self._taken: dict[tuple[str, ...], str | None] = {}
        self._config = config
        self._own_configs = dict(own_configs)
        self._include = (include,) if isinstance(include, str) else tuple(include)
        self._exclude = (exclude,) if isinstance(exclude, str) else tuple(exclude)

    def check_patterns(self, names: list[str]) -> None:
        for pattern in (*self._own_configs, *self._include, *self._exclude):
            if not any(matches([pattern], name) for name in names):
                example = f"; the names are like {names[len(names) // 2]!r}" if names else ""
                raise Error(f"the pattern {pattern!r} matches no layer{example}")

    def _is_named(self, kind: str, layer: str) -> bool:
        """A module of several matrices is a network, and its name says nothing of any one of them."""
        while not _ends_as(kind, layer):
            layer = layer.rpartition(".")[0]
            if not layer or sum(name.startswith(f"{layer}.") for name in self._matrices) > 1:
                return False
        return True

    def _is_left_by_default(self, name: str, owner: torch.nn.Module) -> bool:
        layer = name.removesuffix(".weight")
        if layer != name and layer in _LAYER_NAMES["top_heads"]:
            return True
        if isinstance(owner, _TABLES) or self._is_named("heads", layer):
            return True
        # The other names only guess that a matrix is in no product, and the module's type may know better.
        if (
            isinstance(owner, (*WEIGHTED_MODULES, torch.nn.RNNBase, torch.nn.RNNCellBase))
            and ".weight" in f".{name}"
        ):
            return False
        return self._is_named("embeddings", layer) or _ends_as(
            "idle_parameters" if layer == name else "idle_modules", layer
        )

    def _choose(self, matrix: Matrix) -> str | None:
        if any(matches(self._exclude, name) for name in matrix.names):
            return None
        if self._include:
            return next((name for name in matrix.names if matches(self._include, name)), None)
        is_left = matrix.has_one_channel or any(map(self._is_left_by_default, matrix.names, matrix.owners))
        return None if is_left else matrix.names[0]

    def taken_name(self, matrix: Matrix) -> str | None:
        """The name under which a matrix is quantised, if it is. A pattern may ask for a head."""
        key = tuple(matrix.names)
        if key not in self._taken:
            self._taken[key] = self._choose(matrix)
        return self._taken[key]

    def name_for_engine(self, matrix: Matrix, head: str) -> str | None:
        """The same, but an engine takes the head too, which `eval` leaves in FP32 by default."""
        return head if head in matrix.names and self.takes_product(head) else self.taken_name(matrix)

    def takes_product(self, name: str) -> bool:
        """The same for one of attention's."""
        return not matches(self._exclude, name) and (not self._include or matches(self._include, name))

    def config_of(self, name: str) -> Config:
        """The last pattern that matches counts."""
        own = [config for pattern, config in self._own_configs.items() if matches([pattern], name)]
        return own[-1] if own else self._config

    def unused_patterns(self, names: list[str]) -> list[str]:
        return [pattern for pattern in self._own_configs if not any(matches([pattern], n) for n in names)]
