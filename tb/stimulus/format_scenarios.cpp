// A unit that chooses its formats at run time gets the runs of each pair's own unit, back to back in any
// order, with rubbish in every bit that it must ignore.
#include <algorithm>
#include <utility>

#include "model/spec/operand.hpp"
#include "tb/stimulus.hpp"
#include "tb/stimulus/scenarios.hpp"

namespace mxhw::tb {
namespace {

// One pair of formats, and its directed runs that are still to be played.
struct PairSource {
  PairSource(Unit unit, const Config& config, int a, int b, std::uint64_t seed)
      : index_a(a),
        index_b(b),
        layout(unit, detail::chosen_formats(config, a, b)),
        scenarios(make_scenarios(unit, detail::chosen_formats(config, a, b), seed)),
        directed(layout.input_beat_words) {}

  int index_a;
  int index_b;
  Layout layout;
  std::unique_ptr<Scenarios> scenarios;
  Beats directed;
  std::size_t next = 0;
};

class FormatScenarios : public Scenarios {
 public:
  FormatScenarios(Unit unit, const Config& unit_config, std::uint64_t seed)
      : Scenarios(unit, unit_config, seed),
        last_a_(detail::operand_a(config).format_count() - 1),
        last_b_(layout.b_format.exists() ? detail::operand_b(config).format_count() - 1 : 0) {
    for (int a = 0; a <= last_a_; ++a) {
      for (int b = 0; b <= last_b_; ++b) sources_.emplace_back(unit, config, a, b, random.next());
    }
  }

  void add_directed(Beats& beats, std::uint64_t vectors) override {
    for (PairSource& source : sources_) {
      source.scenarios->add_directed(source.directed, share(source, vectors));
      unfinished_.push_back(&source);
    }
    add_next_series(beats, vectors);
  }

  void add_next_series(Beats& beats, std::uint64_t vectors) override {
    while (!unfinished_.empty() && beats.size() < batch_beats) {
      PairSource& source = *unfinished_[random.between(0, static_cast<int>(unfinished_.size()) - 1)];
      if (source.next == source.directed.size()) {
        source.directed.clear();
        source.next = 0;
        source.scenarios->add_next_series(source.directed, share(source, vectors));
      }
      if (source.directed.size() == 0) {
        std::erase(unfinished_, &source);
      } else {
        source.next = add_run(beats, source, source.directed, source.next);
      }
    }
  }

  void add_random_run(Beats& beats) override {
    PairSource& source = sources_[random.between(0, static_cast<int>(sources_.size()) - 1)];
    Beats run(source.layout.input_beat_words);
    source.scenarios->add_random_run(run);
    for (std::size_t next = 0; next < run.size();) next = add_run(beats, source, run, next);
  }

 private:
  bool has_two_blocks(const PairSource& source) const {
    return layout.field("a_second_scale").exists() &&
           detail::carries_two_blocks(config, source.index_a, source.index_b);
  }

  // The pairs share one datapath, but two blocks a beat have a counter and an adder to themselves.
  std::uint64_t share(const PairSource& source, std::uint64_t vectors) const {
    return has_two_blocks(source) ? vectors : vectors / sources_.size();
  }

  // Any index past the list chooses the last format too.
  int port_value(const Field& port, int index, int last) {
    return index < last ? index : random.between(last, (1 << port.width) - 1);
  }

  // Returns where the next run starts.
  std::size_t add_run(Beats& beats, const PairSource& source, const Beats& own, std::size_t next) {
    const auto is_last = [&](const Word* beat) {
      return !source.layout.in_last.exists() || source.layout.in_last.get(beat) != 0;
    };
    const int a = port_value(layout.a_format, source.index_a, last_a_);
    const int b = port_value(layout.b_format, source.index_b, last_b_);
    const Words zero_block(source.layout.input_beat_words);
    for (bool has_ended = false; !has_ended;) {
      Word* beat = beats.add();
      has_ended = is_last(own[next]);
      widen(source.layout, own[next++], beat);
      if (has_two_blocks(source)) {
        const Word* second = has_ended ? zero_block.data() : own[next++];
        has_ended = has_ended || is_last(second);
        add_second_block(source.layout, second, beat);
        layout.in_last.set(beat, has_ended);
      }
      layout.a_format.set(beat, a);
      layout.b_format.set(beat, b);
    }
    return next;
  }

  void widen(const Layout& own_layout, const Word* own, Word* beat) {
    for (std::size_t index = 0; index < layout.ports.size(); ++index) {
      const Port& port = layout.ports[index];
      if (!port.is_input || port.is_control) continue;
      const Field from = own_layout.field(port.name);
      for (int item = 0; item < port.items; ++item) {
        layout.fields[index].set(beat, random.next() << from.item_width | from.get(own, item), item);
      }
    }
  }

  void add_second_block(const Layout& own_layout, const Word* own, Word* beat) const {
    for (const std::string side : {"a_", "b_"}) {
      const Field elements = layout.field(side + "elems");
      const Field own_elements = own_layout.field(side + "elems");
      for (int item = 0; item < elements.width / elements.item_width; ++item) {
        elements.set_bits(beat, item * elements.item_width + mxfp4.bits, mxfp4.bits,
                          own_elements.get(own, item));
      }
      const Field scales = layout.field(side + "second_scale");
      const Field own_scales = own_layout.field(side + "scale");
      for (int item = 0; item < scales.width / scales.item_width; ++item)
        scales.set(beat, own_scales.get(own, item), item);
    }
  }

  int last_a_, last_b_;
  std::vector<PairSource> sources_;
  std::vector<PairSource*> unfinished_;
};

}  // namespace

std::unique_ptr<Scenarios> format_scenarios(Unit unit, const Config& config, std::uint64_t seed) {
  return std::make_unique<FormatScenarios>(unit, config, seed);
}

}  // namespace mxhw::tb
