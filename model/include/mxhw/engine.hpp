// The matrix engine as software sees it: registers in front, and memory behind.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mxhw/engine_config.hpp>
#include <optional>
#include <string>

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

  /// Why the last job did not end as done; empty if it did.
  const std::string& failure() const { return failure_; }

 protected:
  /// For a bus that takes any address of 64 bits, round any `array`. The buffers grow to the least that it
  /// needs.
  EngineModel(EngineMemory& memory, const Config& config);

 private:
  void run();

  Config config_;
  bool takes_any_address_ = false;
  std::string failure_;
  EngineMemory* memory_;
  detail::EngineRegisters registers_;
};

}  // namespace mxhw
