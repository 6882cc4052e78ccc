#include <cmath>
#include <limits>
#include <mxhw/block.hpp>

#include "model/spec/encoder.hpp"
#include "tb/stimulus.hpp"
#include "tb/stimulus/fp32.hpp"
#include "tb/stimulus/operand.hpp"
#include "tb/stimulus/scenarios.hpp"

namespace mxhw::tb {
namespace {

// Values are made as FP32 bits; for BF16, with nothing in the low half.
class QuantScenarios : public Scenarios {
 public:
  QuantScenarios(const Config& unit_config, std::uint64_t seed)
      : Scenarios(Unit::quant, unit_config, seed),
        operand_(unit_config),
        in_data_(layout.field("in_data")),
        spare_bits_(32 - in_data_.item_width),
        ulp_(Word{1} << spare_bits_) {}

  void add_directed(Beats& beats, std::uint64_t vectors) override {
    const Word one = 0x3F800000;
    const Word least_normal = Word{1} << fp32_mantissa_bits;
    for (const Word value : {Word{0}, ulp_, least_normal - ulp_, least_normal, one - ulp_, one,
                             fp32_infinity - ulp_, fp32_infinity, fp32_infinity + ulp_}) {
      for (const int base : {0, 120, 255}) {
        add(beats, Words(config.block_size, value), base);
        add(beats, Words(config.block_size, value | fp32_sign), base);
      }
    }
    if (!visits_lanes(vectors)) return;
    // One bit alone in a block, then a special alone, in each lane.
    for (int lane = 0; lane < config.block_size; ++lane) {
      for (Word bit = ulp_; bit != 0; bit <<= 1) {
        for (const int base : {0, 100}) add(beats, lone(lane, bit), base);
      }
      add(beats, lone(lane, fp32_infinity), 100);
    }
  }

  // Every point at which a scale with a fraction is exact or ties, and the values on either side: at each end
  // of the range, and just outside it.
  void add_next_series(Beats& beats, std::uint64_t vectors) override {
    if (operand_.scale.is_power_of_two()) return;
    const std::vector<End> ends = range_ends();
    if (ends_visited_ == ends.size()) return;
    const auto [base, code] = ends[ends_visited_++];
    const bool has_room = ends.size() * half_steps() <= vectors;
    for (int step = 0; step < half_steps(); ++step) {
      if (!has_room && step > 1 && step < half_steps() - 2) continue;
      for (const Word nudge : {-ulp_, Word{0}, ulp_})
        add(beats, block_on_thresholds(nudged(amax_for(code, step), nudge), base), base);
    }
  }

  void add_random_run(Beats& beats) override {
    const int emax = config.format.emax();
    const int base = operand_.scale.has_base() ? random.favouring_ends(0, 255) : 0;
    const int least_code = least_code_over(base);
    const int greatest_code = least_code + operand_.top_field();
    if (!operand_.scale.is_power_of_two() && random.percent(70)) {
      const int code = random.favouring_ends(least_code - 2, greatest_code + 2);
      const double amax = amax_for(code, random.favouring_ends(0, half_steps() - 1));
      add(beats, block_on_thresholds(nudged(amax, any_nudge()), base), base);
      return;
    }

    int top = random.favouring_ends(least_code - 2, greatest_code + 2) + emax;
    if (random.one_in(5)) top = random.favouring_ends(0, 254);
    if (random.one_in(12)) top = random.between(-7, emax + depth());
    top = std::min(top, 254);

    Words values = lanes_below(top, std::clamp(top - emax, least_code, greatest_code) + emax);
    values[random.below(values.size())] = value_at(top, random.one_in(2) ? threshold_mantissa() : mantissa());
    if (random.one_in(30)) values[random.below(values.size())] = value_at(255, mantissa());
    add(beats, values, base);
  }

 private:
  struct End {
    int base, code;
  };

  int least_code_over(int base) const {
    return operand_.code_of_field_0(std::min(base, operand_.scale.greatest_base()));
  }

  // The greatest base's top is out of any float's reach, so there the greatest floats stand in for it.
  std::vector<End> range_ends() const {
    const int top = operand_.top_field();
    std::vector<End> ends;
    if (!operand_.scale.has_base()) {
      for (int field = -2; field <= top + 1; ++field) ends.push_back({0, least_code_over(0) + field});
      return ends;
    }
    for (const int base : {0, 100, 255}) {
      for (const int field : {-1, 0, top, top + 1}) ends.push_back({base, least_code_over(base) + field});
    }
    ends.push_back({255, 254 - config.format.emax()});
    return ends;
  }

  // From one power of two to the next, counting both the scales and the ties between them.
  int half_steps() const { return 2 << operand_.scale.mantissa_bits; }

  double amax_for(int code, int half_step) const {
    return element_value(config.format, operand_.largest()) *
           std::ldexp(1 + static_cast<double>(half_step) / half_steps(), code - e8m0_bias);
  }

  Word any_nudge() { return random.pick({Word{0}, Word{0}, ulp_, -ulp_, low_bit(), -low_bit()}); }

  // The input at or below a magnitude, moved a little, and finite.
  Word nudged(double magnitude, Word nudge) const {
    const auto value = static_cast<float>(std::min<double>(magnitude, std::numeric_limits<float>::max()));
    const Word bits = std::bit_cast<Word>(value) & -ulp_;
    return bits + nudge < fp32_infinity ? bits + nudge : bits;
  }

  // A block of this greatest magnitude whose other values, divided by its scale, lie on or beside an element
  // or a tie between two.
  Words block_on_thresholds(Word amax, int base) {
    Config alone = config;
    alone.block_size = 1;
    const auto greatest = std::bit_cast<float>(amax);
    std::uint8_t element = 0;
    const double scale = operand_.scale_value(encode_block(alone, &greatest, &element, base).scale,
                                              std::min(base, operand_.scale.greatest_base()));
    const int top = static_cast<int>(amax >> fp32_mantissa_bits);
    const int stray_percent = random.pick({0, 0, 10, 50});
    Words values = lanes_below(top, top);
    for (Word& value : values) {
      Word magnitude = value & ~fp32_sign;
      if (!random.percent(stray_percent))
        magnitude = nudged(scale * threshold_up_to(std::min(element, operand_.largest())), any_nudge());
      value = (value & fp32_sign) | std::min(magnitude, amax);
    }
    Word& holder = values[random.below(values.size())];
    holder = (holder & fp32_sign) | amax;
    return values;
  }

  // Mostly the tie above an element. That above the largest is where it overflows.
  double threshold_up_to(std::uint8_t greatest_code) {
    const auto code = static_cast<std::uint8_t>(random.between(0, greatest_code));
    const int binade = std::max(code >> config.format.mantissa_bits, 1) - 1;
    const double half_step = std::ldexp(0.5, config.format.unit_exponent() + binade);
    return element_value(config.format, code) + (random.one_in(5) ? 0 : half_step);
  }

  // How many exponents below the largest element a value can still round to something.
  int depth() const { return config.format.emax() - config.format.unit_exponent() + 2; }

  // `scaled_top` is the exponent that the largest element has once the scale is clamped.
  Words lanes_below(int top, int scaled_top) {
    const int ceiling = top - random.below(2);
    const int stray_percent = random.pick({0, 10, 10, 50, 100});
    const int zero_percent = random.pick({0, 0, 0, 5, 90});
    Words values(config.block_size);
    for (Word& value : values) {
      int exponent = std::min(scaled_top + 1 - random.between(0, depth() + 1), ceiling);
      if (random.percent(stray_percent)) {
        exponent = random.one_in(2) ? ceiling + 1 - random.any_magnitude(64)
                                    : random.between(-7, std::max(ceiling, -7));
        exponent = std::min(exponent, ceiling);
      }
      value = value_at(exponent, mantissa());
      if (random.percent(zero_percent)) value &= fp32_sign;
    }
    return values;
  }

  // A few leading bits, then a tail that makes a tie, misses one by a single bit, or carries all the way.
  Word mantissa() {
    const int tail_bits = fp32_mantissa_bits - random.between(0, config.format.mantissa_bits + 1);
    const auto all = static_cast<Word>(low_bits(fp32_mantissa_bits));
    const auto tail = static_cast<Word>(low_bits(tail_bits));
    const auto noise = static_cast<Word>(random.next());
    const Word head = (random.one_in(5) ? all : noise) & all & ~tail;
    return head | (random.pick({Word{0}, Word{0}, low_bit(), low_bit(), tail, ~low_bit(), noise}) & tail);
  }

  // On or beside the points where the scale rules step.
  Word threshold_mantissa() {
    const int bits = config.format.mantissa_bits;
    const auto largest =
        static_cast<Word>((config.format.largest_code() & low_bits(bits)) << (fp32_mantissa_bits - bits));
    const auto halfway = static_cast<Word>(low_bits(bits + 1) << (fp32_mantissa_bits - bits - 1));
    const Word threshold = random.pick({Word{0}, largest, halfway});
    return (threshold + random.pick({Word{0}, low_bit(), low_bit(), -ulp_})) & low_bits(fp32_mantissa_bits);
  }

  Word low_bit() { return Word{1} << random.between(spare_bits_, fp32_mantissa_bits - 1); }

  // With a random sign. An exponent below 1 gives the subnormal that keeps the mantissa's pattern.
  Word value_at(int exponent, Word mantissa_bits) {
    const Word sign = random.one_in(2) ? fp32_sign : 0;
    if (exponent > 0) return sign | static_cast<Word>(exponent) << fp32_mantissa_bits | mantissa_bits;
    return sign | (Word{1} << fp32_mantissa_bits | mantissa_bits) >> std::min(1 - exponent, 31);
  }

  Words lone(int lane, Word value) const {
    Words values(config.block_size);
    values[lane] = value;
    return values;
  }

  void add(Beats& beats, const Words& values, int base) const {
    Word* beat = beats.add();
    for (int i = 0; i < config.block_size; ++i) in_data_.set(beat, values[i] >> spare_bits_, i);
    layout.field("base").set(beat, base);
  }

  Operand operand_;
  Field in_data_;
  int spare_bits_;
  Word ulp_;
  std::size_t ends_visited_ = 0;
};

}  // namespace

std::unique_ptr<Scenarios> quant_scenarios(const Config& config, std::uint64_t seed) {
  auto plain = std::make_unique<QuantScenarios>(detail::without_rotation(config), seed);
  if (config.rotate) return rotation_scenarios(config, seed, std::move(plain));
  return plain;
}

}  // namespace mxhw::tb
