"""The engine's rules on its two buses."""

from collections.abc import Iterator
from functools import partial

from workshop import Fault, Macros, Method, Proof, Workshop

ENGINE = (
    "engine --rows 1 --cols 1 --block-size 2 --scale-bits 2 --acc exact --max-blocks 4 --reset sync-low "
    "--bus-bits 32 --buffer-bytes 100"
)


def edited(name: str, module: str, right: str, wrong: str) -> Fault:
    return Fault(name, edit=(f"dut_{module}.v", right, wrong))


AXI_RULES = {
    "offers_hold": edited("a burst that does not wait", "axi_write", "(awvalid & ~awready)", "1'b0"),
    "each_access_has_one_answer": edited("a lost answer", "registers", "is_write ? bready : rready", "1'b1"),
    "last_ends_a_short_burst": edited(
        "bursts with no end", "axi_write", "wlast <= words_left == 8'd0", "wlast <= 1'b0"
    ),
    "bursts_stay_in_a_page": edited("longer bursts", "bursts", ": ~first_word", ": 8'hFF"),
}


def all_but(*parts: str) -> str:
    return "*dut_core*/c:u_* " + " ".join(f"*dut_core*/c:u_{part} %d" for part in parts)


def for_rule(rule: str, workshop: Workshop) -> Macros:
    workshop.generate(ENGINE)
    return {"RULE": rule}


def proofs() -> Iterator[Proof]:
    for rule, fault in AXI_RULES.items():
        is_quick = rule == "each_access_has_one_answer"
        yield Proof(
            "axi",
            f"{rule}, of {ENGINE}",
            partial(for_rule, rule),
            Method.INDUCTION,
            (fault,),
            is_quick=is_quick,
            free=all_but("registers", "axi_read", "axi_write"),
        )
