#include "tb/stimulus.hpp"
#include "tb/stimulus/operand.hpp"
#include "tb/stimulus/scenarios.hpp"

namespace mxhw::tb {
namespace {

// A "sum" is the base plus the exponent field. A scale with no base is all field, whatever its byte means.
class DequantScenarios : public Scenarios {
 public:
  DequantScenarios(const Config& unit_config, std::uint64_t seed)
      : Scenarios(Unit::dequant, unit_config, seed),
        operand_(unit_config),
        fraction_bits_(operand_.bits_below_field_0()) {}

  void add_directed(Beats& beats, std::uint64_t /*vectors*/) override {
    Codes codes = operand_.special_codes();
    codes.insert(codes.end(),
                 {0, operand_.negated(std::uint8_t{0}), 1, operand_.largest(), operand_.most_negative()});
    for (const std::uint8_t code : codes) {
      for (const int sum : {0, 127, 254, 255, 510}) {
        add(beats, operand_.filled(code), sum, 0);
        if (fractions() > 1) add(beats, operand_.filled(code), sum, fractions() - 1);
      }
    }
  }

  // Every code in every lane, at one scale after another. A lane reads nothing else.
  void add_next_series(Beats& beats, std::uint64_t vectors) override {
    const int code_count = 1 << config.format.bits;
    const std::uint64_t half_series = code_count * greatest_sum() / 2;
    if (half_series > vectors) return;
    const int rounds = half_series * fractions() <= vectors ? fractions() : 1;
    Codes codes = operand_.filled(0);
    for (; next_scale_ / rounds <= greatest_sum() && beats.size() < batch_beats; ++next_scale_) {
      for (int first = 0; first < code_count; ++first) {
        for (int lane = 0; lane < config.block_size; ++lane)
          codes[lane] = static_cast<std::uint8_t>((first + lane) % code_count);
        add(beats, codes, next_scale_ / rounds, rounds > 1 ? next_scale_ % rounds : any_fraction());
      }
    }
  }

  // Subnormals and overflow lie within an element's range of the two ends.
  void add_random_run(Beats& beats) override {
    const int reach = operand_.top_power() + 2;
    const int sum = random.pick({random.favouring_ends(0, greatest_sum()), random.between(0, reach),
                                 random.between(255 - reach, 255 + reach), random.between(0, 255)});
    Codes codes = operand_.random_codes(random);
    if (random.percent(70)) {
      for (std::uint8_t& code : codes)
        code = static_cast<std::uint8_t>(random.below(1U << config.format.bits));
    }
    add(beats, codes, operand_.scale.has_base() ? sum : sum % 256, any_fraction());
  }

 private:
  int fractions() const { return 1 << fraction_bits_; }
  int any_fraction() { return fractions() > 1 ? random.below(fractions()) : 0; }
  int greatest_field() const { return (1 << (operand_.scale.bits() - fraction_bits_)) - 1; }
  int greatest_sum() const { return operand_.top_base() + greatest_field(); }

  // Splits the sum at random between the base and the field.
  void add(Beats& beats, const Codes& codes, int sum, int fraction) {
    const int base =
        operand_.scale.has_base() ? std::clamp(sum - random.favouring_ends(0, greatest_field()), 0, 255) : 0;
    const int field = std::clamp(sum - base, 0, greatest_field());
    Word* beat = beats.add();
    layout.field("in_elems").set_items(beat, 0, config.block_size, codes.data());
    layout.field("in_scale").set(beat, field << fraction_bits_ | fraction);
    layout.field("base").set(beat, base);
  }

  Operand operand_;
  int fraction_bits_;
  int next_scale_ = 0;
};

}  // namespace

std::unique_ptr<Scenarios> dequant_scenarios(const Config& config, std::uint64_t seed) {
  return std::make_unique<DequantScenarios>(config, seed);
}

}  // namespace mxhw::tb
