// The one bench of every unit: it plays a stimulus into a device, under stalls and resets, past a Checker.
#pragma once

#include "tb/checker.hpp"
#include "tb/stimulus.hpp"
#include "tb/traffic.hpp"

namespace mxhw::tb {

// Of a design with a bus, each of whose jobs counts as a vector.
struct JobCounts {
  int done = 0;
  int bad = 0;
  int bus_errors = 0;
  int resets = 0;
};

struct Result {
  Counts counts;
  std::string mismatch;  // lines that describe the first one; empty if there was none
  JobCounts jobs = {};

  bool passed() const { return mismatch.empty(); }
};

enum class Pace {
  stress,  // heavy stalls, resets in mid-run, and the cycle-level model beside the device
  stream,  // light stalls only, so that each beat is played exactly once
};

// A device with its pins and its checker.
struct Rig {
  Rig(Device& device_under_test, Unit unit, const Config& config, Pace pace,
      Timing timing = Timing::specified);

  void settle() { device.settle(inputs.data(), outputs.data()); }
  void check_and_tick();
  void reset();
  // The lines for a report, starting with the clock.
  std::string describe(const Mismatch& mismatch) const;
  bool is_high(const Field& output) const { return output.get(outputs.data()) != 0; }

  Device& device;
  const Layout layout;
  Checker checker;
  Words inputs, outputs;
};

class Bench {
 public:
  Bench(Device& device, Unit unit, const Config& config, std::uint64_t seed, Pace pace = Pace::stress,
        Timing timing = Timing::specified);

  // Plays whole runs and waits for their results. After a mismatch it does nothing.
  void play(const Beats& beats);
  // Plays all of a stimulus, or up to the first mismatch.
  Result run(const Stimulus& stimulus);

  Result result() const { return {rig_.checker.counts, mismatch_}; }
  void on_result(std::function<void(const Word*)> observer) { rig_.checker.on_result = std::move(observer); }

 private:
  void play_combinational(const Beats& beats);
  void play_clocked(const Beats& beats);
  void rehearse_and_reset(const Beats& beats);
  void clock(const Beats& beats, std::size_t& next);

  Rig rig_;
  Pace pace_;
  int stages_;
  int quiet_clocks_;
  Random random_;
  Traffic traffic_;
  std::string mismatch_;
};

}  // namespace mxhw::tb
