// Watches a device's pins, with a monitor of its streams and a scoreboard of its results, and where they
// apply a check of its latency and the cycle-level model.
#pragma once

#include <functional>
#include <optional>

#include "tb/device.hpp"
#include "tb/latency.hpp"
#include "tb/monitor.hpp"
#include "tb/scoreboard.hpp"

namespace mxhw::tb {

struct Counts {
  std::uint64_t vectors = 0;  // input beats, less those played only to be cut by a reset
  std::uint64_t results = 0;  // output beats
  std::uint64_t clocks = 0;
  std::uint64_t stalls = 0;  // clocks on which a result waited
  std::uint64_t resets = 0;  // those that dropped a result or a run

  void forget_beats_since(const Counts& earlier) {
    vectors = earlier.vectors;
    results = earlier.results;
  }
};

enum class Timing {
  specified,  // the generated units', clock for clock
  any,        // a result may come any time after its beat, as through a buffer
};

class Checker {
 public:
  // Only the specified timing has a cycle-level model. The layout must outlast the checker.
  Checker(Unit unit, const Config& config, const Layout& layout, Timing timing, bool checks_cycle_model);

  // Call once a clock, just before the rising edge. Throws Mismatch.
  void observe(const Word* inputs, const Word* outputs);

  bool owes_results() const { return scoreboard_.owes_results(); }

  Counts counts;
  std::function<void(const Word* beat)> on_result;  // sees the device's output beats

 private:
  void observe_reset(const Word* outputs);
  void observe_clocked(const Word* inputs, const Word* outputs);
  int accept(const Word* beat);
  void deliver(const Word* outputs);
  void check_cycle_model(const Word* inputs, const Word* outputs);

  Config config_;
  const Layout& layout_;
  StreamMonitor monitor_;
  Scoreboard scoreboard_;
  std::optional<LatencyCheck> latency_;
  std::optional<ModelDevice> cycle_model_;
  SpecifiedBits specified_;
  Words cycle_outputs_;
};

}  // namespace mxhw::tb
