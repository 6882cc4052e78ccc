#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/catch.hpp"
#include "tests/model/oracle.hpp"

using namespace mxhw;
using namespace mxhw::test;

namespace {

// One block of 32 that starts with these values.
Encoded block_of(const std::string& options, Floats values) {
  values.resize(32);
  return encoded(parse_config(options), values, {1, 32});
}

Floats round_trip(const std::string& options, const Floats& values) {
  Floats result = decoded(parse_config(options), block_of(options, values));
  result.resize(values.size());
  return result;
}

template <typename T>
std::vector<T> from_hex(const std::string& text, std::size_t stride) {
  std::vector<T> items;
  for (std::size_t i = 0; i < text.size(); i += stride)
    items.push_back(std::stoul(text.substr(i, 2 * sizeof(T)), nullptr, 16));
  return items;
}

}  // namespace

TEST_CASE("encoding matches blocks on which outside implementations agree") {
  std::ifstream file("tests/model/encode_vectors.jsonl");
  int count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    const auto vector = nlohmann::json::parse(line);
    Config config;
    set_option(config, "format", vector["format"].get<std::string>());
    set_option(config, "scale-rule", vector["rule"].get<std::string>());
    Floats values;
    for (const auto bits : from_hex<std::uint32_t>(vector["input"], 9)) values.push_back(from_bits(bits));
    const Bytes expected = from_hex<std::uint8_t>(vector["elements"], 2);

    INFO(line);
    Bytes codes(32);
    REQUIRE(encode_block(config, values.data(), codes.data()).scale == vector["scale"].get<int>());
    REQUIRE(codes == expected);
    const Encoded tensor = encoded(config, values, {1, 32});
    unpack_elements(config, tensor.elements.data(), codes.data());
    REQUIRE(tensor.scales[0] == vector["scale"].get<int>());
    REQUIRE(codes == expected);
  }
  CHECK(count == 504);
}

TEST_CASE("cases that other implementations got wrong") {
  SECTION("scale code 0 is 2^-127, not zero") {
    Encoded block = block_of("", {4, 1});
    block.scales[0] = 0;
    CHECK(bits_of(decoded({}, block)[1]) == 0x00400000);
  }
  SECTION("a NaN scale makes every element NaN") {
    Encoded block = block_of("", {4, -1});
    block.scales[0] = 255;
    CHECK(bits_of(decoded({}, block)) == Words(32, nan_bits));
  }
  SECTION("ties go to even") { CHECK(round_trip("", {6, 0.25, 1.25, 2.5, 5}) == Floats{6, 0, 1, 2, 4}); }
  SECTION("the last bit breaks a tie") { CHECK(round_trip("", {6, 0.25000006F}) == Floats{6, 0.5}); }
  SECTION("the scale is not amax / 6") { CHECK(block_of("", {2.7F}).scales[0] == 126); }
  SECTION("the scale allows for emax") { CHECK(block_of("--format mxfp8", {1}).scales[0] == 119); }
  SECTION("the scale is exact just below a power of two") {
    CHECK(block_of("", {7.9999995F}).scales[0] == 127);
    CHECK(round_trip("", {7.9999995F}) == Floats{6});
  }
  SECTION("saturation does not give NaN") {
    const Config config = parse_config("--format mxfp8 --scale-bits 1");
    const Encoded block = encoded(config, {672}, {1, 1}, 126);
    CHECK(block.result.base + block.scales[0] == 127);
    CHECK(block.elements[0] == 0x7E);
  }
  SECTION("the top of a binade is clamped") { CHECK(round_trip("--format mxfp8", {957}) == Floats{896}); }
  SECTION("the first element is the low nibble") { CHECK(block_of("", {0.5, 6}).elements[0] == 0x71); }
  SECTION("blocks do not straddle rows") {
    Floats values(48, 4);
    values.resize(96, 16);
    CHECK(encoded({}, values, {2, 48}).scales == Bytes{127, 127, 129, 129});
  }
  SECTION("a tiny scale does not wrap") {
    CHECK(block_of("", {0x1p-126F}).scales[0] == 0);
    CHECK(round_trip("", {0x1p-126F}) == Floats{0x1p-126F});
  }
}

TEST_CASE("rounding and overflow options") {
  const Floats ties{6, 0.25, -0.75, 2.5, -5};
  CHECK(round_trip("--rounding ties-away", ties) == Floats{6, 0.5, -1, 3, -6});
  CHECK(round_trip("--rounding ties-zero", ties) == Floats{6, 0, -0.5, 2, -4});
  CHECK(bits_of(round_trip("--format mxfp8 --overflow special", {464, 465})) ==
        Words{bits_of(448.0F), nan_bits});
  CHECK(round_trip("--format mxfp8_e5m2 --overflow special", {61439, -61440}) == Floats{57344, -INFINITY});
  CHECK(round_trip("--overflow special", {7.5}) == Floats{6});
  CHECK(block_of("--format mxint8", {-1.999F}).elements[0] == 0x81);
}

TEST_CASE("every block size pads a row's last block with zeros, and keeps the row's values") {
  Config config;
  config.format = GENERATE(from_range(formats()));
  for (config.block_size = 1; config.block_size <= max_block_size; ++config.block_size) {
    const std::size_t cols = config.block_size + 1;
    Floats values;
    for (std::size_t i = 0; i < 2 * cols; ++i) values.push_back(i % 3 == 0 ? -1.5F : 1);
    Encoded tensor = encoded(config, values, {2, cols});
    INFO(describe(config));
    REQUIRE(tensor.scales.size() == 4);
    REQUIRE(decoded(config, tensor) == values);
    tensor.shape.cols = 2 * config.block_size;
    const Floats padded = decoded(config, tensor);
    REQUIRE(bits_of(Floats(padded.end() - (config.block_size - 1), padded.end())) ==
            Words(config.block_size - 1));
  }
}

TEST_CASE("six-bit elements are packed from the low bit up") {
  const Bytes codes{0x3F, 0x00, 0x2A, 0x15, 0x21};
  Bytes packed(4);
  pack_elements(parse_config("--format mxfp6_e2m3 --block-size 5"), codes.data(), packed.data());
  CHECK(packed == Bytes{0x3F, 0xA0, 0x56, 0x21});
}

TEST_CASE("every element code decodes correctly at every scale") {
  const Format format = GENERATE(from_range(formats()));
  Config config;
  config.format = format;
  config.block_size = 1 << format.bits;
  Bytes codes;
  for (int code = 0; code < config.block_size; ++code) {
    codes.push_back(code);
    REQUIRE(bits_of(element_value(format, code)) ==
            oracle::round_to(FloatType::fp32, oracle::element(format, code)));
  }

  Floats values(codes.size());
  std::vector<std::uint16_t> halves(codes.size());
  const auto check = [&](const BlockView& block, double scale) {
    decode_block(config, block, values.data());
    decode_block(config, block, halves.data());
    Words expected, actual;
    for (const std::uint8_t code : codes) {
      const double exact = scale * oracle::element(format, code);
      expected.insert(expected.end(),
                      {oracle::round_to(FloatType::fp32, exact), oracle::round_to(FloatType::bf16, exact)});
      actual.insert(actual.end(), {bits_of(values[code]), std::uint32_t{halves[code]} << 16});
    }
    INFO(format.name << " scale " << scale);
    REQUIRE(actual == expected);
  };
  for (int code = 0; code <= 255; ++code) {
    check({codes.data(), static_cast<std::uint8_t>(code)}, code == 255 ? NAN : std::ldexp(1.0, code - 127));
  }
  // A narrow scale never wraps, and 255 is no NaN there.
  config.scale_bits = 7;
  for (int field = 0; field < 128; ++field) {
    check({codes.data(), static_cast<std::uint8_t>(field), 255}, std::ldexp(1.0, 128 + field));
  }
}

TEST_CASE("every exponent gives the scale that each rule defines") {
  Config config;
  config.format = GENERATE(from_range(formats()));
  config.scale_rule = GENERATE(ScaleRule::floor, ScaleRule::ceil, ScaleRule::even, ScaleRule::rceil);
  // Every threshold is a BF16 value, or half of one among the subnormals.
  int wrong = 0;
  for (std::uint32_t bits = 0x8000; bits <= 0x7F810000; bits += bits < 0x01000000 ? 0x8000 : 0x10000) {
    for (const std::uint32_t amax : {bits - 1, bits, bits + 1}) {
      wrong += scale_code(config, amax) != oracle::scale_code(config, from_bits(amax)) ? 1 : 0;
    }
  }
  INFO(describe(config));
  CHECK(wrong == 0);
}

TEST_CASE("a block's elements are the nearest codes under its clamped scale") {
  Random random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    const Config config = random.config();
    const Floats values =
        random.hard_values(config, {1, static_cast<std::size_t>(config.block_size)}, 9, true);
    double amax = 0;
    for (const float value : values)
      amax = std::isnan(value) ? INFINITY : std::max<double>(amax, std::abs(value));
    const int code = oracle::scale_code(config, amax);
    const int fields = (1 << config.scale_bits) - (config.scale_nan || config.scale_bits == 8 ? 1 : 0);
    const int base = std::clamp(code - random.between(-4, fields + 4), 0, 255 - fields);
    const int used = std::clamp(code, base, base + fields - 1);

    ScaleResult scale{static_cast<std::uint8_t>(used - base), 0};
    if (amax != 0 && used != code) scale.flags = used > code ? flag_clamped_up : flag_clamped_down;
    if (code == 255) scale = {static_cast<std::uint8_t>(fields % (1 << config.scale_bits)), flag_nan};
    Bytes expected;
    for (const double value : values) {
      expected.push_back(code == 255 ? 0 : oracle::nearest_code(config, std::ldexp(value, 127 - used)));
    }

    Bytes actual(values.size());
    const ScaleResult result = encode_block(config, values.data(), actual.data(), base);
    CAPTURE(trial, describe(config));
    REQUIRE(actual == expected);
    REQUIRE(std::tie(result.scale, result.flags) == std::tie(scale.scale, scale.flags));
  }
}
