#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/catch.hpp"
#include "tests/model/oracle.hpp"

using namespace mxhw;
using namespace mxhw::test;

namespace {

using Result = std::pair<std::uint32_t, int>;

Result as_pair(const MacResult& result) { return {result.bits, result.flags}; }

std::vector<std::size_t> in_order(const Encoded& row) {
  std::vector<std::size_t> order(row.scales.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Result run_blocks(const Config& config, const Encoded& a, const Encoded& b,
                  const std::vector<std::size_t>& order) {
  const Config config_b = config.operand_b();
  Bytes codes_a(config.block_size), codes_b(config.block_size);
  Mac mac(config);
  for (const std::size_t i : order) {
    unpack_elements(config, &a.elements[i * block_bytes(config)], codes_a.data());
    unpack_elements(config_b, &b.elements[i * block_bytes(config_b)], codes_b.data());
    mac.add({codes_a.data(), a.scales[i], a.result.base}, {codes_b.data(), b.scales[i], b.result.base});
  }
  return as_pair(mac.finish());
}

// A run of blocks of one element each, through both the block and the tensor interface.
Result run_values(const std::string& options, const Floats& a, const Floats& b) {
  const Config config = parse_config("--block-size 1 " + options);
  const Encoded row_a = encoded(config, a, {1, a.size()});
  const Encoded row_b = encoded(config.operand_b(), b, {1, b.size()});
  float value = 0;
  std::uint8_t flags = 0;
  matmul(config, row_a.view(), row_b.view(), &value, &flags);
  CHECK(run_blocks(config, row_a, row_b, in_order(row_a)) == Result(bits_of(value), flags));
  return {bits_of(value), flags};
}

Result unflagged(float value) { return {bits_of(value), 0}; }

}  // namespace

TEST_CASE("a GPU's sum starts from the given value, and cuts toward zero") {
  Mac mac(parse_config("--acc blackwell"));
  Bytes ones(32, 2), minus_one(32);
  minus_one[0] = 10;
  const auto run = [&](float start, int exponent) {
    mac.start(bits_of(start));
    mac.add({minus_one.data(), static_cast<std::uint8_t>(127 + exponent)}, {ones.data(), 127});
    return as_pair(mac.finish());
  };
  CHECK(run(3, 0) == unflagged(2));
  CHECK(run(1, -35) == unflagged(1 - 0x1p-24F));  // the window's last bit
  CHECK(run(1, -36) == unflagged(1));
  CHECK(run(-1, -24) == unflagged(-1));
  CHECK(run(NAN, 0) == Result(0x7FFFFFFF, flag_nan));
  CHECK(as_pair(mac.finish()) == unflagged(0));
  CHECK_THROWS_WITH(Mac(Config()).start(0), Catch::Contains("only --acc blackwell"));
}

TEST_CASE("a GPU's sum takes only what its instructions do") {
  for (const std::string options :
       {"--format mxint8", "--scale-bits 4", "--scale-bits-b 5", "--scale-mantissa 4", "--block-size 8",
        "--format mxfp8 --block-size 16", "--format-b mxfp6_e2m3 --block-size 16", "--format-b nvfp4",
        "--format nvfp4 --block-size 32", "--format nvfp4_e5m3", "--format mxfp4+mxfp8"}) {
    CHECK_THROWS_WITH(parse_config("--acc blackwell " + options), Catch::Contains("the GPU's instructions"));
  }
}

TEST_CASE("every pair of element codes multiplies exactly") {
  Config config;
  config.block_size = 1;
  config.format = GENERATE(from_range(formats()));
  const Format format_b = GENERATE(from_range(formats()));
  config.format_b = format_b;
  const long double unit = oracle::element(config.format, 1) * oracle::element(format_b, 1);
  std::vector<double> values_b(1 << format_b.bits);
  for (int code = 0; code < 1 << format_b.bits; ++code) values_b[code] = oracle::element(format_b, code);

  int wrong = 0;
  for (int i = 0; i < 1 << config.format.bits; ++i) {
    const double value_a = oracle::element(config.format, i);
    for (std::size_t j = 0; j < values_b.size(); ++j) {
      const std::uint8_t a = i, b = j;
      const DotResult result = dot(config, &a, &b);
      const double product = value_a * values_b[j];
      const int flags = std::isnan(product) ? 1 : std::isinf(product) ? (product > 0 ? 2 : 4) : 0;
      const bool is_right = flags != 0 || (result.high * 0x1p64L + result.low) * unit == product;
      wrong += is_right && result.flags == flags ? 0 : 1;
    }
  }
  INFO(describe(config));
  CHECK(wrong == 0);
}

TEST_CASE("the widest block sum keeps its last bit") {
  const Config config = parse_config("--format mxfp8_e5m2 --block-size 256");
  Bytes a(256, 0x7B), b(256, 0xFB);
  a[0] = b[0] = 1;
  const DotResult result = dot(config, a.data(), b.data());
  // 1 - 255 * (7 * 2^29)^2 is -196 * 2^64 + 49 * 2^58 + 1.
  CHECK(result.high == -196);
  CHECK(result.low == (std::uint64_t{49} << 58) + 1);
}

TEST_CASE("each accumulator agrees with MPFR") {
  Random random(3);
  for (int trial = 0; trial < 6000; ++trial) {
    Config config = trial % 2 == 0 ? random.config() : random.config_with_any_scales();
    config.block_size = std::min(config.block_size, random.pick<int>({3, 32, 32, 256}));
    config.acc = static_cast<Accumulator>(trial % 3);
    config.max_blocks = 11;
    const Shape shape{1, static_cast<std::size_t>(random.between(1, 12) * config.block_size)};
    const int spread = random.pick<int>({0, 2, 14, 40, 255});
    const Encoded a = random.codes(config, shape, spread, random.one_in(4));
    const Encoded b = random.codes(config.operand_b(), shape, spread, random.one_in(4));
    CAPTURE(trial, describe(config));
    REQUIRE(run_blocks(config, a, b, in_order(a)) == as_pair(oracle::mac(config, a, b)));
  }
}

TEST_CASE("the exact MAC ignores the order of blocks, and the FP32 MAC does not") {
  Random random(4);
  int fp32_changes = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Config config = random.config();
    const Shape shape{1, static_cast<std::size_t>(10 * config.block_size)};
    const Encoded a = random.codes(config, shape, 12, false);
    const Encoded b = random.codes(config.operand_b(), shape, 12, false);
    auto shuffled = in_order(a);
    std::shuffle(shuffled.begin(), shuffled.end(), random.engine());
    fp32_changes += run_blocks(config, a, b, shuffled) != run_blocks(config, a, b, in_order(a)) ? 1 : 0;
    config.acc = Accumulator::exact;
    REQUIRE(run_blocks(config, a, b, shuffled) == run_blocks(config, a, b, in_order(a)));
  }
  CHECK(fp32_changes > 0);
}

TEST_CASE("the FP32 MAC keeps the sticky bit of an accumulator shifted far right") {
  // The second block's product is -(2^24 + 1), a tie that only the far smaller accumulator decides.
  const auto after = [](float first) {
    return run_values("--format mxfp8_e5m2 --block-size 2", {first, 0, -4096, -1}, {1, 0, 4096, 1});
  };
  CHECK(after(0) == unflagged(-16777216.0F));
  CHECK(after(-0x1p-100F) == unflagged(-16777218.0F));
  CHECK(after(0x1p-100F) == unflagged(-16777216.0F));
}

TEST_CASE("NaNs and infinities in a MAC") {
  const std::string options = std::string("--format mxfp8_e5m2 --overflow special ") +
                              GENERATE("--acc fp32", "--acc exact", "--acc truncate");
  const float too_large = 65000;  // encodes as an infinite element, under a finite scale
  const Result nan(nan_bits, flag_nan);
  CHECK(run_values(options, {too_large, 1}, {-1, 1}) == Result(0xFF800000, flag_negative_infinity));
  CHECK(run_values(options, {too_large, 1}, {0, 1}) == nan);
  CHECK(run_values(options, {too_large, too_large}, {1, -1}) == nan);
  CHECK(run_values(options, {1, NAN}, {1, 0}) == nan);
  CHECK(run_values(options + " --scale-bits 3 --scale-nan", {1, 1}, {INFINITY, 1}) == nan);
}

TEST_CASE("a MAC's narrow scale is a number at 255 and beyond") {
  Mac mac(parse_config(std::string("--block-size 1 --scale-bits 4 --acc ") + GENERATE("fp32", "exact")));
  const std::uint8_t one = 2;
  mac.add({&one, 15, 255}, {&one, 0, 0});
  CHECK(as_pair(mac.finish()) == unflagged(0x1p16F));
}

TEST_CASE("zeros, underflow and overflow in a MAC") {
  const std::string acc = GENERATE("--acc fp32", "--acc exact");
  CHECK(run_values(acc, {-1, -0.0F}, {0, 1}) == unflagged(0.0F));
  CHECK(run_values(acc, {-3, 3}, {1, 1}) == unflagged(0.0F));
  CHECK(run_values(acc, {-0x1p-100F}, {0x1p-100F}) == unflagged(-0.0F));
  CHECK(run_values(acc, {0x1p-75F}, {0x1p-75F}) == unflagged(0.0F));
  CHECK(run_values(acc, {0x1.8p-75F}, {0x1p-75F}) == unflagged(0x1p-149F));
  CHECK(run_values(acc, {-0x1p64F}, {0x1p64F}) == Result(0xFF800000, flag_negative_infinity));

  const bool is_exact = acc == "--acc exact";
  CHECK(run_values(acc, {-0x1p-100F, 0}, {0x1p-100F, 0}) == unflagged(is_exact ? -0.0F : 0.0F));
  CHECK(run_values(acc, {0x1p100F, -0x1p100F, 1}, {0x1p100F, 0x1p100F, 1}) ==
        (is_exact ? unflagged(1) : Result(0x7F800000, flag_positive_infinity)));
}

TEST_CASE("only the exact MAC limits a run's length") {
  CHECK(run_values("--acc exact --max-blocks 2", {1, 2}, {1, 1}) == unflagged(3));
  CHECK(run_values("--acc exact --max-blocks 2", {1, 2, 3}, {1, 1, 1}) ==
        Result(nan_bits, flag_nan | flag_too_long));
  CHECK(run_values("--acc fp32 --max-blocks 2", {1, 2, 3}, {1, 1, 1}) == unflagged(6));
}

TEST_CASE("the truncating accumulator rounds down, drops far terms and has no subnormals") {
  // Here W is 9, so the last of a term's 24 bits is worth 2^-21 of a product of powers of two.
  CHECK(run_values("--acc truncate", {1, 0x1p-21F}, {1, 1}) == unflagged(1 + 0x1p-21F));
  CHECK(run_values("--acc truncate", {1, 0x1p-22F}, {1, 1}) == unflagged(1));
  CHECK(run_values("--acc truncate", {1, -0x1p-23F}, {1, 1}) == unflagged(1 - 0x1p-21F));
  CHECK(run_values("--acc truncate", {1, -0x1p-24F}, {1, 1}) == unflagged(1));
  CHECK(run_values("--acc truncate", {-0x1p-64F}, {0x1p-63F}) == unflagged(0.0F));
}

TEST_CASE("scale adapters") {
  const auto one_beat = [](const std::string& adapter, std::uint8_t code, std::uint8_t scale, int base) {
    Mac mac(parse_config("--block-size 1 --scale-bits 4 --scale-bits-b 8 --scale-adapter " + adapter));
    const std::uint8_t one = 2;
    mac.add({&code, scale, base}, {&one, 117});
    return as_pair(mac.finish());
  };
  CHECK(one_beat("none", 2, 15, 240) == unflagged(0x1p118F));
  CHECK(one_beat("widen", 2, 14, 240) == unflagged(0x1p117F));
  CHECK(one_beat("widen", 2, 15, 240) == Result(nan_bits, flag_nan | flag_clamped_down));
  CHECK(one_beat("narrow", 2, 137, 130) == unflagged(1));
  CHECK(one_beat("narrow", 2, 100, 137) == Result(bits_of(1.0F), flag_clamped_up));
  CHECK(one_beat("narrow", 2, 200, 122) == Result(bits_of(1.0F), flag_clamped_down));
  CHECK(one_beat("narrow", 2, 240, 255) == unflagged(0x1p103F));
  CHECK(one_beat("narrow", 8, 0, 130) == unflagged(0));
  CHECK(one_beat("narrow", 0, 255, 130) == Result(nan_bits, flag_nan));
}

TEST_CASE("a MAC can be copied in mid-run, and starts afresh after each run") {
  const std::uint8_t three = 5;
  const BlockView block{&three, 127};
  Mac mac(parse_config("--block-size 1"));
  mac.add(block, block);
  Mac copy = mac;
  copy.add(block, block);
  CHECK(mac.finish().value() == 9);
  CHECK(mac.finish().bits == 0);
  mac = copy;
  CHECK(mac.finish().value() == 18);
}
