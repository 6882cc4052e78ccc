#include "tb/operand.hpp"
#include "tb/scenarios.hpp"
#include "tb/stimulus.hpp"

namespace mxhw::tb {
namespace {

constexpr int fp32_mantissa_bits = 23;
constexpr Word fp32_sign = 0x80000000;
constexpr Word fp32_infinity = 0x7F800000;

// Values are made as FP32 bits; for BF16, with nothing in the low half.
class QuantScenarios : public Scenarios {
 public:
  QuantScenarios(const Config& unit_config, std::uint64_t seed)
      : Scenarios(Unit::quant, unit_config, seed),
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

  void add_random_run(Beats& beats) override {
    const int emax = config.format.emax();
    const int base = config.is_narrow() ? random.favouring_ends(0, 255) : 0;
    const int least_code = std::min(base, 255 - config.scale_codes());
    const int greatest_code = least_code + config.scale_codes() - 1;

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

  Field in_data_;
  int spare_bits_;
  Word ulp_;
};

class DequantScenarios : public Scenarios {
 public:
  DequantScenarios(const Config& unit_config, std::uint64_t seed)
      : Scenarios(Unit::dequant, unit_config, seed), operand_(unit_config) {}

  void add_directed(Beats& beats, std::uint64_t /*vectors*/) override {
    Codes codes = operand_.special_codes();
    codes.insert(codes.end(),
                 {0, operand_.negated(std::uint8_t{0}), 1, operand_.largest(), operand_.most_negative()});
    for (const std::uint8_t code : codes) {
      for (const int sum : {0, 127, 254, 255, 510}) add(beats, operand_.filled(code), sum);
    }
  }

  // Every code in every lane, at one scale after another. A lane reads nothing else.
  void add_next_series(Beats& beats, std::uint64_t vectors) override {
    const int code_count = 1 << config.format.bits;
    if (static_cast<unsigned>(code_count * greatest_sum() / 2) > vectors) return;
    Codes codes = operand_.filled(0);
    for (; next_sum_ <= greatest_sum() && beats.size() < batch_beats; ++next_sum_) {
      for (int first = 0; first < code_count; ++first) {
        for (int lane = 0; lane < config.block_size; ++lane)
          codes[lane] = static_cast<std::uint8_t>((first + lane) % code_count);
        add(beats, codes, next_sum_);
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
    add(beats, codes, config.is_narrow() ? sum : sum % 256);
  }

 private:
  int top_port_value() const { return (1 << config.scale_bits) - 1; }
  int greatest_sum() const { return operand_.top_base() + top_port_value(); }

  // Splits the sum at random between the base and the field.
  void add(Beats& beats, const Codes& codes, int sum) {
    const int base =
        config.is_narrow() ? std::clamp(sum - random.favouring_ends(0, top_port_value()), 0, 255) : 0;
    Word* beat = beats.add();
    layout.field("in_elems").set_items(beat, 0, config.block_size, codes.data());
    layout.field("in_scale").set(beat, operand_.port_scale(sum - base, base));
    layout.field("base").set(beat, base);
  }

  Operand operand_;
  int next_sum_ = 0;
};

}  // namespace

std::unique_ptr<Scenarios> quant_scenarios(const Config& config, std::uint64_t seed) {
  return std::make_unique<QuantScenarios>(config, seed);
}

std::unique_ptr<Scenarios> dequant_scenarios(const Config& config, std::uint64_t seed) {
  return std::make_unique<DequantScenarios>(config, seed);
}

}  // namespace mxhw::tb
