"""The engine's models from Python, on a product that is worked out by hand."""

import numpy as np
import pytest

STATUS, START = 0xA8, 0x50
DONE, BAD_JOB, BUS_ERROR = 2, 3, 4
# One row by one token, with a bias and an interrupt.
JOB = {0x08: 4, 0x18: 1, 0x20: 8, 0x28: 12, 0x38: 1, 0x40: 2, 0x48: 20, 0x88: 16 + 8, 0x90: 16, 0xB8: 1}


@pytest.fixture
def config(mxhw):
    return mxhw.Config(block_size=2, rows=1, cols=1, bus_bits=32)


@pytest.fixture
def memory():
    # (1, 6) * 2 and (-1, 0.5), and a bias of 0.5
    return bytearray([0x72, 0, 0, 0, 128, 0, 0, 0, 0x1A, 0, 0, 0, 127, 0, 0, 0, 0, 0, 0, 0x3F, 0, 0, 0, 0])


def start(engine, changes=None):
    for offset, value in (JOB | (changes or {}) | {START: 1}).items():
        engine.write(offset, value)


def test_the_untimed_model(mxhw, config, memory):
    engine = mxhw.EngineModel(config, memory)
    start(engine)
    assert (np.frombuffer(memory, np.float32)[5], engine.read(STATUS), engine.interrupt) == (4.5, DONE, True)
    start(engine, {0x48: 64})
    assert engine.read(STATUS) == BUS_ERROR
    start(engine, {0x88: 8})
    assert engine.read(STATUS) == BAD_JOB


def test_the_timed_model_waits_for_its_answers(mxhw, config, memory):
    engine = mxhw.TimedEngine(config)
    start(engine)
    writes = []
    while engine.is_busy:
        engine.advance(1000)
        while burst := engine.take_burst():
            if burst.is_write:
                writes.append(burst)
                assert engine.advance(500) == 500 and not engine.interrupt
            engine.answer(burst, None if burst.is_write else memory[burst.address :][: burst.size])
    (write,) = writes
    assert (write.address, write.data, engine.read(STATUS)) == (20, np.float32(4.5).tobytes(), DONE)
    assert write.trace_lines() == f"0x0 WRITE {write.clock}\n"
    with pytest.raises(mxhw.Error):
        engine.answer(write)


def test_tiling(mxhw, config, memory):
    weights = mxhw.encode(config, [[2, 12]])
    assert mxhw.tile(config, "weights", weights) == memory[:8]
    assert mxhw.tiled_layout(config, "weights", (3, 2)) == mxhw.TiledLayout(scales=4, stride=8, bytes=24)
    assert mxhw.decode(mxhw.untile(config, "tokens", memory[8:], (1, 2))).tolist() == [[-1, 0.5]]
    with pytest.raises(mxhw.Error, match="not that of the engine's tokens"):
        mxhw.tile(config, "tokens", mxhw.encode(mxhw.Config("mxint8", block_size=2), [[1, 2]]))
