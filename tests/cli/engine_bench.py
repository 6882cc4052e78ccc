"""A cocotb bench of the engine on cocotbext-axi's memory: random waits, errors, and a reset in mid-job.

What each job must give comes from `matmul`, `encode` and NumPy.
"""

import itertools
import json
import random
from pathlib import Path

import cocotb
import numpy as np
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiSlave, MemoryRegion

import mxhw

CONFIG = mxhw.Config(block_size=4, scale_bits=4, acc="exact", bus_bits=32)
DONE, BAD_JOB, BUS_ERROR = 2, 3, 4
MX, RELU, BIAS, TILED = 2, 4, 8, 16
# Some lie across a 4 KiB boundary.
PLACES = {"a_elements": 4088, "b_elements": 8180, "bias": 2004}
OUTPUT, SIZE = 12284, 16384


class Memory(MemoryRegion):
    fault = None

    async def _read(self, address, length, **options):
        self.check(address, length)
        return await super()._read(address, length, **options)

    async def _write(self, address, data, **options):
        self.check(address, len(data))
        await super()._write(address, data, **options)

    def check(self, address, length):
        if self.fault in range(address, address + length):
            raise OSError("a planted fault")  # which the slave turns into SLVERR


class System:
    def __init__(self, dut):
        self.dut = dut
        self.offsets = json.loads(Path("unit.json").read_text())["registers"]
        self.memory = Memory(SIZE)
        self.random = np.random.default_rng(1)
        dut.rst_n.value = 0
        Clock(dut.clk, 10, unit="ns").start(start_high=False)
        clocking = {"clock": dut.clk, "reset": dut.rst_n, "reset_active_level": False}
        self.host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), **clocking)
        slave = AxiSlave(AxiBus.from_prefix(dut, "m_axi"), target=self.memory, **clocking)
        waits = random.Random(1)
        for side in (self.host, slave):
            writes, reads = side.write_if, side.read_if
            for channel in (
                writes.aw_channel,
                writes.w_channel,
                writes.b_channel,
                reads.ar_channel,
                reads.r_channel,
            ):
                channel.set_pause_generator(waits.random() < 0.3 for _ in itertools.count())

    async def reset(self):
        self.dut.rst_n.value = 0
        await ClockCycles(self.dut.clk, 3)
        self.dut.rst_n.value = 1
        await ClockCycles(self.dut.clk, 1)

    async def start(self, rows, tokens, values, mode, **overrides):
        """Returns what memory must hold afterwards."""
        a, b = (mxhw.encode(CONFIG, self.random.standard_normal((count, values))) for count in (rows, tokens))
        bias = self.random.standard_normal((rows, 1), np.float32)
        self.memory[:] = self.random.bytes(SIZE)
        contents = [mxhw.tile(CONFIG, "weights", a), mxhw.tile(CONFIG, "tokens", b), bias.tobytes()]
        for place, data in zip(PLACES.values(), contents, strict=True):
            self.memory[place : place + len(data)] = data
        results = mxhw.matmul(CONFIG, a, b)[0] + (bias if mode & BIAS else 0)
        results = np.maximum(results, 0) if mode & RELU else results
        blocks = mxhw.encode(CONFIG, results.T)
        output = mxhw.tile(CONFIG, "tokens", blocks) if mode & MX else results.tobytes()
        # The engine leaves the padding between a panel's parts as it finds it.
        self.memory[OUTPUT : OUTPUT + len(output)] = bytes(len(output))
        expected = bytearray(self.memory[:])
        expected[OUTPUT : OUTPUT + len(output)] = output
        settings = PLACES | {
            "a_rows": rows,
            "b_rows": tokens,
            "depth": values,
            "mode": mode | TILED,
            "output": OUTPUT,
        }
        for name, operand, tensor, address in (
            ("a", "weights", a, PLACES["a_elements"]),
            ("b", "tokens", b, PLACES["b_elements"]),
            ("out", "tokens", blocks, OUTPUT),
        ):
            layout = mxhw.tiled_layout(CONFIG, operand, tensor.shape)
            settings |= {
                f"{name}_scales": address + layout.scales,
                f"{name}_stride": layout.stride,
                f"{name}_base": tensor.base,
            }
        settings |= {} if mode & MX else {"out_stride": 4 * tokens}
        for name, value in (settings | overrides | {"interrupt_enable": 1, "start": 1}).items():
            await self.host.write_dword(self.offsets[name], value)
        return bytes(expected)

    async def status(self):
        while not self.dut.irq.value:
            await RisingEdge(self.dut.clk)
        await self.host.write_dword(self.offsets["interrupt"], 1)
        return await self.host.read_qword(self.offsets["status"])

    async def run(self, *job):
        expected = await self.start(*job)
        assert await self.status() == DONE
        assert bytes(self.memory[:]) == expected


@cocotb.test(timeout_time=5, timeout_unit="ms")
async def jobs_survive_waits_errors_and_a_reset(dut):
    system = System(dut)
    await system.reset()
    for job in ((1, 1, 1, 0), (5, 3, 18, BIAS), (9, 3, 7, MX | RELU | BIAS), (2, 3, 130, RELU)):
        await system.run(*job)

    await system.start(5, 3, 18, 0, depth=0)
    assert await system.status() == BAD_JOB
    for system.memory.fault in (
        PLACES["a_elements"] + 9,
        PLACES["b_elements"] + 21,
        PLACES["bias"],
        OUTPUT + 20,
    ):
        expected = await system.start(5, 3, 18, BIAS)
        assert await system.status() == BUS_ERROR
        after = bytes(system.memory[:])
        assert (after[:OUTPUT], after[OUTPUT + 60 :]) == (expected[:OUTPUT], expected[OUTPUT + 60 :])
    system.memory.fault = None
    await system.run(3, 2, 9, MX)

    await system.start(9, 5, 40, BIAS)
    await ClockCycles(dut.clk, 200)
    await system.reset()
    assert await system.host.read_qword(system.offsets["status"]) == 0
    await system.run(5, 3, 18, BIAS)
