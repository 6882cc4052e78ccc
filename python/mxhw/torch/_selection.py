"""Which layers are quantised, and how. Patterns and defaults are those of `mxhw analyze`."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

import torch

from .._config import Config
from .._library import Error

_EMBEDDINGS = ("*embed*", "*_emb", "*_embd", "emb", "wte", "wpe", "token_types", "shared.weight")
_NO_WEIGHTS = ("*bias", "*[nN]orm.weight", "A_log", "*_token", "*_table")
_HEADS = ("*lm_head", "embed_out", "head.weight", "classifier", "score", "predictions.decoder")


def _matches(patterns: Iterable[str], name: str) -> bool:
    """A pattern matches a name, or any run of its parts between dots."""
    return any(fnmatchcase(f".{name}.", f"*.{pattern}.*") for pattern in patterns)


def _is_left_by_default(name: str) -> bool:
    return name == "output.weight" or _matches(_EMBEDDINGS + _HEADS + _NO_WEIGHTS, name)


def matrices(model: torch.nn.Module) -> dict[torch.Tensor, list[str]]:
    """Each parameter that could feed a matrix product, with its names: a tied one has several."""
    found: dict[torch.Tensor, list[str]] = {}
    for name, parameter in model.named_parameters(remove_duplicate=False):
        if parameter.ndim >= 2 and parameter.is_floating_point():
            found.setdefault(parameter, []).append(name)
    return found


class Selection:
    def __init__(
        self,
        config: Config,
        own_configs: Mapping[str, Config],
        include: Iterable[str],
        exclude: Iterable[str],
    ) -> None:
        self._config = config
        self._own_configs = dict(own_configs)
        self._include = (include,) if isinstance(include, str) else tuple(include)
        self._exclude = (exclude,) if isinstance(exclude, str) else tuple(exclude)

    def check_patterns(self, names: list[str]) -> None:
        for pattern in (*self._own_configs, *self._include, *self._exclude):
            if not any(_matches([pattern], name) for name in names):
                example = f"; the names are like {names[len(names) // 2]!r}" if names else ""
                raise Error(f"the pattern {pattern!r} matches no layer{example}")

    def taken_name(self, names: list[str], shape: tuple[int, ...] = ()) -> str | None:
        """The name under which a matrix is quantised, if it is. A pattern may ask for a head."""
        if any(_matches(self._exclude, name) for name in names):
            return None
        if self._include:
            return next((name for name in names if _matches(self._include, name)), None)
        has_one_channel = len(shape) > 2 and shape[1] == 1  # as a depthwise convolution has
        return None if has_one_channel or any(map(_is_left_by_default, names)) else names[0]

    def config_of(self, name: str) -> Config:
        """The last pattern that matches counts."""
        own = [config for pattern, config in self._own_configs.items() if _matches([pattern], name)]
        return own[-1] if own else self._config

    def unused_patterns(self, names: list[str]) -> list[str]:
        return [pattern for pattern in self._own_configs if not any(_matches([pattern], n) for n in names)]
