#include <cmath>

#include "tests/catch.hpp"
#include "tests/model/data.hpp"

using namespace mxhw;
using namespace mxhw::test;

namespace {

Span span_of(std::uint8_t lo, std::uint8_t hi) {
  Span span;
  span.add(hi);
  span.add(lo);
  return span;
}

std::pair<int, int> as_pair(const ScaleResult& result) { return {result.scale, result.flags}; }

}  // namespace

TEST_CASE("a span ignores zero and NaN blocks") {
  Span span;
  span.add(0, true);
  span.add(255);
  span.add(Span());
  CHECK(std::tuple(span.lo(), span.hi(), span.size(), span.b_min({})) == std::tuple(0, 0, 1, 1));
  span.add(span_of(120, 127));
  CHECK(std::tuple(span.lo(), span.hi(), span.size()) == std::tuple(120, 127, 8));
  span.add(0);
  CHECK(span.size() == 128);
}

TEST_CASE("b_min is the least width with enough fields") {
  const Config with_nan = parse_config("--scale-nan");
  for (int size = 1; size <= 255; ++size) {
    REQUIRE(span_of(0, size - 1).b_min({}) == std::max(1.0, std::ceil(std::log2(size))));
    REQUIRE(span_of(0, size - 1).b_min(with_nan) == std::ceil(std::log2(size + 1)));
  }
}

TEST_CASE("the base follows the anchor and stays below the NaN code") {
  CHECK(span_of(120, 127).base(parse_config("--scale-bits 4")) == 120);
  CHECK(span_of(100, 127).base(parse_config("--scale-bits 4")) == 112);
  CHECK(span_of(100, 127).base(parse_config("--scale-bits 4 --scale-nan")) == 113);
  CHECK(span_of(100, 127).base(parse_config("--scale-bits 4 --anchor bottom")) == 100);
  CHECK(span_of(250, 254).base(parse_config("--scale-bits 4")) == 239);
  CHECK(span_of(250, 254).base(parse_config("--scale-bits 4 --anchor bottom")) == 239);
  CHECK(span_of(100, 127).base({}) == 0);
}

TEST_CASE("packing clamps and flags; unpacking flags what E8M0 cannot hold") {
  const Config plain = parse_config("--scale-bits 4");
  const Config with_nan = parse_config("--scale-bits 4 --scale-nan");
  CHECK(as_pair(pack_scale(plain, 99, false, 100)) == std::pair(0, 16));
  CHECK(as_pair(pack_scale(plain, 115, false, 100)) == std::pair(15, 0));
  CHECK(as_pair(pack_scale(plain, 116, false, 100)) == std::pair(15, 32));
  CHECK(as_pair(pack_scale(with_nan, 115, false, 100)) == std::pair(14, 32));
  CHECK(as_pair(pack_scale(plain, 0, true, 100)) == std::pair(0, 0));
  CHECK(as_pair(pack_scale(plain, 255, true, 100)) == std::pair(0, 1));
  CHECK(as_pair(pack_scale(with_nan, 255, false, 100)) == std::pair(15, 1));
  CHECK(as_pair(pack_scale(plain, 245, false, 250)) == std::pair(6, 0));
  CHECK(as_pair(pack_scale({}, 255, false, 9)) == std::pair(255, 0));
  CHECK(as_pair(unpack_scale(plain, 15, 239)) == std::pair(254, 0));
  CHECK(as_pair(unpack_scale(plain, 15, 240)) == std::pair(255, 33));
  CHECK(as_pair(unpack_scale(with_nan, 15, 250)) == std::pair(255, 1));
}

TEST_CASE("a code survives packing and unpacking unless a flag is raised") {
  Config config;
  config.scale_bits = GENERATE(range(1, 8));
  config.scale_nan = GENERATE(false, true);
  for (int base = 0; base <= 255 - config.scale_codes(); ++base) {
    int survivors = 0;
    int misreported = 0;
    for (int code = 0; code < 255; ++code) {
      const ScaleResult field = pack_scale(config, code, false, base);
      const bool survives = unpack_scale(config, field.scale, base).scale == code;
      survivors += survives ? 1 : 0;
      misreported += survives == (field.flags == 0) ? 0 : 1;
    }
    REQUIRE(std::pair(survivors, misreported) == std::pair(config.scale_codes(), 0));
  }
}

TEST_CASE("a tensor whose span fits is bit-identical to E8M0, and one bit fewer truncates") {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    Config config = random.config();
    const Shape shape{3, static_cast<std::size_t>(random.between(1, 4 * config.block_size))};
    const Floats values = random.hard_values(config, shape, random.between(0, 20), config.scale_nan);
    config.scale_bits = 8;
    const Encoded wide = encoded(config, values, shape);
    const Words expected = bits_of(decoded(config, wide));
    const int b_min = scan(config, values.data(), shape).b_min(config);

    config.scale_bits = random.between(b_min, std::max(b_min, 7));
    const Encoded narrow = encoded(config, values, shape);
    CAPTURE(trial, describe(config));
    REQUIRE(narrow.result.truncated() == 0);
    REQUIRE(narrow.elements == wide.elements);
    REQUIRE(bits_of(decoded(config, narrow)) == expected);

    config.scale_bits = b_min - 1;
    if (b_min > 1) REQUIRE(encoded(config, values, shape).result.truncated() > 0);
  }
}

TEST_CASE("truncated blocks are quantised again from the source, and counted at each end") {
  const Floats values{1, 4, 8, 16, 0};
  const Config top = parse_config("--block-size 1 --scale-bits 1");
  const Encoded from_top = encoded(top, values, {1, 5});
  CHECK(std::tuple(from_top.result.base, from_top.result.clamped_up, from_top.result.clamped_down) ==
        std::tuple(128, 2U, 0U));
  CHECK(from_top.scales == Bytes{0, 0, 0, 1, 0});
  CHECK(decoded(top, from_top) == values);

  const Config bottom = parse_config("--block-size 1 --scale-bits 1 --anchor bottom");
  const Encoded from_bottom = encoded(bottom, values, {1, 5});
  CHECK(std::tuple(from_bottom.result.base, from_bottom.result.clamped_down) == std::tuple(125, 3U));
  CHECK(decoded(bottom, from_bottom) == Floats{1, 3, 3, 3, 0});

  const Encoded given = encoded(top, values, {1, 5}, 127);
  CHECK(std::tuple(given.result.base, given.result.clamped_up, given.result.clamped_down) ==
        std::tuple(127, 1U, 1U));
}

TEST_CASE("a narrow scale refuses what it cannot store") {
  const Config config = parse_config("--block-size 2 --scale-bits 4");
  CHECK_THROWS_WITH(encoded(config, {1, 2, 3, 4, NAN, 6, INFINITY, 8}, {2, 4}),
                    Catch::StartsWith("block 2 holds a NaN"));
  CHECK_NOTHROW(encoded(config, {1, 2}, {1, 2}, 239));
  CHECK_THROWS_WITH(encoded(config, {1, 2}, {1, 2}, 240),
                    "the base must be 0 to 239 with 4 scale bits, not 240");
}
