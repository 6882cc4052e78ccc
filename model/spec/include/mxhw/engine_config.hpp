// The matrix engine: an `array` with registers, a bus and buffers. This is its configuration and its register
// map.
#pragma once

#include <cstdint>
#include <mxhw/config.hpp>

namespace mxhw {

/// Set fields by name: later releases add more at the end.
struct EngineConfig {
  Config tile;  ///< Of the `array`, which is always double-buffered. B's options are also those of MX output.
  int bus_bits = tile.bus_bits;
  int buffer_bytes = tile.buffer_bytes;  ///< Of all its memories together, at most.

  /// As Unit::engine takes it. Throws Error if `tile` was given another bus or buffer than these.
  Config whole() const;
};

/// Throws Error if the engine cannot be built.
void validate_engine(const EngineConfig& config);

/// The register map, from which the Verilog, the C header, the models and the manual's table are all made:
/// each register's name, byte offset, access and meaning. A `setting` is written before a job and holds
/// through it, a `format` is a setting that exists only with a list of formats, a `result` is read only, and
/// a write to a `command` acts at once.
// clang-format off
#define MXHW_ENGINE_REGISTERS(ROW)                                                                          \
  ROW(a_elements, 0x00, setting, "address of A's packed elements")                                          \
  ROW(a_scales, 0x08, setting, "address of A's packed scales")                                              \
  ROW(a_base, 0x10, setting, "A's base; for NVFP4, the FP32 bits of its global scale")                      \
  ROW(a_rows, 0x18, setting, "the rows of A, the weights: 1 to 2^24")                                       \
  ROW(b_elements, 0x20, setting, "address of B's packed elements")                                          \
  ROW(b_scales, 0x28, setting, "address of B's packed scales")                                              \
  ROW(b_base, 0x30, setting, "B's base; for NVFP4, the FP32 bits of its global scale")                      \
  ROW(b_rows, 0x38, setting, "the rows of B, the tokens: 1 to 2^24")                                        \
  ROW(depth, 0x40, setting, "the values in a row: 1 to 2^24")                                               \
  ROW(output, 0x48, setting, "address of the results, or of MX output's elements")                          \
  ROW(start, 0x50, command, "a write to its lower half starts the job")                                     \
  ROW(flags, 0x58, result, "the OR of the flags of the job's sums and blocks")                              \
  ROW(compute_cycles, 0x60, result, "clocks of the job in which the tile took a beat")                      \
  ROW(bytes_read, 0x68, result, "bytes that the job read, in whole words of the bus")                       \
  ROW(bytes_written, 0x70, result, "bytes that the job wrote")                                              \
  ROW(a_format, 0x78, format, "the index of A's format in its list")                                        \
  ROW(b_format, 0x80, format, "the index of B's format in its list")                                        \
  ROW(mode, 0x88, setting, "0 FP32, 1 BF16 or 2 MX output; plus 4 for a ReLU, and 8 for a bias")            \
  ROW(bias, 0x90, setting, "address of an FP32 value for each row of A")                                    \
  ROW(out_scales, 0x98, setting, "address of MX output's packed scales")                                    \
  ROW(out_base, 0xA0, setting, "MX output's base")                                                          \
  ROW(status, 0xA8, result, "0 idle, 1 busy, 2 done, 3 bad job, 4 bus error")                               \
  ROW(stalled_cycles, 0xB0, result, "clocks of the job in which the tile took no beat")                     \
  ROW(interrupt_enable, 0xB8, command, "1 lets `interrupt` raise irq")                                      \
  ROW(interrupt, 0xC0, command, "1 once a job has ended, until 1 is written or another starts")
// clang-format on

#define MXHW_REGISTER_OFFSET(name, offset, access, meaning) name = (offset),

/// Byte offsets of the registers, each of 64 bits in two little-endian halves.
namespace engine_register {
enum : std::uint32_t { MXHW_ENGINE_REGISTERS(MXHW_REGISTER_OFFSET) };
}  // namespace engine_register

/// The register `mode` is one of the first three, with any of the others.
namespace engine_mode {
enum : std::uint32_t { fp32 = 0, bf16 = 1, mx = 2, relu = 4, bias = 8 };
}  // namespace engine_mode

namespace engine_status {
enum : std::uint32_t { idle = 0, busy = 1, done = 2, bad_job = 3, bus_error = 4 };
}  // namespace engine_status

}  // namespace mxhw
