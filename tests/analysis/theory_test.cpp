// The claims of docs/developers/scale-proofs.md.
#include <cmath>
#include <cstring>
#include <mxhw/tensor.hpp>
#include <random>

#include "checkpoint/analysis/scale_statistics.hpp"
#include "checkpoint/analysis/width_error.hpp"
#include "tests/catch.hpp"

namespace mxhw::analysis {
namespace {

struct Sample {
  Config config;
  std::vector<float> values;  // one row

  Shape shape() const { return {1, values.size()}; }

  ScaleStatistics statistics() const {
    std::vector<BlockInfo> blocks(block_count(config, shape()));
    scan(config, values.data(), shape(), blocks.data());
    return ScaleStatistics(blocks);
  }
};

struct RoundTrip {
  RoundTrip(const Sample& sample, int scale_bits) : decoded(sample.values.size()) {
    const Config config = with_scale_bits(sample.config, scale_bits);
    std::vector<std::uint8_t> scales(block_count(config, sample.shape()));
    elements.resize(scales.size() * block_bytes(config));
    const EncodeResult result =
        encode(config, sample.values.data(), sample.shape(), elements.data(), scales.data());
    decode(config, {elements.data(), scales.data(), sample.shape(), result.base}, decoded.data());
    truncated = result.truncated();
  }

  bool decodes_like(const RoundTrip& other) const {
    return std::memcmp(decoded.data(), other.decoded.data(), decoded.size() * sizeof(float)) == 0;
  }

  std::vector<std::uint8_t> elements;
  std::vector<float> decoded;
  std::size_t truncated = 0;
};

// Magnitudes lie between 2^least and 2^greatest. Significands are short, so that many sit on a rule's edge.
Sample random_sample(std::mt19937& random, int least, int greatest) {
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  Sample sample;
  sample.config.format = formats()[between(0, static_cast<int>(formats().size()) - 1)];
  sample.config.scale_rule = static_cast<ScaleRule>(between(0, 3));
  sample.config.anchor = static_cast<Anchor>(between(0, 1));
  sample.config.scale_nan = between(0, 1) == 1;
  sample.config.block_size = between(1, 9);
  const int low = between(least, greatest - 1);
  const int high = std::min(greatest - 1, low + between(0, 1 << between(0, 8)));
  for (int block = between(1, 12); block > 0; --block) {
    const int exponent = between(low, high);
    const bool is_zero = between(0, 7) == 0;
    for (int i = 0; i < sample.config.block_size; ++i) {
      const float magnitude = std::ldexp(1 + static_cast<float>(between(0, 15)) / 16, exponent);
      sample.values.push_back(is_zero ? 0 : between(0, 1) == 0 ? magnitude : -magnitude);
    }
  }
  return sample;
}

Sample in_blocks_of(int block_size, std::vector<float> values) {
  Sample sample{{}, std::move(values)};
  sample.config.block_size = block_size;
  return sample;
}

TEST_CASE("b_min bits truncate no block and equal E8M0, and one bit fewer truncates one") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    CAPTURE(trial);
    const Sample sample = random_sample(random, -149, 128);
    const ScaleStatistics statistics = sample.statistics();
    const int b_min = statistics.span().b_min(sample.config);
    const RoundTrip wide(sample, e8m0_bits);
    const RoundTrip narrow(sample, b_min);
    REQUIRE(narrow.truncated == 0);
    REQUIRE(narrow.elements == wide.elements);
    REQUIRE(narrow.decodes_like(wide));
    if (b_min == 1) continue;
    const RoundTrip too_narrow(sample, b_min - 1);
    REQUIRE(too_narrow.truncated > 0);
    REQUIRE(too_narrow.truncated == statistics.truncated(with_scale_bits(sample.config, b_min - 1)));
  }
}

TEST_CASE("With a fraction, b_min bits truncate no block and equal any wider exponent") {
  std::mt19937 random(3);
  int checked = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    CAPTURE(trial);
    Sample sample = random_sample(random, -149, 128);
    const int fraction = sample.config.scale_mantissa = 1 + trial % 6;
    const int b_min = sample.statistics().span().b_min(sample.config);
    if (b_min > fraction + 1 && b_min <= e8m0_bits + 1) REQUIRE(RoundTrip(sample, b_min - 1).truncated > 0);
    if (b_min > e8m0_bits) continue;
    const RoundTrip narrow(sample, b_min);
    REQUIRE(narrow.truncated == 0);
    REQUIRE(narrow.decodes_like(RoundTrip(sample, e8m0_bits)));
    ++checked;
  }
  CHECK(checked > 2000);
}

TEST_CASE("R < S < R + 2 where no code is clamped") {
  std::mt19937 random(2);
  int checked = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    CAPTURE(trial);
    Sample sample = random_sample(random, -110, 126);
    sample.config.scale_mantissa = trial % 2 == 0 ? 0 : 1 + trial % 7;
    const ScaleStatistics statistics = sample.statistics();
    const std::optional<double> real_span = statistics.real_span();
    if (!real_span) continue;
    REQUIRE(*real_span < statistics.span().size());
    REQUIRE(statistics.span().size() < *real_span + 2);
    ++checked;
  }
  CHECK(checked > 4000);
}

TEST_CASE("Clamped codes can make S smaller than R") {
  const ScaleStatistics statistics = in_blocks_of(1, {0x1p-140F, 0x1p-130F}).statistics();
  CHECK(statistics.real_span() == 10);
  CHECK(statistics.span().size() == 1);
}

TEST_CASE("A truncated scale can decode to the same values") {
  // The blocks ask for scales 1 and 4. One bit holds 2 and 4, so the first becomes 2, 1, 0.5 under scale 2.
  const Sample sample = in_blocks_of(3, {4, 2, 1, 16, 0, 0});
  CHECK(sample.statistics().span().b_min(sample.config) == 2);
  const RoundTrip one_bit(sample, 1);
  CHECK(one_bit.truncated == 1);
  CHECK(one_bit.elements != RoundTrip(sample, e8m0_bits).elements);
  CHECK(one_bit.decoded == sample.values);
}

TEST_CASE("One real span gives S = 8 or S = 9 by the grid's phase") {
  const auto [least, size, b_min] = GENERATE(table<float, int, int>({{1.0F, 8, 3}, {1.75F, 9, 4}}));
  const ScaleStatistics statistics = in_blocks_of(1, {least, least * 161}).statistics();
  CHECK(statistics.real_span().value_or(0) == Approx(7.33).margin(0.005));
  CHECK(statistics.span().size() == size);
  CHECK(statistics.span().b_min({}) == b_min);
}

}  // namespace
}  // namespace mxhw::analysis
