"""The configuration: one field for each option of the command line."""

import dataclasses
import functools
from typing import Literal

from ._library import Error, Handle

Format = Literal["mxfp4", "mxfp6_e2m3", "mxfp6_e3m2", "mxfp8", "mxfp8_e4m3", "mxfp8_e5m2", "mxint8"]
FloatType = Literal["fp32", "bf16"]


@dataclasses.dataclass(frozen=True)
class Config:
    """`Config(**manifest["configuration"])` is that of a generated unit. A bad value raises Error."""

    format: Format = "mxfp4"
    _: dataclasses.KW_ONLY
    format_b: Format | None = None
    block_size: int = 32
    scale_bits: int = 8
    scale_bits_b: int | None = None
    scale_nan: bool = False
    scale_rule: Literal["floor", "ceil", "even", "rceil"] = "floor"
    rounding: Literal["ties-even", "ties-away", "ties-zero"] = "ties-even"
    overflow: Literal["saturate", "special"] = "saturate"
    anchor: Literal["top", "bottom"] = "top"
    in_type: FloatType = "bf16"
    out_type: FloatType = "fp32"
    acc: Literal["fp32", "exact", "truncate"] = "fp32"
    max_blocks: int = 1024
    scale_adapter: Literal["none", "widen", "narrow"] = "none"
    stages: int = 1
    rows: int = 2
    cols: int = 2
    ports: int = 1
    interleave: int = 1

    def __post_init__(self) -> None:
        for name in ("format", "format_b"):
            if getattr(self, name) == "mxfp8":
                object.__setattr__(self, name, "mxfp8_e4m3")
        handle(self)

    @property
    def element_bits(self) -> int:
        return handle(self).query("element_bits")

    @property
    def block_bytes(self) -> int:
        """The bytes that one block's packed elements take."""
        return handle(self).query("block_bytes")

    def operand_b(self) -> "Config":
        """This configuration with B's format and scale width in the place of A's, as needed to encode B."""
        return dataclasses.replace(
            self, format=self.format_b or self.format, scale_bits=self.scale_bits_b or self.scale_bits
        )


def _spell(name: str, value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if not text.isprintable() or " " in text:
        raise Error(f"{name} cannot be {value!r}")
    return f"--{name.replace('_', '-')}={text}"


@functools.lru_cache(maxsize=256)
def handle(config: Config) -> Handle:
    options = [_spell(name, value) for name, value in vars(config).items() if value is not None]
    return Handle("config", " ".join(options).encode())
