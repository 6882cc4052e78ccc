// Work for the engine: what memory holds, and what the registers are given.
#pragma once

#include <map>
#include <mxhw/program.hpp>

namespace mxhw::tb {

using Registers = std::map<std::uint32_t, std::uint64_t>;

inline constexpr std::uint64_t page_bytes = 4096;  // which no burst may cross

// `count` runs of `size` bytes.
struct Region {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::uint64_t count = 1;
  std::uint64_t stride = 1;

  bool holds(std::uint64_t byte) const {
    return byte >= address && byte - address - std::min((byte - address) / stride, count - 1) * stride < size;
  }
};

struct BenchMemory : EngineMemory {
  // Whether the engine may write it.
  virtual bool is_output(std::uint64_t address) const = 0;
  virtual bool answers(std::uint64_t address, std::uint64_t size) const = 0;
};

struct Setup : BenchMemory {
  bool is_output(std::uint64_t address) const override;
  bool answers(std::uint64_t address, std::uint64_t size) const override;
  std::uint8_t& at(std::uint64_t address) { return memory[offset_of(address)]; }
  std::uint64_t offset_of(std::uint64_t address) const { return (address - origin) & (period - 1); }
  bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) override;
  bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) override;

  std::uint64_t origin = 0;  // the address of the memory's first byte
  std::uint64_t period = 0;  // a power of two at which the memory repeats, if it does
  bool keeps_writes = true;
  std::vector<std::uint8_t> memory;
  Registers registers;
  std::vector<Region> inputs, outputs;
  std::optional<std::uint64_t> fault;  // where memory answers with an error
};

// A burst, as the bus's address channels show it.
struct BusRequest {
  bool is_write = false;
  std::uint64_t address = 0;
  std::uint64_t words = 0;

  auto operator<=>(const BusRequest&) const = default;  // NOLINT(modernize-use-nullptr): it has no pointer
};

// The memory afterwards, each register's value, and the bursts.
struct JobOutcome {
  std::vector<std::uint8_t> memory;
  Registers registers;
  std::vector<BusRequest> bursts = {};
  std::string failure = {};  // as the model gives it

  std::uint64_t cycles() const {
    return registers.at(engine_register::compute_cycles) + registers.at(engine_register::stalled_cycles);
  }
};

// What the model makes of it, on a memory with that latency. `watch` sees each burst.
JobOutcome expected_outcome(const Config& config, Setup setup, std::uint64_t latency = 0,
                            const std::function<void(const Burst&)>& watch = {});

program::Job as_job(const Registers& registers);

// Writes the registers, and then `start`.
void start(TimedEngine& engine, const Registers& registers);
std::uint64_t read_whole(const TimedEngine& engine, std::uint32_t offset);

}  // namespace mxhw::tb
