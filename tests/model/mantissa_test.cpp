// Scales with a mantissa, and NVFP4, against exact rationals, the oracle and small cases.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>
#include <tuple>

#include "model/reference/tensor.hpp"
#include "tests/catch.hpp"
#include "tests/model/oracle.hpp"
#include "tests/model/targets.hpp"

using namespace mxhw;
using namespace mxhw::test;

namespace {

Bytes codes_of(const Config& config, const Encoded& tensor) {
  Bytes codes(tensor.scales.size() * config.block_size);
  for (std::size_t i = 0; i < tensor.scales.size(); ++i)
    unpack_elements(config, &tensor.elements[i * block_bytes(config)], &codes[i * config.block_size]);
  return codes;
}

// A tensor of two blocks that start with `first` and with these values.
struct TwoBlocks {
  explicit TwoBlocks(const Floats& second, float first = 2688) {
    Floats values(32);
    values[0] = first;
    std::copy(second.begin(), second.end(), values.begin() + 16);
    tensor = encoded(config, values, {1, 32});
    const Bytes all_codes = codes_of(config, tensor);
    const Floats all_values = decoded(config, tensor);
    codes.assign(&all_codes[16], &all_codes[16 + second.size()]);
    round_trip.assign(&all_values[16], &all_values[16 + second.size()]);
  }

  std::pair<int, Floats> scale_and_values() const { return {tensor.scales[1], round_trip}; }

  Config config = parse_config("--format nvfp4");
  Encoded tensor{config, {}};
  Bytes codes;
  Floats round_trip;
};

// NVFP4, or a scale with a mantissa.
Config config_with_a_significand(Random& random) {
  for (;;) {
    const Config config = random.config_with_any_scales();
    if (config.format.has_float_scale() || config.scale_mantissa > 0) return config;
  }
}

}  // namespace

TEST_CASE("tensors encode as exact rationals have it") {
  std::ifstream file("tests/model/scale_vectors.jsonl");
  int count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    const auto vector = nlohmann::json::parse(line);
    const Config config = parse_config(vector["options"].get<std::string>());
    Floats values;
    for (const auto& row : vector["input"]) {
      std::istringstream words(row.get<std::string>());
      for (std::uint32_t bits = 0; words >> std::hex >> bits;) values.push_back(from_bits(bits));
    }
    const Shape shape{vector["input"].size(), values.size() / vector["input"].size()};
    const auto check = [&](const Encoded& tensor) {
      CHECK(tensor.scales == vector["scales"].get<Bytes>());
      CHECK(codes_of(config, tensor) == vector["elements"].get<Bytes>());
      CHECK(tensor.result.base == vector.value("base", 0));
      CHECK(tensor.result.global_scale == vector.value("global_scale", 1.0F));
      if (vector.contains("truncated"))
        CHECK(tensor.result.truncated() == vector["truncated"].get<std::size_t>());
    };

    CAPTURE(count, describe(config));
    const float g =
        config.format == nvfp4 ? global_scale_for(detail::reference::finite_amax(values.data(), shape)) : 1;
    Encoded scalar(config, shape);
    scalar.result = detail::reference::encode(config, values.data(), shape, scalar.elements.data(),
                                              scalar.scales.data(), {}, g);
    check(scalar);
    on_each_target([&] { check(encoded(config, values, shape)); });
  }
  CHECK(count == 114);
}

TEST_CASE("the NVFP4 blocks on which public encoders differ") {
  const auto gives = [](int scale, const Floats& values) { return std::pair(scale, values); };
  on_each_target([&] {
    const TwoBlocks ties({6, 0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5, -0.1F});
    CHECK(ties.tensor.result.global_scale == 1);
    CHECK(ties.tensor.scales == Bytes{0x7E, 0x38});
    CHECK(ties.codes == Bytes{7, 0, 2, 2, 4, 4, 6, 6, 8});
    // The scale's ties go to even, and the elements are divided by the rounded scale.
    CHECK(TwoBlocks({6.375}).scale_and_values() == gives(0x38, {6}));
    CHECK(TwoBlocks({7.125}).scale_and_values() == gives(0x3A, {7.5}));
    CHECK(TwoBlocks({6.3F, 5.1F}).scale_and_values() == gives(0x38, {6, 6}));
    // The top binade, the subnormals and zero.
    CHECK(TwoBlocks({1536}).scale_and_values() == gives(0x78, {1536}));
    CHECK(TwoBlocks({6 * 0x1p-9F, 0x1p-9F}).scale_and_values() == gives(0x01, {6 * 0x1p-9F, 0x1p-9F}));
    CHECK(TwoBlocks({3 * 0x1p-10F}).scale_and_values() == gives(0x01, {3 * 0x1p-10F}));
    CHECK(TwoBlocks({3 * 0x1p-10F}).tensor.result.clamped_up == 1);
    CHECK(TwoBlocks({0, 0}).scale_and_values() == gives(0x00, {0, 0}));
    CHECK(TwoBlocks({6 * 7.75F * 0x1p-9F}).tensor.scales[1] == 0x08);
    // Here g rounds up, so 0.25 scales to just under the tie 1.75.
    const TwoBlocks under_a_tie({0.875, 0.25}, 1);
    CHECK(under_a_tie.tensor.scales[1] == 0x7C);
    CHECK(under_a_tie.codes[1] == 3);
  });
}

TEST_CASE("all 256 E5M3 scales are as defined") {
  // From zero, sixteen steps of 2^-17, and then eight steps in each binade.
  Floats scales{0};
  for (float step = 0x1p-17F; scales.size() < 255;) {
    scales.push_back(scales.back() + step);
    if (scales.size() > 16 && scales.size() % 8 == 1) step *= 2;
  }
  REQUIRE(scales[15 * 8] == 1);
  REQUIRE(scales[0xFE] == 114688);
  scales.push_back(from_bits(nan_bits));

  const Config config = parse_config("--format nvfp4_e5m3 --block-size 1");
  Floats sixfold;
  for (const float scale : scales) sixfold.push_back(6 * scale);
  Bytes every_code(256);
  std::iota(every_code.begin(), every_code.end(), 0);
  const std::uint8_t one = 2;
  for (const std::uint8_t code : every_code) {
    float value = 0;
    decode_block(config, {&one, code}, &value);
    CHECK(bits_of(value) == bits_of(scales[code]));
  }
  on_each_target([&] {
    const Encoded tensor = encoded(config, sixfold, {256, 1});
    CHECK(tensor.scales == every_code);
    CHECK(tensor.result.global_scale == 1);
    CHECK(tensor.result.truncated() == 0);
    CHECK(bits_of(decoded(config, tensor)) == bits_of(sixfold));

    // The ties at either end go to even: to zero, which is clamped, and to the greatest scale.
    const Encoded ends = encoded(config, {6 * 0x1p-18F, 6 * 118784, 6 * 118785}, {3, 1});
    CHECK(ends.scales == Bytes{0x01, 0xFE, 0xFE});
    CHECK(ends.result.clamped_up == 1);
    CHECK(ends.result.clamped_down == 1);
    CHECK(encoded(config, {3}, {1, 1}, {}, 0.5F).scales == Bytes{15 * 8});
  });
}

TEST_CASE("NVFP4's global scale ignores specials, and is never zero") {
  const TwoBlocks special({INFINITY, 1e30F, NAN}, -5376);
  CHECK(special.tensor.result.global_scale == 1e30F / 2688);
  CHECK(special.tensor.scales[1] == 0x7F);
  CHECK(special.codes == Bytes(3));
  CHECK(bits_of(special.round_trip) == Words(3, nan_bits));
  CHECK(TwoBlocks({0}, 0).tensor.result.global_scale == 1);
  CHECK(TwoBlocks({0}, 0x1p-149F).tensor.result.global_scale == 0x1p-149F);
  for (const float bad : {0.0F, -1.0F, INFINITY, NAN}) {
    CHECK_THROWS_WITH(encoded(special.config, {1}, {1, 1}, {}, bad),
                      "the global scale must be positive and finite");
  }
}

TEST_CASE("a scale with a significand is the one that its rule defines, and the elements are the nearest") {
  Random random(14);
  for (int trial = 0; trial < 3000; ++trial) {
    Config config = config_with_a_significand(random);
    config.block_size = std::min(config.block_size, 16);
    const float g = config.format.has_float_scale() ? random.global_scale() : 1;
    const Shape shape{1, static_cast<std::size_t>(config.block_size)};
    const Floats values =
        random.one_in(2) ? random.near_ties(config, 1, g) : random.hard_values(config, shape, 9, false);
    double amax = 0;
    for (const float value : values) amax = std::max<double>(amax, std::abs(value));
    const int fields = config.scale_codes();
    const int near_base = oracle::scale_code(config, amax) - random.between(-2, fields + 2);
    const int base = config.format.has_float_scale() ? 0 : std::clamp(near_base, 0, 255 - fields);

    const ScaleResult field = oracle::nearest_field(config, amax, base, g);
    Bytes expected;
    for (const double value : values)
      expected.push_back(oracle::nearest_code(config, value, oracle::scale(config, field.scale, base) * g));

    Encoded tensor(config, shape);
    tensor.result = detail::reference::encode(config, values.data(), shape, tensor.elements.data(),
                                              tensor.scales.data(), base, g);
    CAPTURE(trial, describe(config));
    REQUIRE(tensor.scales[0] == field.scale);
    REQUIRE(codes_of(config, tensor) == expected);
    REQUIRE(tensor.result.clamped_up == (field.flags == flag_clamped_up ? 1 : 0));
    REQUIRE(tensor.result.clamped_down == (field.flags == flag_clamped_down ? 1 : 0));
  }
}

TEST_CASE("a value under a scale with a significand is rounded once") {
  Random random(15);
  for (int trial = 0; trial < 1000; ++trial) {
    const Config config = config_with_a_significand(random);
    const Shape shape{4, static_cast<std::size_t>(config.block_size)};
    const Encoded tensor = random.codes(config, shape, 255, true);
    const Bytes codes = codes_of(config, tensor);
    Floats values(codes.size());
    std::vector<std::uint16_t> halves(codes.size());
    detail::reference::decode(config, tensor.view(), values.data());
    detail::reference::decode(config, tensor.view(), halves.data());
    Words expected, actual;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const double exact = oracle::element(config.format, codes[i]) * tensor.result.global_scale *
                           oracle::scale(config, tensor.scales[i / shape.cols], tensor.result.base);
      expected.insert(expected.end(),
                      {oracle::round_to(FloatType::fp32, exact), oracle::round_to(FloatType::bf16, exact)});
      actual.insert(actual.end(), {bits_of(values[i]), std::uint32_t{halves[i]} << 16});
    }
    CAPTURE(trial, describe(config));
    REQUIRE(actual == expected);
  }
}

TEST_CASE("a product of tensors is the MAC's result times the rounded product of the global scales") {
  Random random(16);
  for (int trial = 0; trial < 1500; ++trial) {
    Config config = config_with_a_significand(random);
    config.block_size = std::min(config.block_size, 16);
    config.acc = static_cast<Accumulator>(trial % 3);
    const Shape shape{1, static_cast<std::size_t>(3 * config.block_size)};
    const Encoded a = random.codes(config, shape, 4, random.one_in(4));
    const Encoded b = random.codes(config.operand_b(), shape, 4, random.one_in(4));
    const double factor = a.result.global_scale * b.result.global_scale;
    const std::uint32_t expected =
        oracle::round_to(FloatType::fp32, oracle::mac(config, a, b).value() * factor);
    float actual = 0;
    matmul(config, a.view(), b.view(), &actual);
    CAPTURE(trial, describe(config));
    REQUIRE(bits_of(actual) == expected);
  }
}

TEST_CASE("b_min counts the fraction's bits, and may pass 8") {
  Span span;
  span.add(100);
  span.add(131);
  CHECK(span.b_min(parse_config("--scale-mantissa 4")) == 9);
  CHECK(span.b_min(parse_config("--scale-mantissa 4 --scale-nan")) == 10);
  CHECK(span.base(parse_config("--scale-mantissa 4")) == 116);
}

TEST_CASE("operand B inherits A's mantissa, but NVFP4 inherits no scale option") {
  CHECK(parse_config("--scale-mantissa 4").operand_b().scale_mantissa == 4);
  CHECK(parse_config("--scale-mantissa 4 --scale-mantissa-b 0").operand_b().scale_mantissa == 0);
  const Config mixed = parse_config("--scale-bits 6 --scale-mantissa 2 --format-b nvfp4");
  CHECK(std::tuple(mixed.operand_b().scale_bits, mixed.operand_b().scale_mantissa, mixed.block_size) ==
        std::tuple(8, 0, 16));
  CHECK(parse_config("--block-size 32 --format nvfp4").block_size == 32);
}

TEST_CASE("scale options that mean nothing together are refused by both names") {
  const auto [options, first, second] = GENERATE(table<std::string, std::string, std::string>({
      {"--scale-bits 4 --scale-mantissa 4", "--scale-mantissa 4", "--scale-bits 4"},
      {"--scale-mantissa 4 --scale-bits-b 3", "--scale-mantissa-b 4", "--scale-bits-b 3"},
      {"--scale-mantissa 8", "--scale-mantissa", "0 to 7"},
      {"--scale-mantissa-b -1", "--scale-mantissa-b", "0 to 7"},
      {"--format nvfp4 --scale-bits 4", "--format nvfp4", "--scale-bits 4"},
      {"--format nvfp4_e5m3 --scale-bits 4", "--format nvfp4_e5m3", "an E5M3 byte"},
      {"--format mxfp4+nvfp4_e5m3", "--format", "lists nvfp4_e5m3"},
      {"--format nvfp4 --scale-mantissa 3", "--format nvfp4", "--scale-mantissa 3"},
      {"--format nvfp4 --scale-rule ceil", "--format nvfp4", "--scale-rule ceil"},
      {"--format-b nvfp4 --scale-bits-b 5", "--format-b nvfp4", "--scale-bits-b 5"},
      {"--format nvfp4 --scale-adapter widen", "--format nvfp4", "--scale-adapter"},
      {"--scale-bits 6 --scale-mantissa 2 --scale-adapter narrow", "--scale-mantissa 2", "--scale-adapter"},
  }));
  CHECK_THROWS_WITH(parse_config(options), Catch::Contains(first) && Catch::Contains(second));
}

TEST_CASE("the scale units refuse a scale that E8M0 cannot hold") {
  const Config config = parse_config(GENERATE("--scale-mantissa 4", "--format nvfp4"));
  CHECK_THROWS_AS(pack_scale(config, 127, false, 120), Error);
  CHECK_THROWS_AS(unpack_scale(config, 7, 120), Error);
}
