// Drives an engine as a processor would, and checks each job against the model.
#pragma once

#include <mxhw/engine_config.hpp>

#include "tb/device.hpp"
#include "tb/engine/axi_memory.hpp"

namespace mxhw::tb {

// Every call throws Mismatch for a broken rule, a hang, or anything that differs from the model.
class EngineHost {
 public:
  EngineHost(Device& device, const Config& config, std::uint64_t seed);

  // Returns the hardware's outcome. Without stalls, its cycles must be the model's too. `on_clock` is called
  // before each clock of the work.
  JobOutcome run(const Setup& job, BusPace pace, const std::function<void()>& on_clock = {});
  // Runs a list on this memory, with no model beside it, and returns its cycles.
  std::uint64_t run_list(BenchMemory& memory, std::uint64_t address, std::uint64_t jobs,
                         std::uint64_t latency);
  // Starts the job, and resets the engine and the memory some clocks later.
  void interrupt_with_reset(const Setup& job, int clocks);
  // Tries every offset, as the model answers it.
  void check_register_map();

  std::uint64_t clocks() const { return clocks_; }

 private:
  void tick();
  void reset();
  void start(const Setup& job, BusPace pace);
  // Of half a register. Empty, or false, for an error response.
  std::optional<std::uint32_t> read(std::uint32_t offset);
  bool write(std::uint32_t offset, std::uint32_t value);
  std::uint64_t read_whole(std::uint32_t offset);
  // Clocks until each request has been taken, and then the response. Returns the outputs of that clock.
  Words exchange(std::vector<const Channel*> requests, Channel& response);
  bool dawdles() { return pace_.stalls && random_.one_in(3); }

  Device& device_;
  Config config_;
  Layout layout_;
  BusPace pace_{.stalls = true};
  Random random_;
  Words inputs_, outputs_;
  Channel aw_, w_, b_, ar_, r_;
  Field irq_;
  Setup job_;
  std::optional<AxiMemory> memory_;
  std::uint64_t clocks_ = 0;
};

}  // namespace mxhw::tb
