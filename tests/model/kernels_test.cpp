// The tensor functions against the scalar reference, on each instruction set that the machine has.
#include "model/fast/kernels.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

#include "model/fast/panels/kernels.hpp"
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
  const float usual_g = config.format == nvfp4 ? global_scale_for(amax) : 1;
  const float g = config.format.has_float_scale() ? global_scale.value_or(usual_g) : 1;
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

}  // namespace

TEST_CASE("forcing a target selects its own kernels") {
  std::set<const detail::fast::Kernels*> seen;
  std::set<const detail::fast::PanelKernels*> seen_panels;
  on_each_target([&] {
    seen.insert(detail::fast::kernels());
    seen_panels.insert(detail::fast::panel_kernels());
  });
  CHECK(seen.count(nullptr) + seen_panels.count(nullptr) == 0);
  const auto supported = [](std::int64_t targets) {
    return std::popcount<std::uint64_t>(hwy::SupportedTargets() & targets);
  };
  const std::int64_t x86 = HWY_SSE4 | HWY_AVX2 | HWY_AVX3;
  CHECK(static_cast<int>(seen.size()) >= std::max(1, supported(HWY_TARGETS & x86)));
  CHECK(static_cast<int>(seen_panels.size()) >= std::max(1, supported((HWY_TARGETS & x86) | HWY_AVX3_DL)));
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
