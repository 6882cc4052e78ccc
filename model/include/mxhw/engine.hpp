// The matrix engine as a system sees it: registers in front, and memory behind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mxhw/engine_config.hpp>
#include <mxhw/engine_layout.hpp>
#include <optional>
#include <string>
#include <vector>

namespace mxhw {

/// Each call returns false for an error response.
class EngineMemory {
 public:
  virtual ~EngineMemory() = default;
  virtual bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) = 0;
  virtual bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) = 0;
};

/// One AXI burst. A read is of whole words of the bus, and a write is of just the bytes that have strobes.
struct Burst {
  std::uint64_t id = 0;     ///< To answer it by.
  std::uint64_t clock = 0;  ///< At which it was first offered.
  bool is_write = false;
  std::uint64_t address = 0;
  std::size_t size = 0;
  std::vector<std::uint8_t> bytes;  ///< Of a write, unless the engine only keeps time.
};

namespace detail {
class EngineCore;
}

/// Follows the hardware clock by clock: it asks for the same bursts, and waits for their answers.
class TimedEngine {
 public:
  /// With `computes` false it only keeps time, and needs no bytes but those of a list of jobs. Throws Error
  /// if the engine cannot be built.
  explicit TimedEngine(const EngineConfig& config, bool computes = true);
  TimedEngine(TimedEngine&& other) noexcept;
  TimedEngine& operator=(TimedEngine&& other) noexcept;
  ~TimedEngine();

  /// Half of a register, by its byte offset. Empty, or false, where the hardware answers SLVERR.
  std::optional<std::uint32_t> read(std::uint32_t offset) const;
  bool write(std::uint32_t offset, std::uint32_t value);

  /// The level of `irq`.
  bool interrupt() const;
  bool is_busy() const;
  /// Why the last work did not end as done; empty if it did.
  const std::string& failure() const;

  /// Runs at most so many clocks, and returns how many. It stops early when a new burst is offered, or the
  /// work ends. While the engine is idle, they all pass at once.
  std::uint64_t advance(std::uint64_t clocks = 1);
  std::uint64_t clock() const;

  /// Accepts a burst that is on offer. Until you do, the engine offers no other of its kind.
  std::optional<Burst> take_burst();
  /// Answers one, in any order. The engine then takes a read's words one a clock, in the order in which it
  /// asked. `bytes` is for a read, and may be null if the engine only keeps time. Both throw Error for an ID
  /// that awaits no answer.
  void answer(std::uint64_t id, const std::uint8_t* bytes = nullptr);
  void answer_with_error(std::uint64_t id);

  /// Runs to the work's end, on a memory that takes each burst at once and answers it `latency` clocks after
  /// the next. The memory may be null if the engine only keeps time. `watch` sees each burst.
  void finish(EngineMemory* memory, std::uint64_t latency = 0,
              const std::function<void(const Burst&)>& watch = {});

 private:
  friend class EngineModel;
  friend const detail::EngineCore& core_of(const TimedEngine& engine) { return *engine.core_; }
  explicit TimedEngine(std::unique_ptr<detail::EngineCore> core);

  std::unique_ptr<detail::EngineCore> core_;
};

/// What the DRAM simulators read: DRAMsim3's trace, Ramulator's memory trace, and Ramulator 2's loads and
/// stores.
enum class DramTrace { dramsim3, ramulator, ramulator2 };

/// A line for each 64 bytes that the burst touches.
std::string trace_lines(const Burst& burst, DramTrace format);

/// A TimedEngine on a memory that never waits. The work runs within the write that starts it, so `status`
/// never reads as busy.
class EngineModel {
 public:
  /// Throws Error if the engine cannot be built. The memory must outlive it.
  EngineModel(const EngineConfig& config, EngineMemory& memory) : engine_(config), memory_(&memory) {}

  std::optional<std::uint32_t> read(std::uint32_t offset) const { return engine_.read(offset); }
  bool write(std::uint32_t offset, std::uint32_t value);
  bool interrupt() const { return engine_.interrupt(); }
  const std::string& failure() const { return engine_.failure(); }

 protected:
  /// For a bus that takes any address of 64 bits, round any `array`. The buffers grow to the least that it
  /// needs.
  EngineModel(EngineMemory& memory, const Config& config);

 private:
  TimedEngine engine_;
  EngineMemory* memory_;
};

}  // namespace mxhw
