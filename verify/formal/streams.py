"""The valid/ready rules of the clocked units."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from workshop import Fault, Macros, Method, Port, Proof, Workshop

HANDSHAKE = {"clk", "rst_n", "rst", "in_valid", "in_ready", "in_last", "out_valid", "out_ready", "out_last"}

LOSES = Fault("results lost in a stall", macro="LOSES_RESULTS")
DOUBLES = Fault("beats taken twice", macro="DOUBLES_BEATS")
# Only the data registers have no reset.
CHANGES = Fault(
    "data registers that ignore a stall", ("opt_dff -nosdff; techmap -map statements/no_enable.v",)
)

Beat = dict[str, int]  # by port; the others are 0


@dataclass(frozen=True)
class Unit:
    """A plain beat, whose results are all alike, and what differs in a marked beat and in its results."""

    options: str
    plain: Beat
    marked: Beat
    marked_results: list[Beat]
    plain_result: Beat = field(default_factory=dict)
    interleave: int = 1
    longest_run: int = 0  # 0 for no limit


def fp32(*values: float) -> int:
    return int.from_bytes(struct.pack(f"<{len(values)}f", *values), "little")


# The E2M1 codes 2, 4, 5 and 7 are 1, 2, 3 and 6.
STATELESS = [
    Unit("scale-pack --scale-bits 4", {"in_code": 100, "base": 100}, {"in_code": 105}, [{"out_scale": 5}]),
    Unit(
        "scale-unpack --scale-bits 4", {"base": 100}, {"in_scale": 5}, [{"out_code": 105}], {"out_code": 100}
    ),
    Unit("quant --block-size 2", {}, {"in_data": 0x40C0_3F80}, [{"out_elems": 0x72, "out_scale": 127}]),
    Unit("dequant --block-size 2", {"in_scale": 127}, {"in_elems": 0x72}, [{"out_data": fp32(1, 6)}]),
    Unit("dot --block-size 2", {}, {"a_elems": 0x72, "b_elems": 0x22}, [{"out_sum": 7 * 4}]),
]
SPAN = Unit(
    "scale-span --scale-bits 4",
    {"in_zero": 1},
    {"in_zero": 0, "in_code": 105},
    [{"out_base": 105, "out_lo": 105, "out_hi": 105}],
    {"out_b_min": 1},
)


def mac(accumulator: str) -> Unit:
    """Every scale is 1, and the marked product is 1 times 3."""
    options = f"mac --block-size 1 --acc {accumulator}"
    marked, results = {"a_elems": 0x42, "b_elems": 0x25}, [{"out_data": fp32(3)}]
    if accumulator != "exact":
        return Unit(options, {"a_scale": 0x7F7F, "b_scale": 0x7F7F}, marked, results)
    options += " --scale-bits 2 --max-blocks 4"
    return Unit(options, {"a_base": 127, "b_base": 127}, marked, results, longest_run=4)


def array(accumulator: str, rows: int, cols: int, ports: int, interleave: int) -> Unit:
    """The marked beat has the rows 1 and 2, and the columns 3 and 1. Any others are 0."""
    cell = mac(accumulator)
    shape = f" --rows {rows} --cols {cols} --ports {ports} --interleave {interleave}"
    sums = [a * b for a in (1, 2, 0, 0)[:rows] for b in (3, 1, 0, 0)[:cols]]
    results = [{"out_data": fp32(*sums[first : first + ports])} for first in range(0, len(sums), ports)]
    options = cell.options.replace("mac", "array") + shape
    return replace(cell, options=options, marked_results=results, interleave=interleave)


def literal(ports: list[Port], *beats: Beat) -> str:
    """The beats as one Verilog constant, the first lowest. A port takes the bits of its value that fit."""
    words = [f"{p.width}'d{beat.get(p.name, 0) % 2**p.width}" for beat in beats for p in ports]
    return "{" + ", ".join(reversed(words)) + "}"


def connections(ports: list[Port], bus: str) -> Iterator[str]:
    offset = 0
    for port in ports:
        yield f".{port.name}({bus}[{offset} +: {port.width}])"
        offset += port.width


def prepare(unit: Unit, stages: int, workshop: Workshop) -> Macros:
    ports = workshop.generate(f"{unit.options} --stages {stages}")
    inputs = [port for port in ports if port.is_input and port.name not in HANDSHAKE]
    outputs = [port for port in ports if not port.is_input and port.name not in HANDSHAKE]
    is_registered = "--handshake registered" in unit.options
    waiting_answer = unit.interleave * len(unit.marked_results) if "--double-buffer" in unit.options else 0
    return {
        "RESET_PORT": ".rst(!rst_n)" if any(port.name == "rst" for port in ports) else ".rst_n(rst_n)",
        "RESETS_AT_ONCE": int("--reset sync" not in unit.options),
        "IS_REGISTERED": int(is_registered),
        "BUFFERED_RESULTS": is_registered + waiting_answer,
        **{f"HAS_{port.name.upper()}": 1 for port in ports if port.name.endswith("_last")},
        "DATA_PORTS": ", ".join([*connections(inputs, "in_data"), *connections(outputs, "out_data")]),
        "IN_BITS": sum(port.width for port in inputs),
        "OUT_BITS": sum(port.width for port in outputs),
        "STAGES": stages,
        "INTERLEAVE": unit.interleave,
        "RESULTS_OF_A_RUN": len(unit.marked_results),
        "LONGEST_RUN": unit.longest_run,
        "PLAIN": literal(inputs, unit.plain),
        "MARKED": literal(inputs, unit.plain | unit.marked),
        "PLAIN_RESULT": literal(outputs, unit.plain_result),
        "MARKED_RESULTS": literal(outputs, *(unit.plain_result | result for result in unit.marked_results)),
    }


def varied_proof(statement: str, unit: Unit, options: str, stages: int, method: Method) -> Proof:
    varied = replace(unit, options=f"{unit.options} {options}")
    return Proof(
        statement,
        f"{varied.options} --stages {stages}",
        partial(prepare, varied, stages),
        method,
        (LOSES, DOUBLES) if statement == "counts" else (CHANGES,),
        is_quick=unit == STATELESS[0],
    )


def interface_proofs() -> Iterator[Proof]:
    """A buffer keeps a result only from the states that it can reach, so `order` stands in for `hold`."""
    registered = "--handshake registered"
    for unit, options, stages in (
        (STATELESS[0], registered, 1),
        (STATELESS[2], f"{registered} --reset sync-low", 3),
        (SPAN, f"{registered} --reset async-high", 2),
        (mac("exact"), f"{registered} --reset sync-high", 3),
        (mac("fp32"), "--reset sync-low", 2),
        (array("exact", 2, 2, 2, 1), "--double-buffer", 3),
        (array("exact", 2, 2, 1, 1), f"--double-buffer {registered}", 2),
        (array("truncate", 1, 2, 1, 2), "--double-buffer --reset async-high", 2),
        (array("truncate", 1, 1, 1, 3), f"--double-buffer {registered}", 1),
    ):
        for statement in ("counts", "order"):
            yield varied_proof(statement, unit, options, stages, Method.INDUCTION)

    # Only wide units run on credits. With idle gating, the registers of the dot's unused lanes settle to 0.
    dot = replace(STATELESS[4], options="dot --block-size 64")
    yield varied_proof("counts", dot, registered, 3, Method.INDUCTION)
    order = varied_proof("order", dot, f"{registered} --idle-gating", 3, Method.SETTLED_INDUCTION)
    yield replace(order, faults=(LOSES, DOUBLES))  # its registers rightly ignore a stall
    tile_options = f"--double-buffer {registered} --reset sync-high"
    yield varied_proof("counts", array("exact", 3, 4, 1, 1), tile_options, 3, Method.SETTLED_INDUCTION)


def proofs() -> Iterator[Proof]:
    yield from interface_proofs()
    macs = [mac(accumulator) for accumulator in ("exact", "fp32", "truncate")]
    arrays = [array("exact", 2, 2, 2, 1), array("fp32", 1, 2, 1, 2), array("truncate", 1, 1, 1, 3)]
    quick = [STATELESS[0], macs[0]]
    for unit in [*STATELESS, SPAN, *macs, *arrays]:
        for stages in (1, 3):
            for statement, method, faults in (
                ("counts", Method.INDUCTION, (LOSES, DOUBLES)),
                ("hold", Method.ANY_STATE, (CHANGES,)),
                ("order", Method.INDUCTION, (CHANGES,)),
            ):
                design = f"{unit.options} --stages {stages}"
                is_quick = stages == 3 and unit in quick
                yield Proof(
                    statement, design, partial(prepare, unit, stages), method, faults, is_quick=is_quick
                )
