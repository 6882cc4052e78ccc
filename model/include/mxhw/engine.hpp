// The matrix engine as software sees it: registers in front, and memory behind.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mxhw/engine_config.hpp>
#include <optional>

namespace mxhw {

/// Each call returns false for an error response.
class EngineMemory {
 public:
  virtual ~EngineMemory() = default;
  virtual bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) = 0;
  virtual bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) = 0;
};

namespace detail {

struct EngineRegisters {
  std::uint64_t& operator[](std::uint64_t offset) { return values[offset / 8]; }
  std::uint64_t operator[](std::uint64_t offset) const { return values[offset / 8]; }

  std::array<std::uint64_t, engine_register::interrupt / 8 + 1> values{};
};

// Reads each operand once, and writes the results. It sets `status`, `flags` and the two counts of bytes, and
// throws Error unless the job is done.
void run_job(const Config& tile, EngineRegisters& registers, EngineMemory& memory);

// The clocks that the tile alone takes for a job that is done: from the edge that accepts the first beat to
// the one that takes the last result, both counted.
std::uint64_t tile_cycles(const Config& tile, const EngineRegisters& registers);

// Sets the counts of cycles and bytes to those of the hardware, on a memory that never waits.
void count_as_hardware(const EngineConfig& config, EngineRegisters& registers);

}  // namespace detail

/// Gives the hardware's bits, statuses and counts of bytes, and estimates its cycles on a memory that never
/// waits. A job runs within the write that starts it, so `status` never reads as busy.
class EngineModel {
 public:
  /// Throws Error if the engine cannot be built. The memory must outlive it.
  EngineModel(const EngineConfig& config, EngineMemory& memory);

  /// Half of a register, by its byte offset. Empty, or false, where the hardware answers SLVERR.
  std::optional<std::uint32_t> read(std::uint32_t offset) const;
  bool write(std::uint32_t offset, std::uint32_t value);

  /// The level of `irq`.
  bool interrupt() const;

 private:
  void run();

  EngineConfig config_;
  EngineMemory* memory_;
  detail::EngineRegisters registers_;
};

}  // namespace mxhw
