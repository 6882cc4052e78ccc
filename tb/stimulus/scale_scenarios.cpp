#include "tb/stimulus/scenarios.hpp"

namespace mxhw::tb {
namespace {

// scale-pack and scale-unpack. Their inputs are few, so this matters only to a test too short to try them
// all.
class FieldScenarios : public Scenarios {
 public:
  using Scenarios::Scenarios;

  void add_directed(Beats& beats, std::uint64_t /*vectors*/) override {
    const int count = config.scale_codes();
    for (const int base : {0, 255 - count, 256 - count, 255}) {
      for (const int field : {-1, 0, count - 1, count, 255}) add(beats, base, field, false);
    }
    add(beats, 255, 0, true);
  }

  void add_random_run(Beats& beats) override {
    const int base = random.favouring_ends(0, 255);
    const int field =
        random.one_in(4) ? random.between(-255, 255) : random.favouring_ends(-1, config.scale_codes());
    add(beats, base, field, random.one_in(8));
  }

 private:
  void add(Beats& beats, int base, int field, bool is_zero) const {
    Word* beat = beats.add();
    layout.field("base").set(beat, base);
    layout.field("in_scale").set(beat, field);
    layout.field("in_code").set(beat, std::clamp(field + (layout.field("base").exists() ? base : 0), 0, 255));
    layout.field("in_zero").set(beat, is_zero);
  }
};

class SpanScenarios : public Scenarios {
 public:
  using Scenarios::Scenarios;

  void add_directed(Beats& beats, std::uint64_t /*vectors*/) override {
    add_run(beats, {{0, true}});
    add_run(beats, {{e8m0_nan, false}, {e8m0_nan, true}});
    add_run(beats, {{0, false}, {254, false}});
    for (int size = 1; size < 255; size *= 2) {
      for (const int lo : {0, 254 - size}) {
        for (const int hi : {lo + size - 2, lo + size - 1, lo + size}) {
          add_run(beats, {{lo, false}, {std::max(lo, hi), false}});
        }
      }
    }
  }

  void add_random_run(Beats& beats) override {
    const int size = random.any_magnitude(255);
    const int lo = random.favouring_ends(0, 255 - size);
    std::vector<Code> run(random.any_magnitude(8));
    for (Code& block : run) {
      block = {random.favouring_ends(lo, lo + size - 1), false};
      if (random.one_in(8)) block = {random.favouring_ends(0, 255), true};
      if (random.one_in(16)) block = {e8m0_nan, false};
    }
    add_run(beats, run);
  }

 private:
  struct Code {
    int code;
    bool is_zero;
  };

  void add_run(Beats& beats, const std::vector<Code>& run) const {
    for (const Code& block : run) {
      Word* beat = beats.add();
      layout.field("in_code").set(beat, block.code);
      layout.field("in_zero").set(beat, block.is_zero);
      layout.in_last.set(beat, &block == &run.back());
    }
  }
};

}  // namespace

std::unique_ptr<Scenarios> field_scenarios(Unit unit, const Config& config, std::uint64_t seed) {
  return std::make_unique<FieldScenarios>(unit, config, seed);
}

std::unique_ptr<Scenarios> span_scenarios(const Config& config, std::uint64_t seed) {
  return std::make_unique<SpanScenarios>(Unit::scale_span, config, seed);
}

}  // namespace mxhw::tb
