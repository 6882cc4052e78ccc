#include <algorithm>
#include <array>

#include "tb/stimulus/scenarios.hpp"

namespace mxhw::tb {
namespace {

// Values are made in the ports' own width.
class AdjustScenarios : public Scenarios {
 public:
  AdjustScenarios(const Config& unit_config, std::uint64_t seed)
      : Scenarios(Unit::adjust, unit_config, seed), fraction_bits_(layout.field("in_data").item_width - 9) {}

  void add_directed(Beats& beats, std::uint64_t /*vectors*/) override {
    const Word normal = Word{1} << fraction_bits_;
    const std::array magnitudes{Word{0},      Word{1},          normal - 1,   normal,
                                127 * normal, 255 * normal - 1, 255 * normal, 255 * normal + 1};
    for (const Word value : magnitudes) {
      for (const Word offset : magnitudes) {
        for (const Word signs : {0, 1, 2, 3}) {
          Word* beat = beats.add();
          for (int lane = 0; lane < config.block_size; ++lane)
            set(beat, lane, value | (signs % 2 * 256 * normal), offset | (signs / 2 * 256 * normal),
                any_gain());
        }
      }
    }
  }

  void add_random_run(Beats& beats) override {
    Word* beat = beats.add();
    for (int lane = 0; lane < config.block_size; ++lane) {
      const int field =
          random.pick({random.between(0, 255), random.between(0, 30), random.between(235, 255)});
      const int gap = random.pick({0, 1, random.between(0, fraction_bits_ + 4), random.any_magnitude(255)});
      const Word value = any_float(field);
      Word offset = any_float(std::clamp(random.one_in(2) ? field + gap : field - gap, 0, 255));
      if (random.one_in(6))
        offset = value ^ static_cast<Word>(random.next() & low_bits(random.between(0, fraction_bits_)));
      set(beat, lane, value, random.one_in(6) ? 0 : offset, any_gain());
    }
  }

 private:
  int any_gain() { return random.pick({120, random.favouring_ends(0, 255), random.between(0, 255)}); }

  // Its low bits are often all alike, which makes ties and long carries.
  Word any_float(int field) {
    const auto tail = static_cast<Word>(low_bits(random.between(0, fraction_bits_)));
    const auto noise = static_cast<Word>(random.next() & low_bits(fraction_bits_));
    const Word fraction =
        random.pick({noise, noise & ~tail, noise | tail, noise & tail, (noise & ~tail) | 1});
    return static_cast<Word>(random.below(2) << 8 | field) << fraction_bits_ | fraction;
  }

  void set(Word* beat, int lane, Word value, Word offset, int gain) const {
    layout.field("in_data").set(beat, value, lane);
    layout.field("in_offset").set(beat, offset, lane);
    layout.field("in_gain").set(beat, gain, lane);
  }

  int fraction_bits_;
};

}  // namespace

std::unique_ptr<Scenarios> adjust_scenarios(const Config& config, std::uint64_t seed) {
  return std::make_unique<AdjustScenarios>(config, seed);
}

}  // namespace mxhw::tb
