#include "tests/model/oracle.hpp"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace mxhw::test::oracle {
namespace {

struct Row {
  int bits;
  int mantissa_bits;
  int bias;
  int emax;
  double largest;
};

const Row& row_of(const Format& format) {
  static const std::map<std::string_view, Row> ocp_table = {
      {"mxfp4", {4, 1, 1, 2, 6}},           {"nvfp4", {4, 1, 1, 2, 6}},
      {"mxfp6_e2m3", {6, 3, 1, 2, 7.5}},    {"mxfp6_e3m2", {6, 2, 3, 4, 28}},
      {"mxfp8_e4m3", {8, 3, 7, 8, 448}},    {"mxfp8_e5m2", {8, 2, 15, 15, 57344}},
      {"mxint8", {8, 6, 0, 0, 127.0 / 64}}, {"nvfp4_e5m3", {4, 1, 1, 2, 6}},
      {"mxint4", {4, 2, 0, 0, 7.0 / 4}},    {"mxint6", {6, 4, 0, 0, 31.0 / 16}}};
  return ocp_table.at(format.name);
}

// As if the format had no specials.
double magnitude(const Format& format, unsigned code) {
  const Row& row = row_of(format);
  if (format.name.starts_with("mxint")) return std::ldexp(code, -row.mantissa_bits);
  const int field = static_cast<int>(code >> row.mantissa_bits);
  const double fraction = std::ldexp(code % (1U << row.mantissa_bits), -row.mantissa_bits);
  return field == 0 ? std::ldexp(fraction, 1 - row.bias) : std::ldexp(1 + fraction, field - row.bias);
}

// Precise enough that no sum here is rounded.
class Exact {
 public:
  explicit Exact(double value = 0) {
    mpfr_init2(value_, 1200);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;
  ~Exact() { mpfr_clear(value_); }

  void add(double term) { mpfr_add_d(value_, value_, term, MPFR_RNDN); }
  bool is_zero() const { return mpfr_zero_p(value_) != 0; }
  float to_float() const { return is_zero() ? 0.0F : mpfr_get_flt(value_, MPFR_RNDN); }
  double rounded_down() const { return mpfr_get_d(value_, MPFR_RNDD); }

 private:
  mpfr_t value_;
};

bool is_nvfp4(const Config& config) { return config.format.name.starts_with("nvfp4"); }
int nvfp4_nan(const Config& config) { return config.format.name == "nvfp4" ? 0x7F : 0xFF; }

// The weight of the last bit of NVFP4's scale, whose bias is 7 or 15.
double nvfp4_step(const Config& config, int code) {
  return std::ldexp(1.0, std::max(code / 8, 1) - (config.format.name == "nvfp4" ? 7 : 15) - 3);
}

// As if it had no NaN.
double nvfp4_scale(const Config& config, int code) {
  return (code % 8 + (code < 8 ? 0 : 8)) * nvfp4_step(config, code);
}

int exponent_fields(const Config& config) {
  const int exponent_bits = config.scale_bits - config.scale_mantissa;
  return (1 << exponent_bits) - (exponent_bits == 8 || config.scale_nan ? 1 : 0);
}

int significand_bits(const Config& config) {
  if (is_nvfp4(config)) return 4;
  return config.scale_mantissa > 0 ? config.scale_mantissa + 1 : 0;
}

// The weight of the last bit of a scale's significand, as stored.
double last_bit(const Config& config, const Encoded& tensor, std::size_t block) {
  const int field = tensor.scales[block];
  if (is_nvfp4(config)) return nvfp4_step(config, field & nvfp4_nan(config));
  return std::ldexp(1.0, tensor.result.base + (field >> config.scale_mantissa) - 127 - config.scale_mantissa);
}

double element_at(const Config& config, const Encoded& tensor, std::size_t block, int index) {
  const int width = row_of(config.format).bits;
  const std::size_t first = block * ((config.block_size * width + 7) / 8) * 8 + index * width;
  unsigned code = 0;
  for (std::size_t bit = first + width; bit-- > first;)
    code = 2 * code + (tensor.elements[bit / 8] >> bit % 8) % 2;
  return element(config.format, code);
}

// The steps of the truncating accumulator, on the values that its integers stand for.
class Truncating {
 public:
  void add(const Exact& product, double weight_of_last_bit) {
    if (product.is_zero()) return;
    const double term = floor_to(product.rounded_down(), weight_of_last_bit);
    const double common = std::max(weight_, weight_of_last_bit);
    value_ = (common >= weight_ * 0x1p24 ? 0 : floor_to(value_, common)) +
             (common >= weight_of_last_bit * 0x1p24 ? 0 : floor_to(term, common));
    weight_ = value_ < -0x1p23 * common || value_ >= 0x1p23 * common ? 2 * common : common;
    value_ = floor_to(value_, weight_);
  }

  float result() const { return std::abs(value_) < 0x1p-126 ? 0.0F : Exact(value_).to_float(); }

 private:
  static double floor_to(double value, double weight) { return std::floor(value / weight) * weight; }

  double value_ = 0;
  double weight_ = 0;
};

// The weight of the last of 24 bits at the top of a block sum times the scales' significands.
double truncated_weight(const Config& config) {
  const Format b = config.operand_b().format;
  const double unit = element(config.format, 1) * element(b, 1);
  return std::ldexp(
      unit, dot_sum_bits(config) + significand_bits(config) + significand_bits(config.operand_b()) - 24);
}

MacResult flagged(float value) {
  if (std::isnan(value)) return {nan_bits, flag_nan};
  if (std::isinf(value)) return {bits_of(value), value > 0 ? flag_positive_infinity : flag_negative_infinity};
  return {bits_of(value), 0};
}

}  // namespace

double element(const Format& format, unsigned code) {
  if (format.name == "mxint8") return static_cast<std::int8_t>(code) / 64.0;
  const unsigned sign = 1U << (row_of(format).bits - 1);
  double value = magnitude(format, code % sign);
  if (value > row_of(format).largest) value = format.name == "mxfp8_e5m2" && code % 4 == 0 ? INFINITY : NAN;
  return code >= sign ? -value : value;
}

int scale_code(const Config& config, double amax) {
  if (!std::isfinite(amax)) return 255;
  if (amax == 0) return 0;
  const Row& row = row_of(config.format);
  const double significand = std::scalbn(amax, -std::ilogb(amax));
  int exponent = std::ilogb(amax) - row.emax;
  if (config.scale_rule == ScaleRule::ceil && significand > 1) ++exponent;
  if (config.scale_rule == ScaleRule::even && significand >= 2 - std::ldexp(1, -row.mantissa_bits - 1))
    ++exponent;
  if (config.scale_rule == ScaleRule::rceil) {
    for (exponent -= 2; amax > std::ldexp(row.largest, exponent);) ++exponent;
  }
  return std::clamp(exponent + 127, 0, 254);
}

double scale(const Config& config, int field, int base) {
  if (is_nvfp4(config)) {
    const int code = field & nvfp4_nan(config);
    return code == nvfp4_nan(config) ? NAN : nvfp4_scale(config, code);
  }
  const int steps = 1 << config.scale_mantissa;
  if (field / steps >= exponent_fields(config)) return NAN;
  return std::ldexp(1 + static_cast<double>(field % steps) / steps, base + field / steps - 127);
}

ScaleResult nearest_field(const Config& config, double amax, int base, double global_scale) {
  if (amax == 0) return {0, 0};
  // The candidates in order: NVFP4's codes as if it had no NaN, or every E8M0 code with every fraction.
  const int steps = 1 << config.scale_mantissa;
  const auto covered_by = [&](int index) {
    if (is_nvfp4(config)) return 6 * nvfp4_scale(config, index) * global_scale;
    return row_of(config.format).largest * std::ldexp(steps + index % steps, index / steps - 127) / steps;
  };
  const bool is_upward =
      !is_nvfp4(config) && (config.scale_rule == ScaleRule::ceil || config.scale_rule == ScaleRule::rceil);
  const int least = is_nvfp4(config) ? 1 : base * steps;
  const int greatest = is_nvfp4(config) ? nvfp4_nan(config) - 1 : least + exponent_fields(config) * steps - 1;
  int index = std::max(0, least - 1);
  for (; index <= greatest; ++index) {
    const double limit = is_upward ? covered_by(index) : (covered_by(index) + covered_by(index + 1)) / 2;
    if (amax < limit || (amax == limit && (is_upward || index % 2 == 0))) break;
  }
  const int field = std::clamp(index, least, greatest) - (is_nvfp4(config) ? 0 : least);
  const int flags = (index < least ? flag_clamped_up : 0) | (index > greatest ? flag_clamped_down : 0);
  return {static_cast<std::uint8_t>(field), static_cast<std::uint8_t>(flags)};
}

unsigned nearest_code(const Config& config, double value, double scale) {
  const Row& row = row_of(config.format);
  const bool may_overflow = config.overflow == Overflow::special && config.format.name.starts_with("mxfp8");
  unsigned code = 0;
  for (;; ++code) {
    const double here = magnitude(config.format, code);
    if (may_overflow ? here > row.largest : here == row.largest) break;
    const double midpoint = scale * (here + magnitude(config.format, code + 1)) / 2;
    const bool tie_stays =
        config.rounding == Rounding::ties_zero || (config.rounding == Rounding::ties_even && code % 2 == 0);
    if (value == 0 || std::abs(value) < midpoint || (std::abs(value) == midpoint && tie_stays)) break;
  }
  if (!std::signbit(value)) return code;
  return config.format.name == "mxint8" ? (256 - code) % 256 : code + (1U << (row.bits - 1));
}

std::uint32_t round_to(FloatType type, double value) {
  if (std::isnan(value)) return nan_bits;
  if (value == 0 || std::isinf(value)) return bits_of(static_cast<float>(value));
  const int last_place = std::max(std::ilogb(value), -126) - (type == FloatType::bf16 ? 7 : 23);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  return bits_of(static_cast<float>(std::abs(rounded) >= 0x1p128 ? rounded * INFINITY : rounded));
}

MacResult mac(const Config& config, const Encoded& a, const Encoded& b) {
  const Config config_b = config.operand_b();
  if (config.acc == Accumulator::exact && a.scales.size() > static_cast<std::size_t>(config.max_blocks)) {
    return {nan_bits, flag_nan | flag_too_long};
  }
  float rounded = 0;
  Exact total;
  Truncating truncating;
  double specials = 0;
  for (std::size_t block = 0; block < a.scales.size(); ++block) {
    const double scales =
        scale(config, a.scales[block], a.result.base) * scale(config_b, b.scales[block], b.result.base);
    Exact product;
    Exact next(rounded);
    for (int i = 0; i < config.block_size; ++i) {
      const double term = scales * element_at(config, a, block, i) * element_at(config_b, b, block, i);
      for (Exact* sum : {&product, &next, &total}) sum->add(term);
      if (!std::isfinite(term)) specials += term;
    }
    rounded = next.to_float();
    truncating.add(product,
                   last_bit(config, a, block) * last_bit(config_b, b, block) * truncated_weight(config));
  }
  if (config.acc == Accumulator::fp32) return flagged(rounded);
  if (config.acc == Accumulator::exact) return flagged(total.to_float());
  return flagged(specials != 0 ? static_cast<float>(specials) : truncating.result());
}

}  // namespace mxhw::test::oracle
