// The matrix engine: an `array` with registers, a bus and buffers. This is its configuration and its register
// map.
#pragma once

#include <cstdint>
#include <mxhw/config.hpp>

namespace mxhw {

/// Set fields by name: later releases add more at the end.
struct EngineConfig {
  Config tile;  ///< Of the `array`, which is always double-buffered. B's options are also those of MX output.
  int bus_bits = 128;
  int buffer_bytes = 65536;  ///< Of all its memories together, at most.
};

/// Throws Error if the engine cannot be built.
void validate_engine(const EngineConfig& config);

/// Byte offsets of the registers, each of 64 bits in two little-endian halves.
namespace engine_register {
enum : std::uint32_t {
  a_elements = 0x00,
  a_scales = 0x08,
  a_base = 0x10,
  a_rows = 0x18,
  b_elements = 0x20,
  b_scales = 0x28,
  b_base = 0x30,
  b_rows = 0x38,
  depth = 0x40,
  output = 0x48,
  start = 0x50,
  flags = 0x58,
  compute_cycles = 0x60,
  bytes_read = 0x68,
  bytes_written = 0x70,
  a_format = 0x78,
  b_format = 0x80,
  mode = 0x88,
  bias = 0x90,
  out_scales = 0x98,
  out_base = 0xA0,
  status = 0xA8,
  stalled_cycles = 0xB0,
  interrupt_enable = 0xB8,
  interrupt = 0xC0,
};
}  // namespace engine_register

/// The register `mode` is one of the first three, with any of the others.
namespace engine_mode {
enum : std::uint32_t { fp32 = 0, bf16 = 1, mx = 2, relu = 4, bias = 8 };
}  // namespace engine_mode

namespace engine_status {
enum : std::uint32_t { idle = 0, busy = 1, done = 2, bad_job = 3, bus_error = 4 };
}  // namespace engine_status

}  // namespace mxhw
