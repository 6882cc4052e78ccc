"""Calibrated bases and global scales, from the files of `mxhw analyze --write-bases` or from data seen."""

import json
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from .._config import FLOAT_SCALED, Config, encoding_fields, flag
from .._library import Error
from .._tuning import Range, needs_calibration

_NEWEST_VERSION = 3


def family_of(name: str) -> str:
    """The same for all the experts of one layer."""
    return re.sub(r"(?<=\.)\d+(?=(\.[^\d.][^.]*)*$)", "", name)


def _key(config: Config) -> str:
    """The options that a calibration depends on."""
    if config.format in FLOAT_SCALED and not config.rotate:
        return f"--format {config.format}"
    values = {name: getattr(config, name) for name in (*encoding_fields(config), "scale_rule")}
    return " ".join(
        flag(name) + ("" if value is True else f" {value}") for name, value in values.items() if value
    )


def _read(path: Path) -> tuple[Config, dict[str, Any]]:
    try:
        document = json.loads(path.read_bytes())
        version = document["version"]
        if version > _NEWEST_VERSION:
            raise Error(f"it is of version {version}; upgrade mxhw")
        config = Config.parse(" ".join(f"--{name}={value}" for name, value in document["config"].items()))
        if config.rotate and not document["of_activations"]:
            raise Error("they are for rotated weights; calibrate with --activations")
        is_nvfp4 = config.format in FLOAT_SCALED
        values = document["global_scales" if is_nvfp4 else "bases"]
        if not all(type(value) is int or (is_nvfp4 and type(value) is float) for value in values.values()):
            raise TypeError
    except Error as error:
        raise Error(f"cannot use the bases in {path}: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Error(f"{path} holds no bases; `mxhw analyze --write-bases` writes such a file") from None
    return config, values


class Bases:
    """Each operand takes its base from the file that was calibrated for its format."""

    def __init__(self, paths: Iterable[str | PathLike[str]], model_prefix: str) -> None:
        # Activations are captured from the model without its head, whose names lack this prefix.
        self._prefix = f"{model_prefix}."
        self._values: dict[str, dict[str, Any]] = {}
        self._seen: dict[str, Range] = {}
        self.settled: dict[str, dict[str, Any]] = {}  # for `encode`, by name, where there is no file
        self.were_used = False
        for path in paths:
            config, values = _read(Path(path))
            self._values.setdefault(_key(config), {}).update(values)

    def observe(self, config: Config, name: str, values: ArrayLike) -> None:
        self._seen.setdefault(name, Range(config)).add(values)
        self.settled[name] = self._seen[name].arguments()

    def _from_siblings(self, config: Config, name: str) -> dict[str, Any]:
        """An expert may have met no token."""
        siblings = [seen for other, seen in self._seen.items() if family_of(other) == family_of(name)]
        if not siblings:
            raise Error(f"the calibration never reached {name}; calibrate on a text that does")
        joined = Range(config)
        for seen in siblings:
            joined.merge(seen)
        return joined.arguments()

    def lacks(self, config: Config) -> bool:
        """Whether an operand needs a base or g, and must take it from its own values."""
        return needs_calibration(config) and not self._values and not self.settled

    def arguments(self, config: Config, name: str) -> dict[str, Any]:
        """What `encode` needs to be told for this tensor."""
        if self.settled and needs_calibration(config):
            return self.settled.get(name) or self.settled.setdefault(name, self._from_siblings(config, name))
        is_given_g = config.format in FLOAT_SCALED and _key(config) in self._values
        if not self._values or not (needs_calibration(config) or is_given_g):
            return {}
        if _key(config) not in self._values:
            raise Error(
                f"no file of bases is for {_key(config)}; write one with `mxhw analyze --write-bases` "
                "and those options"
            )
        self.were_used = True
        values = self._values[_key(config)]
        value = values.get(name, values.get(name.removeprefix(self._prefix)))
        if value is None:
            raise Error(f"the bases have nothing for {name}; calibrate on activations that include it")
        return {"global_scale" if config.format in FLOAT_SCALED else "base": value}
