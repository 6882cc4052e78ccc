"""The path of a scale with a fraction: how quant chooses it, and how dequant and mac apply it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from arithmetic import FORMATS, format_macros
from workshop import Macros, Method, Proof, Workshop


@dataclass(frozen=True)
class Operand:
    format: str = "mxfp4"
    scale_bits: int = 8
    mantissa_bits: int = 3

    @property
    def float_bits(self) -> int:
        """The exponent bits of a floating scale, or 0."""
        return {"nvfp4": 4, "nvfp4_e5m3": 5}.get(self.format, 0)

    @property
    def elements(self) -> str:
        return "mxfp4" if self.float_bits else self.format

    def options(self, suffix: str = "") -> str:
        scale = f" --scale-bits{suffix} {self.scale_bits} --scale-mantissa{suffix} {self.mantissa_bits}"
        return f"--format{suffix} {self.format}" + ("" if self.float_bits else scale)

    def macros(self, side: str, has_nan: bool) -> Macros:
        bits, exponent_bits, _ = FORMATS[self.elements]
        bias = max(2 ** (exponent_bits - 1) - 1, 1) if exponent_bits else 0
        return {
            f"{side}_UNIT": f"({1 - bias - (bits - 1 - exponent_bits)})",
            f"{side}_SCALE_BITS": self.scale_bits,
            f"{side}_MANTISSA_BITS": self.mantissa_bits,
            f"{side}_SCALE": f"{self.scale_bits}, {self.mantissa_bits}, {int(has_nan)}, {self.float_bits}",
        }


NVFP4 = Operand("nvfp4")
NVFP4_E5M3 = Operand("nvfp4_e5m3")
E4M4 = Operand(mantissa_bits=4)
INT4 = Operand("mxint4", 8, 4)
INT6 = Operand("mxint6", 8, 4)
INT4_E2M2 = Operand("mxint4", 4, 2)
E2M2 = Operand(scale_bits=4, mantissa_bits=2)


def generate(design: str, a: Operand, b: Operand, workshop: Workshop) -> dict[str, int | str]:
    workshop.generate(design)
    has_nan = "--scale-nan" in design
    return {
        **format_macros(a.elements, b.elements, 1),
        **a.macros("A", has_nan),
        **b.macros("B", has_nan),
        "HAS_NAN": int(has_nan),
    }


def prepare_quant(design: str, operand: Operand, workshop: Workshop) -> Macros:
    bits, exponent_bits, specials = FORMATS[operand.elements]
    mantissa_bits = bits - 1 - exponent_bits
    return generate(design, operand, operand, workshop) | {
        "FLOAT_BITS": operand.float_bits,
        "IS_UPWARD": int("ceil" in design),
        "ELEMENT_MANTISSA_BITS": mantissa_bits,
        "LARGEST": 2 ** (bits - 1) - 1 - {"none": 0, "nan": 1, "ieee": 2**mantissa_bits}[specials],
    }


def prepare_dequant(design: str, operand: Operand, workshop: Workshop) -> Macros:
    return generate(design, operand, operand, workshop) | {"OUT_BITS": 16 if "bf16" in design else 32}


def prepare_mac(design: str, a: Operand, b: Operand, workshop: Workshop) -> Macros:
    """Sixteen bits of base beside sixteen of scale are too many for a decision diagram."""
    return generate(design, a, b, workshop) | {
        "FLUSHES": int("truncate" in design),
        "FIXES_BASES": int(a == b == E4M4),
    }


def proofs() -> Iterator[Proof]:
    for operand, options in (
        (NVFP4, ""),
        (NVFP4_E5M3, ""),
        (E4M4, ""),
        (INT4, ""),
        (INT6, ""),
        (E4M4, " --scale-rule ceil --scale-nan"),
        (Operand("mxfp6_e2m3", 6, 2), ""),
        (Operand("mxfp8_e4m3", 8, 3), ""),
    ):
        design = f"quant {operand.options()}{options} --in-type fp32 --block-size 2 --stages 0"
        prepare = partial(prepare_quant, design, operand)
        yield Proof("quantised", design, prepare, Method.SAT, is_quick=operand == NVFP4)

    for operand in (
        NVFP4,
        NVFP4_E5M3,
        E4M4,
        INT4,
        INT6,
        Operand("mxfp8_e4m3", 8, 4),
        Operand("mxfp8_e5m2", 8, 7),
    ):
        for options in (
            " --out-type fp32",
            " --out-type bf16" + ("" if operand.float_bits else " --scale-nan"),
        ):
            design = f"dequant {operand.options()}{options} --block-size 1 --stages 0"
            is_quick = operand == NVFP4 and "bf16" in options
            yield Proof(
                "decoded", design, partial(prepare_dequant, design, operand), Method.SAT, is_quick=is_quick
            )

    for a, b, options in (
        (E4M4, E4M4, ""),
        (NVFP4, NVFP4, ""),
        (NVFP4_E5M3, NVFP4_E5M3, ""),
        (INT4_E2M2, INT4_E2M2, ""),
        (E2M2, E2M2, " --scale-nan"),
    ):
        for accumulator in ("exact", "fp32", "truncate"):
            design = f"mac {a.options()} {b.options('-b')}{options} --acc {accumulator} --block-size 1"
            is_quick = a == NVFP4 and accumulator == "exact"
            yield Proof(
                "scaled", design, partial(prepare_mac, design, a, b), Method.THREE_CLOCKS, is_quick=is_quick
            )
