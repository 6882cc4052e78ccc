#include "tb/checker.hpp"

#include <fmt/format.h>

#include "tb/describe.hpp"

namespace mxhw::tb {
namespace {

constexpr std::size_t most_beats_shown = 8;

bool agree(const Word* a, const Word* b, const Words& mask, std::size_t words) {
  for (std::size_t i = 0; i < words; ++i) {
    if (((a[i] ^ b[i]) & mask[i]) != 0) return false;
  }
  return true;
}

}  // namespace

Checker::Checker(Unit unit, const Config& config, bool checks_cycle_model)
    : config_(config),
      layout_(unit, config),
      specified_(layout_),
      model_(detail::make_beat_model(unit, config)),
      cycle_outputs_(layout_.output_words) {
  if (checks_cycle_model) cycle_model_.emplace(unit, config);
}

void Checker::observe(const Word* inputs, const Word* outputs) {
  ++counts.clocks;
  if (!layout_.is_clocked()) {
    accept(inputs);
    check_result(outputs);
    deliver(outputs);
  } else if (layout_.rst_n.get(inputs) == 0) {
    observe_reset(outputs);
  } else {
    observe_clocked(inputs, outputs);
  }
  if (cycle_model_) check_cycle_model(inputs, outputs);
}

void Checker::observe_reset(const Word* outputs) {
  if (layout_.out_valid.get(outputs) != 0)
    fail("out_valid is high while rst_n is low; reset must not wait for an edge");
  if (owes_results() || run_->length > 0) ++counts.resets;
  model_->reset();
  *run_ = {};
  owed_.clear();
  ready_from_ = moves_;
  was_stalled_ = false;
}

void Checker::observe_clocked(const Word* inputs, const Word* outputs) {
  const bool is_valid = layout_.out_valid.get(outputs) != 0;
  const bool is_due = owes_results() && owed_.front().due == moves_;
  if (is_valid && !owes_results()) fail("out_valid is high, but no result is owed");
  if (is_valid && !is_due)
    fail(fmt::format("out_valid rose before the stated latency of {}", config_.stages));
  if (!is_valid && was_stalled_) fail("out_valid fell before out_ready took the result");
  if (!is_valid && is_due)
    fail(fmt::format("out_valid is still low at the stated latency of {}", config_.stages));
  if (is_valid) check_result(outputs);

  was_stalled_ = is_valid && layout_.out_ready.get(inputs) == 0;
  const bool is_ready = layout_.in_ready.get(outputs) != 0;
  const bool is_draining = moves_ < ready_from_;
  if (is_ready && was_stalled_) fail("in_ready is high while a result waits for out_ready");
  if (is_ready && is_draining) fail("in_ready is high while the array drains");
  if (was_stalled_) {
    ++counts.stalls;
    return;
  }
  if (!is_ready && !is_draining) fail("in_ready is low, though nothing holds the pipeline");

  if (is_valid) deliver(outputs);
  if (is_ready && layout_.in_valid.get(inputs) != 0) accept(inputs);
  ++moves_;
}

void Checker::accept(const Word* beat) {
  ++counts.vectors;
  ++run_->length;
  run_->beats.emplace_back(beat, beat + layout_.input_beat_words);
  if (run_->beats.size() > most_beats_shown) run_->beats.pop_front();

  const int answers = model_->accept(beat);
  for (int i = 0; i < answers; ++i) {
    const Word* answer = model_->answer(i);
    owed_.push_back({Words(answer, answer + layout_.output_beat_words), moves_ + config_.stages + i, run_});
  }
  ready_from_ = moves_ + answers;
  if (answers > 0) run_ = std::make_shared<Cause>();
}

void Checker::check_result(const Word* outputs) {
  const Owed& owed = owed_.front();
  if (agree(outputs, owed.beat.data(), specified_.of_beat(owed.beat.data()), owed.beat.size())) return;

  std::string text = was_stalled_ ? "the result changed while it waited for out_ready\n"
                                  : fmt::format("result {} differs from the model\n", counts.results + 1);
  std::uint64_t number = owed.cause->length - owed.cause->beats.size();
  for (const Words& beat : owed.cause->beats) {
    text += fmt::format("  input beat {} of {}:\n", ++number, owed.cause->length);
    text += describe_inputs(layout_, config_, beat.data());
  }
  fail(text + describe_outputs(layout_, config_, outputs, owed.beat.data()));
}

void Checker::deliver(const Word* outputs) {
  ++counts.results;
  if (on_result) on_result(outputs);
  owed_.pop_front();
}

void Checker::check_cycle_model(const Word* inputs, const Word* outputs) {
  const Word* modelled = cycle_outputs_.data();
  cycle_model_->settle(inputs, cycle_outputs_.data());
  if (!agree(outputs, modelled, specified_.of_pins(modelled), layout_.output_words)) {
    fail(fmt::format(
        "the cycle-level model differs\n  in_ready: RTL {}, model {}\n  out_valid: RTL {}, model {}\n{}",
        layout_.in_ready.get(outputs), layout_.in_ready.get(modelled), layout_.out_valid.get(outputs),
        layout_.out_valid.get(modelled), describe_outputs(layout_, config_, outputs, modelled)));
  }
  cycle_model_->raise_clock();
}

void Checker::fail(const std::string& problem) const {
  throw Mismatch(
      fmt::format("on clock {}, {}{}", counts.clocks, problem, problem.ends_with('\n') ? "" : "\n"));
}

}  // namespace mxhw::tb
