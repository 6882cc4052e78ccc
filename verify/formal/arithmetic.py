"""The scale units' round trip, the multiplier lanes and the compressor trees."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product, zip_longest

from workshop import Macros, Method, Port, Proof, Workshop

# The parameters of statements/element.v, from OCP Microscaling v1.0: bits, exponent bits, special values.
FORMATS = {
    "mxfp4": (4, 2, "none"),
    "mxfp6_e2m3": (6, 2, "none"),
    "mxfp6_e3m2": (6, 3, "none"),
    "mxfp8_e4m3": (8, 4, "nan"),
    "mxfp8_e5m2": (8, 5, "ieee"),
    "mxint8": (8, 0, "none"),
    # With one exponent bit, the value is the magnitude in units.
    "mxint4": (4, 1, "none"),
    "mxint6": (6, 1, "none"),
}
TREE = "dut_tree"

Bit = tuple[str, int]  # of a port


def prepare_round_trip(bits: int, has_nan: bool, options: str, workshop: Workshop) -> Macros:
    for unit in ("pack", "unpack"):
        workshop.generate(f"scale-{unit} {options} --stages 0", unit)
    return {"BITS": bits, "HAS_NAN": int(has_nan)}


def dot(a: str, b: str, size: int, options: str = "") -> str:
    return f"dot --format {a} --format-b {b} --block-size {size} --stages 0{options}"


def format_macros(a: str, b: str, size: int) -> dict[str, int | str]:
    macros: dict[str, int | str] = {"K": size}
    value_bits = size.bit_length() + 1
    for side, (bits, exponent_bits, specials) in (("A", FORMATS[a]), ("B", FORMATS[b])):
        macros |= {f"{side}_BITS": bits, f"{side}_FORMAT": f'{bits}, {exponent_bits}, "{specials}"'}
        value_bits += 2**exponent_bits + bits - exponent_bits
    return macros | {"VALUE_BITS": value_bits}


def prepare_products(a: str, b: str, size: int, workshop: Workshop, options: str = "") -> Macros:
    widths = {port.name: port.width for port in workshop.generate(dot(a, b, size, options))}
    return format_macros(a, b, size) | {"SUM_BITS": widths["out_sum"]}


def tree_ports(workshop: Workshop) -> list[Port]:
    workshop.yosys(f"read_verilog -lib {TREE}.v; write_json tree.json")
    ports = json.loads((workshop.folder / "tree.json").read_text())["modules"][TREE]["ports"]
    return [Port(name, port["direction"] == "input", len(port["bits"])) for name, port in ports.items()]


def signed_digits(weight: int, width: int) -> Iterator[tuple[int, str]]:
    """The fewest powers of two that add up to the weight, modulo 2^width, as columns and signs."""
    for column in range(width):
        if weight % 2:
            digit = 2 - weight % 4
            yield column, "+" if digit > 0 else "-"
            weight -= digit
        weight //= 2


def tree_macros(inputs: list[Port], output: Port, order: list[Bit]) -> Macros:
    """Connects the tree to `sum`, and to the vector `bits` in that order."""
    links = [f".{output.name}(sum)"]
    for port in inputs:
        wires = (f"bits[{order.index((port.name, index))}]" for index in reversed(range(port.width)))
        links.append(f".{port.name}({{{', '.join(wires)}}})")
    return {"IN_BITS": len(order), "SUM_BITS": output.width, "PORTS": ", ".join(links)}


def prepare_tree(design: str, workshop: Workshop) -> Macros:
    """Finds each input bit's weight by raising it alone, and writes the weighted bits as rows to add."""
    workshop.generate(design)
    ports = tree_ports(workshop)
    inputs = [port for port in ports if port.is_input]
    (output,) = (port for port in ports if not port.is_input)
    bits = [(port.name, index) for port in inputs for index in range(port.width)]
    workshop.define(tree_macros(inputs, output, bits))
    workshop.lint("weights")
    workshop.run("iverilog", "-y", ".", "-o", "weights", "macros.vh", "statements/weights.v")
    constant, *sums = map(int, workshop.run("vvp", "weights").split())
    digits = {bit: list(signed_digits(s - constant, output.width)) for bit, s in zip(bits, sums, strict=True)}

    # The decision diagram of a sum stays small if its inputs come column by column, from the top.
    bits.sort(key=lambda bit: digits[bit], reverse=True)
    columns: dict[tuple[int, str], list[str]] = defaultdict(list)
    for place, bit in enumerate(bits):
        for digit in digits[bit]:
            columns[digit].append(f"bits[{place}]")
    total = f"{output.width}'d{constant}"
    for sign in "+-":
        top_down = (columns[column, sign] for column in reversed(range(output.width)))
        total += "".join(f" {sign} {{{', '.join(row)}}}" for row in zip_longest(*top_down, fillvalue="1'b0"))
    return {**tree_macros(inputs, output, bits), "ROWS_ADDED": total}


def proofs() -> Iterator[Proof]:
    for bits, has_nan in product(range(1, 8), (False, True)):
        options = f"--scale-bits {bits}" + " --scale-nan" * has_nan
        prepare = partial(prepare_round_trip, bits, has_nan, options)
        yield Proof(
            "round_trip", options, prepare, Method.SAT, modules=("pack", "unpack"), is_quick=bits == 4
        )

    for a, b in product(FORMATS, repeat=2):
        is_quick = (a, b) == ("mxfp4", "mxfp8_e5m2")
        yield Proof("lane", dot(a, b, 4), partial(prepare_products, a, b, 4), Method.BDD, is_quick=is_quick)

    gated = " --zero-gating"
    for statement, name in (("dot", "mxfp4"), ("lane", "mxfp8_e5m2"), ("lane", "mxint8")):
        prepare = partial(prepare_products, name, name, 4, options=gated)
        yield Proof(statement, dot(name, name, 4, gated), prepare, Method.BDD)

    for name in ("mxfp4", "mxint4"):
        prepare = partial(prepare_products, name, name, 4)
        yield Proof("dot", dot(name, name, 4), prepare, Method.BDD, is_quick=name == "mxfp4")

    for name, size in product(FORMATS, (4, 8)):
        if (name, size) == ("mxint8", 8):  # Booth digits make that 40 rows
            continue
        design = dot(name, name, size)
        is_quick = (name, size) == ("mxfp4", 8)
        yield Proof(
            "tree", design, partial(prepare_tree, design), Method.BDD, modules=(TREE,), is_quick=is_quick
        )
