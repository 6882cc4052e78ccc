#include "tb/checker.hpp"

#include <fmt/format.h>

#include "tb/describe.hpp"

namespace mxhw::tb {

Checker::Checker(Unit unit, const Config& config, const Layout& layout, Timing timing,
                 bool checks_cycle_model)
    : config_(config),
      layout_(layout),
      monitor_(layout),
      scoreboard_(unit, config, layout),
      specified_(layout),
      cycle_outputs_(layout.output_words) {
  if (timing == Timing::any) return;
  latency_.emplace(unit, config);
  if (checks_cycle_model) cycle_model_.emplace(unit, config);
}

void Checker::observe(const Word* inputs, const Word* outputs) {
  ++counts.clocks;
  if (!layout_.is_clocked()) {
    accept(inputs);
    scoreboard_.check(outputs, counts.results + 1);
    deliver(outputs);
  } else if (layout_.is_in_reset(inputs)) {
    observe_reset(outputs);
  } else {
    observe_clocked(inputs, outputs);
  }
  if (cycle_model_) check_cycle_model(inputs, outputs);
}

void Checker::observe_reset(const Word* outputs) {
  monitor_.observe_reset(outputs);
  if (latency_) latency_->check_reset(layout_.in_ready.get(outputs) != 0);
  if (owes_results() || scoreboard_.is_in_run()) ++counts.resets;
  scoreboard_.reset();
  if (latency_) latency_->reset();
}

void Checker::observe_clocked(const Word* inputs, const Word* outputs) {
  const Handshakes streams = monitor_.observe(inputs, outputs, owes_results());
  if (latency_) latency_->check(streams);
  if (streams.out.is_valid) scoreboard_.check(outputs, counts.results + 1);

  if (streams.out.stalls()) ++counts.stalls;
  if (streams.out.transfers()) deliver(outputs);
  const int answers = streams.in.transfers() ? accept(inputs) : 0;
  if (latency_) latency_->tick(streams, answers);
}

int Checker::accept(const Word* beat) {
  ++counts.vectors;
  return scoreboard_.accept(beat);
}

void Checker::deliver(const Word* outputs) {
  ++counts.results;
  if (on_result) on_result(outputs);
  scoreboard_.retire();
}

void Checker::check_cycle_model(const Word* inputs, const Word* outputs) {
  const Word* modelled = cycle_outputs_.data();
  cycle_model_->settle(inputs, cycle_outputs_.data());
  // Until the first edge of a synchronous reset, a device may be in any state.
  const bool is_unknown =
      counts.clocks == 1 && layout_.is_in_reset(inputs) && !layout_.reset_kind.is_asynchronous;
  if (!is_unknown && !agree(outputs, modelled, specified_.of_pins(modelled), layout_.output_words)) {
    throw Mismatch(fmt::format(
        "the cycle-level model differs\n  in_ready: RTL {}, model {}\n  out_valid: RTL {}, model {}\n{}",
        layout_.in_ready.get(outputs), layout_.in_ready.get(modelled), layout_.out_valid.get(outputs),
        layout_.out_valid.get(modelled), describe_outputs(layout_, config_, outputs, modelled)));
  }
  cycle_model_->raise_clock();
}

}  // namespace mxhw::tb
