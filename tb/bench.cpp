#include "tb/bench.hpp"

#include <fmt/format.h>

namespace mxhw::tb {

Rig::Rig(Device& device_under_test, Unit unit, const Config& config, Pace pace, Timing timing)
    : device(device_under_test),
      layout(unit, config),
      checker(unit, config, layout, timing, pace == Pace::stress),
      inputs(layout.input_words),
      outputs(layout.output_words) {}

void Rig::check_and_tick() {
  checker.observe(inputs.data(), outputs.data());
  device.raise_clock();
}

void Rig::reset() {
  layout.drive_reset(inputs.data(), true);
  layout.in_valid.set(inputs.data(), 0);
  settle();
  check_and_tick();
  layout.drive_reset(inputs.data(), false);
}

std::string Rig::describe(const Mismatch& mismatch) const {
  const std::string_view problem = mismatch.what();
  return fmt::format("on clock {}, {}{}", checker.counts.clocks, problem,
                     problem.ends_with('\n') ? "" : "\n");
}

Bench::Bench(Device& device, Unit unit, const Config& config, std::uint64_t seed, Pace pace, Timing timing)
    : rig_(device, unit, config, pace, timing),
      pace_(pace),
      stages_(config.stages),
      quiet_clocks_(config.stages + (timing == Timing::specified ? 1 : 32)),
      random_(~seed),
      traffic_(random_.next(), pace == Pace::stream) {}

void Bench::play(const Beats& beats) {
  if (!mismatch_.empty()) return;
  try {
    if (rig_.layout.is_clocked()) {
      play_clocked(beats);
    } else {
      play_combinational(beats);
    }
  } catch (const Mismatch& mismatch) {
    mismatch_ = rig_.describe(mismatch);
  }
}

Result Bench::run(const Stimulus& stimulus) {
  for (Beats beats(rig_.layout.input_beat_words); mismatch_.empty() && stimulus(beats); beats.clear())
    play(beats);
  return result();
}

void Bench::play_combinational(const Beats& beats) {
  for (std::size_t i = 0; i < beats.size(); ++i) {
    rig_.device.settle(beats[i], rig_.outputs.data());
    rig_.checker.observe(beats[i], rig_.outputs.data());
  }
}

void Bench::play_clocked(const Beats& beats) {
  if (rig_.checker.counts.clocks == 0) {
    rig_.reset();
  } else if (pace_ == Pace::stress) {
    rehearse_and_reset(beats);
  }
  std::size_t next = 0;
  // The checker fails a device that is late, so this ends.
  while (next < beats.size() || rig_.checker.owes_results()) clock(beats, next);
  // A result that nobody asked for shows in the quiet.
  for (int i = 0; i < quiet_clocks_; ++i) clock(beats, next);
}

// Cuts a first playing of the beats short, so that the reset costs no stimulus.
void Bench::rehearse_and_reset(const Beats& beats) {
  Counts& counts = rig_.checker.counts;
  const Counts before = counts;
  std::size_t next = 0;
  const bool goes_far = beats.size() > 2 * batch_beats || random_.one_in(8);
  const int longest = stages_ + (goes_far ? static_cast<int>(beats.size()) : 24);
  for (int clocks = random_.between(1, longest); clocks > 0; --clocks) clock(beats, next);
  rig_.reset();
  traffic_.accepted();
  counts.forget_beats_since(before);
}

void Bench::clock(const Beats& beats, std::size_t& next) {
  const bool is_offered =
      traffic_.drive(rig_.layout, next < beats.size() ? beats[next] : nullptr, rig_.inputs.data());
  rig_.settle();
  rig_.check_and_tick();
  traffic_.saw_valid(rig_.is_high(rig_.layout.out_valid));
  if (is_offered && rig_.is_high(rig_.layout.in_ready)) {
    traffic_.accepted();
    ++next;
  }
}

}  // namespace mxhw::tb
