#include "tb/scoreboard.hpp"

#include <fmt/format.h>

#include "tb/describe.hpp"
#include "tb/device.hpp"

namespace mxhw::tb {
namespace {

constexpr std::size_t most_beats_shown = 8;

}  // namespace

Scoreboard::Scoreboard(Unit unit, const Config& config, const Layout& layout)
    : config_(config), layout_(layout), specified_(layout), model_(detail::make_beat_model(unit, config)) {}

int Scoreboard::accept(const Word* beat) {
  ++run_->length;
  run_->beats.emplace_back(beat, beat + layout_.input_beat_words);
  if (run_->beats.size() > most_beats_shown) run_->beats.pop_front();

  const int answers = model_->accept(beat);
  for (int i = 0; i < answers; ++i) {
    const Word* answer = model_->answer(i);
    owed_.push_back({Words(answer, answer + layout_.output_beat_words), run_});
  }
  if (answers > 0) run_ = std::make_shared<Cause>();
  return answers;
}

void Scoreboard::check(const Word* outputs, std::uint64_t number) {
  const Owed& owed = owed_.front();
  if (agree(outputs, owed.beat.data(), specified_.of_beat(owed.beat.data()), owed.beat.size())) return;

  std::string text = fmt::format("result {} differs from the model\n", number);
  std::uint64_t beat_number = owed.cause->length - owed.cause->beats.size();
  for (const Words& beat : owed.cause->beats) {
    text += fmt::format("  input beat {} of {}:\n", ++beat_number, owed.cause->length);
    text += describe_inputs(layout_, config_, beat.data());
  }
  const Config chosen = config_of_beat(layout_, config_, owed.cause->beats.back().data());
  throw Mismatch(text + describe_outputs(layout_, chosen, outputs, owed.beat.data()));
}

void Scoreboard::reset() {
  model_->reset();
  *run_ = {};
  owed_.clear();
}

}  // namespace mxhw::tb
