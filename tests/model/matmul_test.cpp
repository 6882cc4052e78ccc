// The matrix multiply against the scalar reference: by tiles and by runs, on each instruction set.
#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "model/fast/multiply.hpp"
#include "model/reference/tensor.hpp"
#include "tests/catch.hpp"
#include "tests/model/data.hpp"
#include "tests/model/targets.hpp"

using namespace mxhw;
using namespace mxhw::test;

namespace {

struct Results {
  Results(const Encoded& a, const Encoded& b)
      : values(a.shape.rows * b.shape.rows, -1),
        flags(values.size(), 0xFF),
        product{a.view(), b.view(), values.data(), flags.data(), 0, values.size()} {}

  // The first result that differs, as text, or nothing.
  std::string difference(const Results& expected) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (bits_of(values[i]) != bits_of(expected.values[i]) || flags[i] != expected.flags[i])
        return "result " + std::to_string(i) + " is " + text(i) + ", not " + expected.text(i);
    }
    return "";
  }

  std::string text(std::size_t i) const {
    return std::to_string(bits_of(values[i])) + " with flags " + std::to_string(flags[i]);
  }

  Floats values;
  Bytes flags;
  detail::Product product;
};

void check_matmul(const Config& config, const Encoded& a, const Encoded& b) {
  namespace fast = detail::fast;
  const Results expected(a, b);
  detail::reference::multiply(config, expected.product);
  const Config config_b = config.operand_b();
  INFO(describe(config));
  on_each_target([&] {
    const bool adds_in_steps = detail::accumulator_of(config).adds_in_steps();
    for (const auto route :
         {adds_in_steps ? fast::multiply_steps : fast::multiply_tiles, fast::multiply_runs}) {
      const Results actual(a, b);
      route({*fast::kernels(), config, config_b, actual.product}, {{0, a.shape.rows}, {0, b.shape.rows}});
      INFO((route == fast::multiply_runs ? "by runs" : "by tiles"));
      REQUIRE_THAT(actual.difference(expected), Catch::Equals(""));
    }
  });
}

std::vector<Format> formats_and_nvfp4() {
  std::vector<Format> all = formats();
  all.insert(all.end(), {nvfp4, nvfp4_e5m3});
  return all;
}

constexpr std::array all_accumulators{Accumulator::fp32, Accumulator::exact, Accumulator::truncate};

// One row of blocks that each start with these values.
Encoded row_of(const Config& config, const std::vector<Floats>& blocks) {
  Floats values;
  for (const Floats& block : blocks) {
    values.insert(values.end(), block.begin(), block.end());
    values.resize(values.size() + config.block_size - block.size());
  }
  return encoded(config, values, {1, values.size()});
}

}  // namespace

TEST_CASE("the matrix multiply equals the reference on any codes and scales") {
  Random random(8);
  for (int trial = 0; trial < 4000; ++trial) {
    Config config = random.one_in(2) ? random.config() : random.config_with_any_scales();
    if (random.one_in(4)) {
      config =
          parse_config(random.pick<std::string>({"", "--format-b mxint8", "--scale-bits 4 --scale-nan"}));
    }
    config.acc = all_accumulators.at(trial % 3);
    config.max_blocks = 60;
    const auto cols = static_cast<std::size_t>(random.between(1, random.one_in(3) ? 2500 : 300));
    const int spread = random.pick<int>({0, 2, 8, 12, 40, 255});
    CAPTURE(trial);
    const Encoded a = random.codes(config, {static_cast<std::size_t>(random.between(1, 3)), cols}, spread,
                                   random.one_in(5));
    check_matmul(config, a, random.codes(config.operand_b(), {2, cols}, spread, random.one_in(5)));
  }
}

TEST_CASE("every result of a product of several tiles is in its place") {
  Random random(17);
  for (int trial = 0; trial < 150; ++trial) {
    Config config = random.config_with_any_scales();
    config.block_size = std::min(config.block_size, 32);
    config.acc = all_accumulators.at(trial % 3);
    const auto cols = static_cast<std::size_t>(random.between(1, 3 * config.block_size));
    const auto rows = [&] {
      return static_cast<std::size_t>(random.between(1, random.pick<int>({5, 40, 140})));
    };
    const int spread = random.pick<int>({1, 4, 30});
    CAPTURE(trial);
    const Encoded a = random.codes(config, {rows(), cols}, spread, random.one_in(4));
    check_matmul(config, a, random.codes(config.operand_b(), {rows(), cols}, spread, random.one_in(4)));
  }
}

TEST_CASE("the matrix multiply equals the reference on Gaussian data, for every pair of formats") {
  Config config;
  config.format = GENERATE(from_range(formats_and_nvfp4()));
  const Format format_b = GENERATE(from_range(formats_and_nvfp4()));
  const int mantissa = GENERATE(0, 4);
  config.format_b = format_b;
  config.block_size = config.format.has_float_scale() || format_b.has_float_scale() ? 16 : 32;
  config.scale_mantissa = config.format.has_float_scale() ? 0 : mantissa;
  config.scale_mantissa_b = format_b.has_float_scale() ? 0 : mantissa;
  Random random(9);
  const Shape shape{3, 1100};
  const Encoded a = encoded(config, random.gaussian(3300), shape);
  const Encoded b = encoded(config.operand_b(), random.gaussian(3300), shape);
  for (const Accumulator acc : all_accumulators) {
    config.acc = acc;
    check_matmul(config, a, b);
  }
}

TEST_CASE("the matrix multiply equals the reference under a GPU's sums") {
  Random random(26);
  const std::vector<Format> floats{mxfp4, mxfp6_e2m3, mxfp6_e3m2, mxfp8_e4m3, mxfp8_e5m2};
  for (int trial = 0; trial < 240; ++trial) {
    Config config = parse_config(random.pick<std::string>({"", "--block-size 16", "--format nvfp4"}));
    if (trial % 2 == 0) {
      config = Config();
      config.format = floats.at(trial / 2 % floats.size());
      config.format_b = floats.at(trial / 10 % floats.size());
    }
    config.acc = Accumulator::blackwell;
    const auto cols = static_cast<std::size_t>(random.between(1, 200));
    const int spread = random.pick<int>({0, 3, 12, 40, 255});
    const bool is_gaussian = random.one_in(4);
    const auto operand = [&](const Config& side) {
      const Shape shape{static_cast<std::size_t>(random.between(1, 40)), cols};
      if (!is_gaussian) return random.codes(side, shape, spread, random.one_in(6));
      // Many zeros, and products near the floor, the subnormals or an overflow.
      Floats values = random.gaussian(shape.rows * cols);
      const int exponent = random.pick<int>({0, -62, -68, 62});
      for (float& value : values) value = random.one_in(8) ? std::ldexp(value, exponent) : 0;
      return encoded(side, values, shape);
    };
    CAPTURE(trial);
    const Encoded a = operand(config);
    check_matmul(config, a, operand(config.operand_b()));
  }
}

TEST_CASE("the matrix multiply equals the reference through a scale adapter") {
  Random random(18);
  for (int trial = 0; trial < 900; ++trial) {
    Config config = random.config();
    config.block_size = std::min(config.block_size, 32);
    config.scale_adapter = random.pick<ScaleAdapter>({ScaleAdapter::widen, ScaleAdapter::narrow});
    config.acc = all_accumulators.at(trial % 3);
    config.max_blocks = 3;
    const Shape shape{3, static_cast<std::size_t>(random.between(1, 4 * config.block_size))};
    const auto operand = [&](Config side) {
      if (side.scale_adapter == ScaleAdapter::widen) return random.codes(side, shape, 6, random.one_in(3));
      side.scale_bits = 8;
      Encoded tensor = random.codes(side, shape, 6, random.one_in(3));
      tensor.result.base = std::clamp(tensor.scales[0] - random.between(0, 12), 0, 255);
      return tensor;
    };
    CAPTURE(trial);
    const Encoded a = operand(config);
    check_matmul(config, a, operand(config.operand_b()));
  }
}

TEST_CASE("threads, and operands too tall to pack at once, change no result", "[threads]") {
  const auto [rows_a, rows_b, cols] =
      GENERATE(table<std::size_t, std::size_t, std::size_t>({{1400, 33, 96}, {3, 700, 96}, {530, 70, 1024}}));
  const Config config = parse_config("--format mxfp8 --format-b mxfp8_e5m2");
  Random random(19);
  const Encoded a = encoded(config, random.gaussian(rows_a * cols), {rows_a, cols});
  const Encoded b = encoded(config.operand_b(), random.gaussian(rows_b * cols), {rows_b, cols});
  const Results expected(a, b);
  detail::reference::multiply(config, expected.product);
  for (const int threads : {1, 2, 7}) {
    Results actual(a, b);
    matmul(config, a.view(), b.view(), actual.values.data(), actual.flags.data(), threads);
    CHECK_THAT(actual.difference(expected), Catch::Equals(""));
  }
}

TEST_CASE("a far smaller total decides a tie, however far below it") {
  // The second block's product is 2^24 + 1, which a sum rounded to double and then to FP32 would get wrong.
  Config config = parse_config("--format mxfp8_e4m3 --block-size 4");
  const float first = GENERATE(1.0F, -1.0F);
  for (int distance = 0; distance < 120; ++distance) {
    for (const Accumulator acc : all_accumulators) {
      config.acc = acc;
      check_matmul(config, row_of(config, {{std::ldexp(first, -distance)}, {4096, 1}}),
                   row_of(config, {{1}, {4096, 1}}));
    }
  }
}

TEST_CASE("a zero scale's product is +0, even after a negative sum has underflowed") {
  const Config config =
      parse_config(GENERATE("--format nvfp4 --format-b mxfp8_e5m2", "--format nvfp4 --format-b mxfp8_e4m3"));
  Encoded a(config, {1, 32}), b(config.operand_b(), {1, 32});
  a.elements[0] = a.elements[8] = 9;  // -0.5
  a.scales = {1, 0};
  b.elements[0] = b.elements[16] = 1;
  check_matmul(config, a, b);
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

TEST_CASE("the largest block sums overflow no lane") {
  Config config;
  config.format = GENERATE(from_range(formats()));
  const Format format_b = GENERATE(from_range(formats()));
  config.format_b = format_b;
  // Each row repeats one of the two codes furthest from zero, and two rows end in the least code.
  const auto extremes = [](const Config& side) {
    Encoded tensor(side, {4, static_cast<std::size_t>(side.block_size)});
    const unsigned sign = 1U << (side.format.bits - 1);
    for (std::size_t row = 0; row < 4; ++row) {
      const unsigned negative = side.format.is_integer() ? sign : sign | side.format.largest_code();
      Bytes codes(side.block_size, row % 2 == 0 ? side.format.largest_code() : negative);
      if (row >= 2) codes.back() = 1;
      pack_elements(side, codes.data(), &tensor.elements[row * block_bytes(side)]);
    }
    tensor.scales.assign(4, 127);
    return tensor;
  };
  for (const int block_size : {2, 4, 8, 12, 16, 20, 32, 36, 40, 44, 76, 84, 88, 92, 256}) {
    config.block_size = block_size;
    for (const Accumulator acc : all_accumulators) {
      config.acc = acc;
      check_matmul(config, extremes(config), extremes(config.operand_b()));
    }
  }
}
