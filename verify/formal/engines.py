"""The engine's rules on its two buses, and two small jobs on it."""

import json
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
JOB_RULES = {
    "writes_only_its_output": edited(
        "too many strobes", "axi_write", "? placed : wstrb | placed", "? 4'hF : 4'hF"
    ),
    "ends_if_memory_answers": edited("a lost count", "axi_write", "asks != bvalid", "asks"),
}

# Two rows by two tokens, of one block. Each job gives its settings, and the bytes of its output.
OPERANDS = {"a_scales": 4, "a_stride": 8, "b_elements": 16, "b_scales": 20, "b_stride": 8}
SHAPE = {"a_rows": 2, "b_rows": 2, "depth": 2, "interrupt_enable": 1}
JOBS = {
    "BF16 rows with gaps": (
        {"mode": 16 + 1, "output": 34, "out_stride": 6},
        [*range(34, 38), *range(40, 44)],
    ),
    "MX output": ({"mode": 16 + 2, "output": 32, "out_scales": 37, "out_stride": 8}, [32, 37, 40, 45]),
}
LONGEST_JOB = 250  # clocks, on a memory that never waits


def all_but(*parts: str) -> str:
    return "*dut_core*/c:u_* " + " ".join(f"*dut_core*/c:u_{part} %d" for part in parts)


def for_rule(rule: str, workshop: Workshop) -> Macros:
    workshop.generate(ENGINE)
    return {"RULE": rule}


def for_job(rule: str, job: str, workshop: Workshop) -> Macros:
    workshop.generate(ENGINE)
    offsets = json.loads((workshop.folder / "dut.json").read_text())["registers"]
    settings, output = JOBS[job]
    writes = [
        f"40'h{offsets[name]:02x}{value:08x}"
        for name, value in (OPERANDS | SHAPE | settings | {"start": 1}).items()
    ]
    return {
        "RULE": rule,
        "COUNT": len(writes),
        "WRITES": "{" + ", ".join(reversed(writes)) + "}",
        "OUTPUT": f"64'h{sum(1 << byte for byte in output):x}",
        "CLOCKS": LONGEST_JOB,
    }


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
    for job in JOBS:
        for rule, fault in JOB_RULES.items():
            yield Proof(
                "job",
                f"{rule}, for {job} on {ENGINE}",
                partial(for_job, rule, job),
                Method.PLANNED_INDUCTION,
                (fault,),
            )
