// The tensor functions against the scalar reference, on each instruction set that the machine has.
#include "model/fast/kernels.hpp"

#include <cmath>

#include "model/reference/tensor.hpp"
#include "tests/catch.hpp"
#include "tests/model/data.hpp"
#include "tests/model/targets.hpp"

using namespace mxhw;
using namespace mxhw::test;
namespace reference = mxhw::detail::reference;

namespace {

Shape any_shape(Random& random, const Config& config) {
  const int cols = random.between(1, random.one_in(3) ? 2500 : 300);
  const int whole_blocks = (cols / config.block_size + 1) * config.block_size;
  return {static_cast<std::size_t>(random.between(1, 3)),
          static_cast<std::size_t>(random.one_in(2) ? cols : whole_blocks)};
}

auto summary(const Encoded& tensor) {
  return std::tie(tensor.result.base, tensor.result.clamped_up, tensor.result.clamped_down,
                  tensor.result.global_scale);
}

Words scanned(const Span& span, const std::vector<BlockInfo>& blocks) {
  Words words{span.empty(), static_cast<std::uint32_t>(span.lo()), static_cast<std::uint32_t>(span.hi())};
  for (const BlockInfo& block : blocks)
    words.insert(words.end(), {block.amax_bits, block.code, block.fraction});
  return words;
}

void check_encode(const Config& config, const Floats& values, Shape shape, std::optional<int> base,
                  std::optional<float> global_scale) {
  const float amax = reference::finite_amax(values.data(), shape);
  const float g = config.format == nvfp4 ? global_scale.value_or(global_scale_for(amax)) : 1;
  Encoded expected(config, shape);
  expected.result = reference::encode(config, values.data(), shape, expected.elements.data(),
                                      expected.scales.data(), base, g);
  std::vector<BlockInfo> blocks(expected.scales.size());
  const Words expected_scan = scanned(reference::scan(config, values.data(), shape, blocks.data()), blocks);
  CAPTURE(describe(config), g);
  on_each_target([&] {
    const Encoded actual = encoded(config, values, shape, base, global_scale);
    REQUIRE(actual.scales == expected.scales);
    REQUIRE(actual.elements == expected.elements);
    REQUIRE(summary(actual) == summary(expected));
    std::vector<BlockInfo> found(blocks.size());
    REQUIRE(scanned(scan(config, values.data(), shape, found.data()), found) == expected_scan);
    REQUIRE(finite_amax(values.data(), shape) == amax);
  });
}

void check_matmul(const Config& config, const Encoded& a, const Encoded& b) {
  const std::size_t results = a.shape.rows * b.shape.rows;
  Floats expected(results);
  Bytes expected_flags(results);
  reference::multiply(config, {a.view(), b.view(), expected.data(), expected_flags.data(), 0, results});
  INFO(describe(config));
  on_each_target([&] {
    Floats actual(results);
    Bytes flags(results);
    matmul(config, a.view(), b.view(), actual.data(), flags.data());
    REQUIRE(bits_of(actual) == bits_of(expected));
    REQUIRE(flags == expected_flags);
  });
}

}  // namespace

TEST_CASE("forcing a target selects its own kernels") {
  std::vector<const detail::fast::Kernels*> seen{nullptr};
  on_each_target([&] {
    REQUIRE_THAT(seen, !Catch::VectorContains(detail::fast::kernels()));
    seen.push_back(detail::fast::kernels());
  });
  CHECK(seen.size() > 1);
}

TEST_CASE("scanning and encoding equal the reference") {
  Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const Config config = random.config_with_any_scales();
    const Shape shape = any_shape(random, config);
    const bool with_specials = (config.scale_nan || !config.is_narrow()) && random.one_in(2);
    const Floats values = random.hard_values(config, shape, random.pick<int>({0, 3, 20, 255}), with_specials);
    std::optional<int> base;
    if (random.one_in(3)) base = random.between(0, 255 - config.scale_codes());
    CAPTURE(trial);
    check_encode(config, values, shape, base,
                 random.one_in(3) ? std::optional(random.global_scale()) : std::nullopt);
  }
}

TEST_CASE("values at and beside the ties encode as in the reference, under any scale") {
  Random random(7);
  for (int trial = 0; trial < 1500; ++trial) {
    const Config config = random.config_with_any_scales();
    const float global_scale = random.global_scale();
    const Floats values = random.near_ties(config, 1 + 600 / config.block_size, global_scale);
    CAPTURE(trial);
    check_encode(config, values, {1, values.size()}, {}, global_scale);
  }
}

TEST_CASE("an NVFP4 value a last bit from a BF16 tie is rounded once") {
  const Config config = parse_config("--format nvfp4");
  Encoded tensor(config, {1, 16});
  tensor.elements[0] = 5;  // 3
  tensor.scales[0] = 0x38;
  // Three times this is just above the tie 1 + 2^-8, where FP32 would round it down to the tie.
  tensor.result.global_scale = 0x1.56aaacp-2F;
  REQUIRE(3.0 * tensor.result.global_scale > 1 + 0x1p-8);
  REQUIRE(3.0F * tensor.result.global_scale == 1 + 0x1p-8F);
  on_each_target([&] {
    std::vector<std::uint16_t> bf16(16);
    decode(config, tensor.view(), bf16.data());
    CHECK(bf16[0] == 0x3F81);
  });
}

TEST_CASE("every BF16 value encodes as in the reference") {
  Config config;
  config.format = GENERATE(from_range(formats()));
  config.scale_rule = GENERATE(ScaleRule::floor, ScaleRule::ceil, ScaleRule::even, ScaleRule::rceil);
  config.block_size = GENERATE(1, 32);
  Floats values;
  for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) values.push_back(from_bits(bits << 16));
  const Shape shape{1, values.size()};
  Encoded expected(config, shape);
  reference::encode(config, values.data(), shape, expected.elements.data(), expected.scales.data(), {});
  INFO(describe(config));
  on_each_target([&] {
    const Encoded actual = encoded(config, values, shape);
    REQUIRE((actual.scales == expected.scales && actual.elements == expected.elements));
  });
}

TEST_CASE("decoding equals the reference") {
  Random random(6);
  for (int trial = 0; trial < 1500; ++trial) {
    const Config config = random.config_with_any_scales();
    const Shape shape = any_shape(random, config);
    const Encoded tensor = random.codes(config, shape, random.pick<int>({2, 20, 255}), true);
    Floats expected(shape.rows * shape.cols);
    std::vector<std::uint16_t> expected_bf16(expected.size());
    reference::decode(config, tensor.view(), expected.data());
    reference::decode(config, tensor.view(), expected_bf16.data());
    CAPTURE(trial, describe(config));
    on_each_target([&] {
      std::vector<std::uint16_t> bf16(expected.size());
      decode(config, tensor.view(), bf16.data());
      REQUIRE(bits_of(decoded(config, tensor)) == bits_of(expected));
      REQUIRE(bf16 == expected_bf16);
    });
  }
}

TEST_CASE("the matrix multiply equals the reference on any codes and scales") {
  Random random(8);
  for (int trial = 0; trial < 1500; ++trial) {
    Config config = random.config();
    if (random.one_in(2)) {
      config.format = mxfp4;
      config.format_b = random.pick<Format>({mxfp4, mxint8});
      config.block_size = 32;
    }
    config.acc = static_cast<Accumulator>(trial % 3);
    config.max_blocks = 60;
    const Shape shape = any_shape(random, config);
    const int spread = random.pick<int>({0, 2, 8, 12, 40, 255});
    CAPTURE(trial);
    const Encoded a = random.codes(config, shape, spread, random.one_in(5));
    check_matmul(config, a, random.codes(config.operand_b(), {2, shape.cols}, spread, random.one_in(5)));
  }
}

TEST_CASE("the matrix multiply equals the reference on Gaussian data, for every pair of formats") {
  Config config = parse_config("--scale-bits 4 --scale-bits-b 5");
  config.format = GENERATE(from_range(formats()));
  config.format_b = GENERATE(from_range(formats()));
  Random random(9);
  const Shape shape{2, 1100};
  const Encoded a = encoded(config, random.gaussian(2200), shape);
  const Encoded b = encoded(config.operand_b(), random.gaussian(2200), shape);
  for (const Accumulator acc : {Accumulator::fp32, Accumulator::exact, Accumulator::truncate}) {
    config.acc = acc;
    check_matmul(config, a, b);
  }
}

TEST_CASE("a small term survives the cancellation of large ones, however far below them") {
  Config config = parse_config("--acc exact");
  config.format = GENERATE(mxfp4, mxfp8_e5m2);
  const int distance = GENERATE(range(0, 70));
  // In three blocks, and then in one.
  for (const std::size_t stride : {32, 1}) {
    Floats a(96), b(96);
    a[0] = b[0] = b[2 * stride] = 6;
    a[2 * stride] = -6;
    a[stride] = std::ldexp(1.5F, -distance / 2);
    b[stride] = std::ldexp(1.5F, -(distance + 1) / 2);
    check_matmul(config, encoded(config, a, {1, 96}), encoded(config, b, {1, 96}));
  }
}

TEST_CASE("an FP32 sum rounds in the order of the blocks, from the first bit that does not fit") {
  // Each 1 is a tie that is lost after 2^24, but not before it. A run of 1,100 blocks takes two strips.
  const std::size_t blocks = GENERATE(3, 40, 1100);
  const int large = GENERATE(23, 24, 25);
  const bool large_is_first = GENERATE(true, false);
  Config config = parse_config("--max-blocks 1100");
  Encoded a(config, {1, 32 * blocks}), b(config, {1, 32 * blocks});
  for (std::size_t i = 0; i < blocks; ++i) a.elements[16 * i] = b.elements[16 * i] = 1;  // 0.5
  a.scales.assign(blocks, 128);
  b.scales = a.scales;
  (large_is_first ? a.scales.front() : a.scales.back()) += large;
  for (const Accumulator acc : {Accumulator::fp32, Accumulator::exact}) {
    config.acc = acc;
    check_matmul(config, a, b);
  }
}

TEST_CASE("the largest MXFP4 by MXINT8 block sums do not overflow a lane") {
  const Config config = parse_config("--format-b mxint8");
  Encoded a(config, {1, 32}), b(config.operand_b(), {1, 32});
  a.elements.assign(16, GENERATE(0x77, 0xFF));
  b.elements.assign(32, GENERATE(0x7F, 0x80));
  a.scales = b.scales = {127};
  check_matmul(config, a, b);
}
