"""The engine's rules on its two buses."""

from collections.abc import Iterator
from functools import partial

from workshop import Fault, Macros, Method, Proof, Workshop

ENGINE = (
    "engine --rows 1 --cols 1 --block-size 2 --scale-bits 2 --acc exact --max-blocks 4 --reset sync-low "
    "--bus-bits 32 --buffer-bytes 100"
)


def tied(net: str, level: int) -> Fault:
    return Fault(f"{net} stuck at {level}", (f"cd dut; connect -nomap -set u_core.{net} 1'b{level}; cd",))


AXI_RULES = {
    "offers_hold": tied("u_axi_write.places", 1),
    "each_access_has_one_answer": tied("u_registers.bready", 0),
    "last_ends_a_burst": tied("u_axi_write.opens", 1),
    "bursts_stay_in_a_page": tied("u_axi_read.u_bursts.is_final", 1),
}


def for_rule(rule: str, workshop: Workshop) -> Macros:
    workshop.generate(ENGINE)
    return {"RULE": rule}


def proofs() -> Iterator[Proof]:
    for rule, fault in AXI_RULES.items():
        yield Proof("axi", f"{rule}, of {ENGINE}", partial(for_rule, rule), Method.INDUCTION, (fault,))
