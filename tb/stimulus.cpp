#include "tb/stimulus.hpp"

#include <mxhw/error.hpp>
#include <utility>

#include "model/cycle/beat_model.hpp"
#include "tb/stimulus/scenarios.hpp"

namespace mxhw::tb {
namespace {

// Directed runs are held in memory.
constexpr std::uint64_t longest_directed_run = 1 << 18;

int input_bits(const Layout& layout) {
  int bits = 0;
  for (const Port& port : layout.ports) bits += port.is_input && !port.is_control ? port.width : 0;
  return bits;
}

}  // namespace

Stimulus every_input(const Layout& layout) {
  return numbered_beats(std::uint64_t{1} << input_bits(layout), [layout](std::uint64_t number, Word* beat) {
    for (std::size_t i = 0; i < layout.ports.size(); ++i) {
      if (!layout.ports[i].is_input || layout.ports[i].is_control) continue;
      layout.fields[i].set_bits(beat, 0, layout.ports[i].width, number);
      number >>= layout.ports[i].width;
    }
  });
}

std::unique_ptr<Scenarios> make_scenarios(Unit unit, const Config& config, std::uint64_t seed) {
  if (Layout(unit, config).has_format_ports()) return format_scenarios(unit, config, seed);
  switch (unit) {
    case Unit::scale_pack:
    case Unit::scale_unpack:
      return field_scenarios(unit, config, seed);
    case Unit::scale_span:
      return span_scenarios(config, seed);
    case Unit::quant:
      return quant_scenarios(config, seed);
    case Unit::adjust:
      return adjust_scenarios(config, seed);
    case Unit::dequant:
      return dequant_scenarios(config, seed);
    case Unit::dot:
    case Unit::mac:
    case Unit::array:
      return product_scenarios(unit, config, seed);
    case Unit::engine:  // it takes jobs, not beats
      break;
  }
  throw Error("the bench has no stimulus for this unit");
}

bool is_exhaustive(Unit unit, const Config& config, std::uint64_t vectors) {
  const Layout layout(unit, config);
  const int bits = input_bits(layout);
  return !layout.in_last.exists() && bits < 48 && (std::uint64_t{1} << bits) / 16 <= vectors;
}

bool reaches_max_blocks(const Config& config, std::uint64_t vectors) {
  return static_cast<std::uint64_t>(config.max_blocks) <= std::min(vectors, longest_directed_run);
}

Stimulus numbered_beats(std::uint64_t count, std::function<void(std::uint64_t, Word*)> fill) {
  return [count, fill = std::move(fill), number = std::uint64_t{0}](Beats& beats) mutable {
    const std::uint64_t first = number;
    for (; number < std::min(count, first + batch_beats); ++number) fill(number, beats.add());
    return number > first;
  };
}

Stimulus standard_stimulus(Unit unit, const Config& config, std::uint64_t seed, std::uint64_t vectors) {
  const std::shared_ptr<Scenarios> scenarios = make_scenarios(unit, config, seed);
  const Stimulus sweep =
      is_exhaustive(unit, config, vectors) ? every_input(Layout(unit, config)) : Stimulus();
  return [=, is_started = false, sent = std::uint64_t{0}](Beats& beats) mutable {
    if (!std::exchange(is_started, true)) scenarios->add_directed(beats, vectors);
    if (beats.size() == 0) scenarios->add_next_series(beats, vectors);
    if (beats.size() > 0) return true;
    if (!sweep || !sweep(beats)) {
      while (sent + beats.size() < vectors && beats.size() < batch_beats) scenarios->add_random_run(beats);
    }
    sent += beats.size();
    return beats.size() > 0;
  };
}

Stimulus random_stimulus(Unit unit, const Config& config, std::uint64_t seed, std::uint64_t vectors) {
  const std::shared_ptr<Scenarios> scenarios = make_scenarios(unit, config, seed);
  return [=, sent = std::uint64_t{0}](Beats& beats) mutable {
    while (sent + beats.size() < vectors && beats.size() < batch_beats) scenarios->add_random_run(beats);
    sent += beats.size();
    return beats.size() > 0;
  };
}

Vectors make_vectors(Unit unit, const Config& config, std::uint64_t seed, std::uint64_t vectors) {
  const Layout layout(unit, config);
  const std::size_t output_words = layout.output_beat_words;
  const auto model = detail::make_beat_model(unit, config);
  SpecifiedBits specified(layout);
  Vectors made{Beats(layout.input_beat_words), Beats(output_words), Beats(output_words)};

  const Stimulus stimulus = standard_stimulus(unit, config, seed, vectors);
  for (Beats batch(layout.input_beat_words); stimulus(batch); batch.clear()) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      std::copy_n(batch[i], layout.input_beat_words, made.inputs.add());
      const int answers = model->accept(batch[i]);
      for (int answer = 0; answer < answers; ++answer) {
        std::copy_n(model->answer(answer), output_words, made.outputs.add());
        std::copy_n(specified.of_beat(model->answer(answer)).begin(), output_words, made.specified.add());
      }
    }
  }
  return made;
}

}  // namespace mxhw::tb
