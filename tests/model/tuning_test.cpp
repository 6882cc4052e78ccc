// The rotation, a tuned layer's offset and gain, and the rounding of columns, against their definitions.
#include <algorithm>
#include <bit>
#include <cmath>

#include "model/reference/adjust.hpp"
#include "model/reference/rotation.hpp"
#include "tests/catch.hpp"
#include "tests/model/data.hpp"
#include "tests/model/targets.hpp"

using namespace mxhw;
using namespace mxhw::test;
using Catch::Matchers::Contains;
namespace reference = mxhw::detail::reference;

namespace {

// Entry (i, j) of Sylvester's matrix is -1 to the number of bits that i and j share.
std::vector<double> times_hadamard(const std::vector<double>& values) {
  std::vector<double> sums(values.size());
  for (unsigned i = 0; i < values.size(); ++i) {
    for (unsigned j = 0; j < values.size(); ++j)
      sums[i] += std::popcount(i & j) % 2 == 0 ? values[j] : -values[j];
  }
  return sums;
}

Floats rotated(const Config& config, const Floats& values, Shape shape) {
  Floats result(block_count(config, shape) * config.block_size);
  rotate(config, values.data(), shape, result.data());
  return result;
}

Floats rotated_by_definition(const Floats& values) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    return Floats(values.size(), from_bits(nan_bits));
  int top = -126;
  for (const float value : values) top = std::max(top, value == 0 ? top : std::ilogb(value));
  std::vector<double> fixed;
  for (const float value : values)
    fixed.push_back(std::isnormal(value) ? std::trunc(std::ldexp(double{value}, 11 - top)) : 0);
  Floats result;
  for (const double sum : times_hadamard(fixed)) {
    const double exact = std::ldexp(sum, top - 11);
    result.push_back(std::abs(exact) < 0x1p-126 ? 0 : static_cast<float>(exact));
  }
  return result;
}

float to_type(FloatType type, double exact) {
  if (std::isnan(exact)) return from_bits(nan_bits);
  if (exact == 0 || std::isinf(exact)) return static_cast<float>(exact);
  const int step = std::max(std::ilogb(exact), -126) - (type == FloatType::fp32 ? 23 : 7);
  return static_cast<float>(std::ldexp(std::nearbyint(std::ldexp(exact, -step)), step));
}

struct Columns {
  Columns(const Config& config, Floats given, const Floats& feedback, const Floats& importance, bool searches)
      : values(std::move(given)), elements(values.size()), scales(values.size() / config.block_size) {
    const int base = 127 - std::min(config.scale_codes(), 8);
    round_columns(config,
                  {values.data(), scales.size(), feedback.data(), importance.data(), base, 0x1p-8F, searches},
                  elements.data(), scales.data());
  }

  Floats values;
  Bytes elements;
  Bytes scales;
};

}  // namespace

TEST_CASE("the narrow integers are a sign above a magnitude") {
  for (int k = 0; k < 32; ++k) {
    CHECK(element_value(mxint6, 32 + k) == -k / 16.0F);
    CHECK(element_value(mxint4, k % 8) == k % 8 / 4.0F);
  }
  const Config config = parse_config("--format mxint4 --block-size 6");
  const Floats values{1.99F, -1.875F, 0.125F, 0.375F, -0.1F, 0.626F};
  CHECK(bits_of(decoded(config, encoded(config, values, {1, 6}))) ==
        bits_of({1.75F, -1.75F, 0, 0.5F, -0.0F, 0.75F}));
  CHECK_THROWS_WITH(parse_config("--format mxint4 --acc blackwell"), Contains("not mxint4"));
}

TEST_CASE("activations are rotated in twelve bits of fixed point") {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    Config config = parse_config("--rotate").operand_b();
    config.block_size = 1 << random.between(0, trial % 8 == 0 ? 8 : 5);
    const Shape shape{1, static_cast<std::size_t>(config.block_size)};
    const Floats values =
        trial % 3 == 0 ? random.gaussian(shape.cols) : random.hard_values(config, shape, 20, trial % 5 == 0);
    const Words expected = bits_of(rotated_by_definition(values));
    const auto by_reference = reference::rotated_block(config, values.data());
    REQUIRE(bits_of(Floats(by_reference.begin(), by_reference.begin() + config.block_size)) == expected);
    on_each_target([&] { REQUIRE(bits_of(rotated(config, values, shape)) == expected); });
  }
  CHECK_THROWS_WITH(parse_config("--rotate --block-size 24"), Contains("power of two"));
}

TEST_CASE("weights take the factor, and a rotation leaves the product as it was") {
  CHECK(rotated(parse_config("--rotate --block-size 4"), {1, 2, 4}, {1, 3}) ==
        Floats{1.75F, 0.75F, -0.25F, -1.25F});
  const Config config = parse_config(
      GENERATE("--rotate --format mxint8", "--rotate --format mxint8 --scale-mantissa 4 --acc exact"));
  Random random(2);
  const std::size_t rows = GENERATE(1, 40);
  const Shape shape{rows, 70};
  const Floats a = random.gaussian(rows * 70);
  const Floats b = random.gaussian(rows * 70);
  const Encoded weights = encoded(config, a, shape);
  const Encoded activations = encoded(config.operand_b(), b, shape);
  Floats product(rows * rows);
  matmul(config, weights.view(), activations.view(), product.data());
  for (std::size_t i = 0; i < product.size(); ++i) {
    double exact = 0;
    for (std::size_t col = 0; col < 70; ++col)
      exact += double{a[i / rows * 70 + col]} * b[i % rows * 70 + col];
    REQUIRE(std::abs(product[i] - exact) < 0.6);
  }
  const Floats restored_a = decoded(config, weights);
  const Floats restored_b = decoded(config.operand_b(), activations);
  for (std::size_t i = 0; i < a.size(); ++i)
    REQUIRE(std::abs(restored_a[i] - a[i]) + std::abs(restored_b[i] - b[i]) < 0.1);
}

TEST_CASE("a block function rotates as quant does") {
  const Config config = parse_config("--rotate --block-size 2");
  const Floats values{2, 1};
  Bytes codes(2);
  CHECK(encode_block(config, values.data(), codes.data()).scale == 126);
  CHECK(codes == Bytes{7, 4});  // 3 and 1, over a half
}

TEST_CASE("each step of adjust is rounded once to the input's type") {
  CHECK(Floats{gain_value(0), gain_value(120), gain_value(123), gain_value(255)} ==
        Floats{0x1p-15F, 1, 1.375F, 122880});
  CHECK(Bytes{nearest_gain(1e-30F), nearest_gain(1.06F), nearest_gain(1.07F), nearest_gain(1e30F)} ==
        Bytes{0, 120, 121, 255});
  CHECK_THROWS_WITH(nearest_gain(-1), Contains("positive"));
  Config config;
  config.in_type = GENERATE(FloatType::bf16, FloatType::fp32);
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const Floats both = random.hard_values(config, {2, 37}, trial % 2 == 0 ? 3 : 40, true);
    const Floats values(both.begin(), both.begin() + 37);
    const Floats offsets(both.begin() + 37, both.end());
    Bytes gains;
    Floats expected;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const int code = gains.emplace_back(random.between(0, 255));
      const auto read = [&](double value) { return double{to_type(config.in_type, value)}; };
      expected.push_back(to_type(config.in_type, read(read(values[i]) - read(offsets[i])) *
                                                     std::ldexp(8 + code % 8, code / 8 - 18)));
      REQUIRE(reference::adjusted(config.in_type, bits_of(values[i]), bits_of(offsets[i]), code) ==
              bits_of(expected[i]));
    }
    on_each_target([&] {
      Floats found(values.size());
      adjust(config, values.data(), {1, values.size()}, offsets.data(), gains.data(), found.data());
      REQUIRE(bits_of(found) == bits_of(expected));
    });
  }
}

TEST_CASE("an error is carried into the later columns") {
  // 4.9 becomes 4 under the scale 1, and half of its error takes 0.9 up to 1.35.
  const Columns found(parse_config("--block-size 2"), {4.9F, 0.9F}, {0, -0.5F, 0, 0}, {1, 1}, false);
  CHECK(found.values == Floats{4, 1.5F});
  CHECK(found.elements == Bytes{6, 3});
  CHECK_THROWS_WITH(Columns(parse_config("--block-size 1"), {INFINITY}, {0}, {1}, false),
                    Contains("infinity"));
}

TEST_CASE("columns round as the encoder does, and a search only lowers their cost") {
  Random random(4);
  std::size_t improved = 0;
  for (int trial = 0; trial < 60; ++trial) {
    Config config = random.config_with_any_scales();
    config.block_size = random.between(1, 33);
    config.overflow = Overflow::saturate;
    config.scale_adapter = ScaleAdapter::none;
    const std::size_t size = config.block_size;
    const std::size_t rows = 37;
    const Floats values = random.gaussian(size * rows);
    const Floats none(size * size);
    const Floats ones(size, 1);
    CAPTURE(describe(config));
    const Columns plain(config, values, none, ones, false);
    const Columns searched(config, values, none, ones, true);
    for (std::size_t row = 0; row < rows; ++row) {
      Floats block(size);
      for (std::size_t i = 0; i < size; ++i) block[i] = values[i * rows + row];
      const Floats expected = decoded(
          config, encoded(config, block, {1, size}, 127 - std::min(config.scale_codes(), 8), 0x1p-8F));
      double before = 0;
      double after = 0;
      for (std::size_t i = 0; i < size; ++i) {
        REQUIRE(plain.values[i * rows + row] == expected[i]);
        before += std::pow(expected[i] - block[i], 2);
        after += std::pow(searched.values[i * rows + row] - block[i], 2);
      }
      REQUIRE(after <= before * 1.0001);
      improved += after < before * 0.99 ? 1 : 0;
    }
    Floats feedback = random.gaussian(size * size);
    for (float& share : feedback) share /= 8;
    const Columns first(config, values, feedback, ones, true);
    on_each_target(
        [&] { REQUIRE(Columns(config, values, feedback, ones, true).elements == first.elements); });
  }
  CHECK(improved > 300);
}
