#include "tests/model/data.hpp"

#include <algorithm>
#include <cmath>

#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"

namespace mxhw::test {

Words bits_of(const Floats& values) {
  Words words;
  for (const float value : values) words.push_back(bits_of(value));
  return words;
}

std::string describe(const Config& config) {
  return "quant " + detail::option_string(Unit::quant, config) + "; mac " +
         detail::option_string(Unit::mac, config);
}

Encoded encoded(const Config& config, const Floats& values, Shape shape, std::optional<int> base,
                std::optional<float> global_scale) {
  Encoded tensor(config, shape);
  tensor.result =
      encode(config, values.data(), shape, tensor.elements.data(), tensor.scales.data(), base, global_scale);
  return tensor;
}

Floats decoded(const Config& config, const Encoded& tensor) {
  Floats values(tensor.shape.rows * tensor.shape.cols);
  decode(config, tensor.view(), values.data());
  return values;
}

Config Random::config() {
  Config config;
  config.format = pick(formats());
  config.format_b = pick(formats());
  config.block_size =
      one_in(3) ? between(1, max_block_size) : pick<int>({1, 2, 4, 7, 8, 16, 32, 32, 32, 256});
  config.scale_bits = one_in(3) ? 8 : between(1, 7);
  config.scale_bits_b = one_in(3) ? 8 : between(1, 7);
  config.scale_nan = one_in(2);
  config.scale_rule = static_cast<ScaleRule>(between(0, 3));
  config.rounding = static_cast<Rounding>(between(0, 2));
  config.overflow = static_cast<Overflow>(between(0, 1));
  config.anchor = static_cast<Anchor>(between(0, 1));
  return config;
}

Config Random::config_with_any_scales() {
  Config any = config();
  const auto choose = [&](Format& format, int& bits) {
    const int kind = between(0, 4);
    if (kind == 0) format = pick(float_scaled_formats());
    if (kind == 0 || kind == 1) bits = 8;
    if (kind == 0 || kind == 4) return 0;
    return between(std::min(1, bits - 1), bits - 1);
  };
  Format format_b = any.operand_b().format;
  int bits_b = any.operand_b().scale_bits;
  any.scale_mantissa = choose(any.format, any.scale_bits);
  any.scale_mantissa_b = choose(format_b, bits_b);
  any.format_b = format_b;
  any.scale_bits_b = bits_b;
  return any;
}

float Random::global_scale() {
  const int exponent = pick<int>({0, 1, 254, between(0, 254), between(110, 130), between(110, 130)});
  const int fraction = between(0, 0x7FFFFF) & pick<int>({0, 0x700000, 0xFF, 0x7FFFFF, 0x7FFFFF});
  return from_bits(std::max(1, exponent << 23 | fraction));
}

Floats Random::near_ties(const Config& config, std::size_t blocks, float global_scale) {
  const bool is_nvfp4 = config.format.has_float_scale();
  const int top = static_cast<int>(config.format.largest_code());
  const auto tie_above = [](const Format& format, int code) {
    return (static_cast<double>(element_value(format, code)) + element_value(format, code + 1)) / 2;
  };
  const auto near = [&](double exact) {
    const int bits = static_cast<int>(bits_of(static_cast<float>(std::min(exact, 0x1p127)))) + between(-1, 1);
    return from_bits(std::max(bits, 0) | (one_in(2) ? 0x80000000 : 0));
  };
  const int centre = pick<int>({-127, -124, between(-120, 105)});
  const int steps = 2 << config.scale_mantissa;
  Floats values;
  for (std::size_t block = 0; block < blocks; ++block) {
    // One time in two the scale is itself at a tie.
    const int field = between(0, config.format == nvfp4_e5m3 ? 253 : 125);
    double scale = std::ldexp(between(steps, 2 * steps - 1), centre + between(0, 1)) / steps;
    if (is_nvfp4) {
      const Format byte = detail::scale_of(config).as_format();
      scale = global_scale * (one_in(2) ? tie_above(byte, field) : element_value(byte, field));
    }
    values.push_back(near(scale * element_value(config.format, top)));
    for (int i = 1; i < config.block_size; ++i)
      values.push_back(near(scale * tie_above(config.format, between(0, top - 1))));
  }
  return values;
}

Floats Random::gaussian(std::size_t count) {
  std::normal_distribution<float> normal;
  Floats values(count);
  for (float& value : values) value = normal(engine_);
  return values;
}

std::uint32_t Random::hard_value(int block_exponent) {
  const std::uint32_t sign = one_in(2) ? 0x80000000 : 0;
  if (one_in(10)) return sign;
  const int exponent = std::max(0, block_exponent - between(0, one_in(4) ? 36 : 5));
  const int kept_bits = one_in(8) ? 23 : between(0, 7);
  const auto fraction = static_cast<std::uint32_t>(between(0, (1 << kept_bits) - 1)) << (23 - kept_bits);
  const int magnitude = (exponent << 23) + static_cast<int>(fraction) + (one_in(5) ? between(-1, 1) : 0);
  return sign | static_cast<std::uint32_t>(std::clamp(magnitude, 0, 0x7F7FFFFF));
}

Floats Random::hard_values(const Config& config, Shape shape, int spread, bool with_specials) {
  const int centre = pick<int>({0, 10, 254, between(0, 254), between(100, 150)});
  Floats values;
  int exponent = 0;
  bool is_zero = false;
  for (std::size_t i = 0; i < shape.rows * shape.cols; ++i) {
    if (i % shape.cols % config.block_size == 0) {
      exponent = std::clamp(centre + between(-spread, spread), 0, 254);
      is_zero = one_in(10);
    }
    std::uint32_t bits = hard_value(exponent) & (is_zero ? 0x80000000 : 0xFFFFFFFF);
    if (with_specials && one_in(12 * config.block_size)) {
      bits = pick<std::uint32_t>({0x7F800000, 0xFF800000, nan_bits, 0x7F800001, 0xFFFFFFFF});
    }
    values.push_back(from_bits(bits));
  }
  return values;
}

Encoded Random::codes(const Config& config, Shape shape, int spread, bool with_specials) {
  Encoded tensor(config, shape);
  const int place =
      pick<int>({0, 255, between(0, 255), between(50, 70), between(120, 130), between(180, 195)});
  const detail::ScaleSpec scale = detail::scale_of(config);
  const int centre = scale.kind == detail::ScaleKind::e8m0 ? place : between(0, scale.exponent_fields() - 1);
  if (config.format.has_float_scale()) tensor.result.global_scale = one_in(3) ? 1 : global_scale();
  tensor.result.base = config.is_narrow() ? place : 0;
  Bytes block(config.block_size);
  for (std::size_t i = 0; i < tensor.scales.size(); ++i) {
    const int exponent = std::clamp(centre + between(-spread, spread), 0, scale.exponent_fields() - 1);
    const int fraction = scale.is_power_of_two() ? 0 : between(0, (1 << scale.mantissa_bits) - 1);
    int field = std::min(exponent << scale.mantissa_bits | fraction, scale.greatest_field());
    if (with_specials && one_in(100))
      field = std::min(scale.greatest_field() + 1 + fraction, scale.nan_field());
    if (config.format.has_float_scale() && one_in(20)) field = one_in(2) ? 0 : field | 0x80;
    tensor.scales[i] = field;
    const int zero_odds = pick<int>({1, 2, 50, 50, 50});
    const bool takes_specials = with_specials && one_in(8);
    for (std::uint8_t& code : block) {
      code = one_in(zero_odds) ? 0 : between(0, (1 << config.format.bits) - 1);
      const bool is_special = (bits_of(element_value(config.format, code)) & 0x7F800000) == 0x7F800000;
      if (is_special && !takes_specials) code = config.format.largest_code();
    }
    pack_elements(config, block.data(), &tensor.elements[i * block_bytes(config)]);
  }
  return tensor;
}

Words seeded_results(unsigned seed, int trials) {
  Random random(seed);
  Words results;
  const auto keep = [&](const auto& part) { results.insert(results.end(), part.begin(), part.end()); };
  for (int trial = 0; trial < trials; ++trial) {
    Config config = random.config_with_any_scales();
    if (trial % 4 == 0) {
      config = random.config();
      config.format = mxfp4;
      config.format_b = random.pick<Format>({mxfp4, mxint8});
      config.block_size = 32;
    }
    config.acc = static_cast<Accumulator>(trial % 3);
    // Few rows are multiplied run by run, and more by tiles.
    const bool is_tall = trial % 5 < 2;
    const Shape shape{is_tall ? 18U : 2U, static_cast<std::size_t>(random.between(1, is_tall ? 150 : 1500))};
    const bool with_specials = config.scale_nan && random.one_in(4);
    const Encoded a = encoded(config, random.hard_values(config, shape, 6, with_specials), shape);
    const Encoded b = random.codes(config.operand_b(), shape, 6, with_specials);
    Floats product(shape.rows * shape.rows);
    matmul(config, a.view(), b.view(), product.data(), nullptr, 2);
    std::vector<std::uint16_t> bf16(shape.rows * shape.cols);
    decode(config.operand_b(), b.view(), bf16.data());
    keep(a.elements);
    keep(a.scales);
    keep(bits_of(decoded(config, a)));
    keep(bits_of(product));
    keep(bf16);
  }
  return results;
}

}  // namespace mxhw::test
