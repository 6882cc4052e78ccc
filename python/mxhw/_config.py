"""The configuration: one field for each option of the command line."""

import contextlib
import dataclasses
import functools
import operator
from typing import Any, Literal, cast

import numpy as np

from ._declarations import FUNCTIONS, OptionValue
from ._library import Error, Handle, call

Format = Literal[
    "mxfp4",
    "mxfp6_e2m3",
    "mxfp6_e3m2",
    "mxfp8",
    "mxfp8_e4m3",
    "mxfp8_e5m2",
    "mxint8",
    "mxint4",
    "mxint6",
    "nvfp4",
    "nvfp4_e5m3",
]
FLOAT_SCALED = ("nvfp4", "nvfp4_e5m3")  # these have a global scale, and no base
FloatType = Literal["fp32", "bf16"]


@dataclasses.dataclass(frozen=True)
class Config:
    """`Config(**manifest["configuration"])` is that of a generated unit. A bad value raises Error."""

    format: Format | str = "mxfp4"  # a CycleModel also takes a list: "mxfp4+mxfp8"
    _: dataclasses.KW_ONLY
    format_b: Format | str | None = None
    block_size: int = cast(int, None)  # becomes 32, or 16 if either operand is NVFP4
    scale_bits: int = 8
    scale_bits_b: int | None = None
    scale_nan: bool = False
    scale_rule: Literal["floor", "ceil", "even", "rceil"] = "floor"
    rounding: Literal["ties-even", "ties-away", "ties-zero"] = "ties-even"
    overflow: Literal["saturate", "special"] = "saturate"
    anchor: Literal["top", "bottom"] = "top"
    in_type: FloatType = "bf16"
    out_type: FloatType = "fp32"
    acc: Literal["fp32", "exact", "truncate", "blackwell"] = "fp32"
    max_blocks: int = 1024
    scale_adapter: Literal["none", "widen", "narrow"] = "none"
    stages: int = 1
    rows: int = 2
    cols: int = 2
    ports: int = 1
    interleave: int = 1
    scale_mantissa: int = 0
    scale_mantissa_b: int | None = None
    handshake: Literal["lockstep", "registered"] = "lockstep"
    reset: Literal["async-low", "async-high", "sync-low", "sync-high"] = "async-low"
    double_buffer: bool = False
    double_rate: bool = False
    clock_gating: bool = False
    idle_gating: bool = False
    zero_gating: bool = False
    mapping: Literal["area", "timing"] = "area"
    bus_bits: int = 128
    buffer_bytes: int = 65536
    rotate: bool = False

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, _checked(name, value))
        object.__setattr__(self, "block_size", _option(_open(self), "block_size"))

    @classmethod
    def parse(cls, options: str) -> "Config":
        """Reads options as the command line spells them: "--format nvfp4 --acc exact"."""
        words = options.split()
        parsed = Handle("config", _without_controls("the options", " ".join(words)).encode())
        given = {word.partition("=")[0] for word in words}
        fields = {name: _option(parsed, name) for name in _KINDS}
        # An option of the activations stays None, and so follows the weights', unless something set it.
        follower = cls(
            **{
                name: value
                for name, value in fields.items()
                if not name.endswith("_b") or flag(name) in given
            }
        )
        for name in (name for name in _KINDS if name.endswith("_b")):
            if fields[name] != _option(handle(follower), name):
                follower = dataclasses.replace(follower, **{name: fields[name]})
        return follower

    @property
    def element_bits(self) -> int:
        return handle(self).query("element_bits")

    @property
    def block_bytes(self) -> int:
        """The bytes that one block's packed elements take."""
        return handle(self).query("block_bytes")

    def operand_b(self) -> "Config":
        """This configuration with B's format and scale in the place of A's, as needed to encode B."""
        return _operand_b(self)


class RotatedActivations(Config):
    """What `operand_b` gives under `rotate`, since weights take a factor that activations do not."""


# Each field's type, apart from None.
_KINDS: dict[str, type] = {
    field.name: bool if field.type is bool else int if field.type in (int, int | None) else str
    for field in dataclasses.fields(Config)
}


def flag(name: str) -> str:
    """A field's option on the command line."""
    return "--" + name.replace("_", "-")


@functools.cache
def fields_with(*roles: str) -> tuple[str, ...]:
    """Those whose options have any of these roles, as `mxhw_option_role` names them."""
    role_of = FUNCTIONS["option_role"]
    return tuple(name for name in _KINDS if role_of(flag(name)[2:].encode()).decode() in roles)


def result_fields() -> tuple[str, ...]:
    """Those that decide what a model computes."""
    return fields_with("storage", "storage_b", "encoder", "input", "accumulator")


def _without_controls(name: str, text: str) -> str:
    if not text.isprintable():
        raise Error(f"{name} cannot be {text!r}")
    return text


def _checked(name: str, value: object) -> object:
    """The value in the field's own type. None stands for the default."""
    kind = _KINDS[name]
    is_switch = isinstance(value, bool | np.bool_)
    if value is None:
        return getattr(Config, name)
    if kind is bool and is_switch:
        return bool(value)
    if kind is int and isinstance(value, int | np.integer) and not is_switch:
        return operator.index(value)
    if kind is str and isinstance(value, str) and " " not in value:
        return "mxfp8_e4m3" if value == "mxfp8" else _without_controls(name, value)
    wanted = {bool: "True or False", int: "an integer", str: "one word"}[kind]
    raise Error(f"{name} must be {wanted}, not {value!r}")


def _option(config: Handle, name: str) -> Any:
    value = OptionValue()
    call("get_option", config, flag(name).removeprefix("--").encode(), value)
    text = value.text.decode()
    return text == "true" if _KINDS[name] is bool else _KINDS[name](text)


@functools.lru_cache(maxsize=256)
def _operand_b(config: Config) -> Config:
    b = Handle("config", handle(config), maker="operand_b")
    changes = {name: _option(b, name) for name in _KINDS if f"{name}_b" in _KINDS}
    if changes["format"] in FLOAT_SCALED:
        changes["scale_rule"] = Config.scale_rule  # it takes no other
    return (RotatedActivations if config.rotate else Config)(**vars(config) | changes)


def as_activations(config: Config) -> Config:
    """Operand A's format, for an activation that takes the weights' place."""
    return dataclasses.replace(config, format_b=None, scale_bits_b=None, scale_mantissa_b=None).operand_b()


@functools.lru_cache(maxsize=256)
def options_text(config: Config, fields: tuple[str, ...]) -> str:
    """As `Config.parse` reads them, without those that it would assume."""
    words = [f"--format {config.format}"]
    assumed = Config.parse(words[0])
    for name in fields:
        value = getattr(config, name)
        if value != getattr(assumed, name):
            words.append(flag(name) + ("" if value is True else f" {value}"))
            with contextlib.suppress(Error):  # the words may make sense only with one that is still to come
                assumed = Config.parse(" ".join(words))
    return " ".join(words)


def has_base(config: Config) -> bool:
    return config.scale_bits < 8 or config.scale_mantissa > 0


def encoding_fields(config: Config) -> tuple[str, ...]:
    """The fields that say what operand A's bytes mean."""
    return tuple(name for name in fields_with("storage") if name != "scale_nan" or has_base(config))


def _open(config: Config) -> Handle:
    options = [
        f"{flag(name)}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in vars(config).items()
        if value is not None
    ]
    opened = Handle("config", " ".join(options).encode())
    return Handle("config", opened, maker="operand_b") if isinstance(config, RotatedActivations) else opened


handle = functools.lru_cache(maxsize=256)(_open)
