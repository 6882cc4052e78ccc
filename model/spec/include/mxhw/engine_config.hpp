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
/// through it, an `address` is a setting of 40 bits, a `format` is a setting that exists only with a list of
/// formats, a `result` is read only, and a write to a `command` acts at once.
// clang-format off
#define MXHW_ENGINE_REGISTERS(ROW)                                                                          \
  ROW(a_elements, 0x00, address, "address of the weights' elements")                                        \
  ROW(a_scales, 0x08, address, "address of the weights' scales")                                            \
  ROW(a_base, 0x10, setting, "the weights' base; for NVFP4, the FP32 bits of their global scale")           \
  ROW(a_rows, 0x18, setting, "the rows of weights: 1 to 2^24")                                              \
  ROW(b_elements, 0x20, address, "address of the tokens' elements, or of their floats")                     \
  ROW(b_scales, 0x28, address, "address of the tokens' scales")                                             \
  ROW(b_base, 0x30, setting, "the tokens' base; for NVFP4, the FP32 bits of their global scale")            \
  ROW(b_rows, 0x38, setting, "the tokens: 1 to 2^24")                                                       \
  ROW(depth, 0x40, setting, "the values in a row: 1 to 2^24")                                               \
  ROW(output, 0x48, address, "address of the results, or of MX output's elements")                          \
  ROW(start, 0x50, command, "a write to its lower half starts the work; it reads as the jobs done")         \
  ROW(flags, 0x58, result, "the OR of the flags of the work's sums and blocks")                             \
  ROW(compute_cycles, 0x60, result, "clocks of the work in which the tile took a beat")                     \
  ROW(bytes_read, 0x68, result, "bytes that the work read, in whole words of the bus")                      \
  ROW(bytes_written, 0x70, result, "bytes that the work wrote")                                             \
  ROW(a_format, 0x78, format, "the index of the weights' format in their list")                             \
  ROW(b_format, 0x80, format, "the index of the tokens' format in their list")                              \
  ROW(mode, 0x88, setting, "the sum of the job's modes")                                                    \
  ROW(bias, 0x90, address, "address of an FP32 value for each row of weights")                              \
  ROW(out_scales, 0x98, address, "address of MX output's scales")                                           \
  ROW(out_base, 0xA0, setting, "MX output's base")                                                          \
  ROW(status, 0xA8, result, "0 idle, 1 busy, 2 done, 3 bad job, 4 bus error")                               \
  ROW(stalled_cycles, 0xB0, result, "clocks of the work in which the tile took no beat")                    \
  ROW(interrupt_enable, 0xB8, command, "1 lets `interrupt` raise irq")                                      \
  ROW(interrupt, 0xC0, command, "1 once the work has ended, until 1 is written or more starts")             \
  ROW(a_stride, 0xC8, setting, "bytes from one panel of weights to the next")                               \
  ROW(b_stride, 0xD0, setting, "bytes from one panel of tokens, or row of floats, to the next")             \
  ROW(out_stride, 0xD8, setting, "bytes from one row of results, or panel of MX output, to the next")       \
  ROW(offsets, 0xE0, address, "address of an offset for each value of a token")                             \
  ROW(gains, 0xE8, address, "address of a gain for each value of a token")                                  \
  ROW(list, 0xF0, address, "address of a list of jobs")                                                     \
  ROW(list_length, 0xF8, setting, "the jobs in that list, or 0 to run the job in these registers")
// clang-format on

#define MXHW_REGISTER_OFFSET(name, offset, access, meaning) name = (offset),

/// Byte offsets of the registers, each of 64 bits in two little-endian halves.
namespace engine_register {
enum : std::uint32_t { MXHW_ENGINE_REGISTERS(MXHW_REGISTER_OFFSET) };
}  // namespace engine_register

/// The register `mode` is `tiled` and one of the first three, with any of the others.
namespace engine_mode {
enum : std::uint32_t {
  fp32 = 0,
  bf16 = 1,
  mx = 2,
  relu = 4,
  bias = 8,
  tiled = 16,       ///< Blocks lie in memory as tile() gives them. Every job needs it.
  load_bf16 = 32,   ///< The tokens are rows of floats, which the engine quantises.
  load_fp32 = 64,   ///< Likewise.
  adjust = 128,     ///< Such floats first get their offsets and gains.
  quantise = 256,   ///< With `mx`: their blocks are the output, and nothing is multiplied.
  as_weights = 512  ///< With `quantise`: in the weights' format and layout.
};
}  // namespace engine_mode

/// An entry of a list of jobs is an image of the registers. Only its settings count, and not the list's own.
inline constexpr std::uint32_t engine_entry_bytes = 256;

namespace engine_status {
enum : std::uint32_t { idle = 0, busy = 1, done = 2, bad_job = 3, bus_error = 4 };
}  // namespace engine_status

}  // namespace mxhw
