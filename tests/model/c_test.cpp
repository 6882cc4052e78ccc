#include <mxhw/mxhw.h>

#include <cmath>
#include <memory>

#include "tests/catch.hpp"
#include "tests/model/data.hpp"

using namespace mxhw::test;

extern "C" mxhw_status dot_from_c(const char* options, const float* a, const float* b, size_t count,
                                  float* out, mxhw_error* error);

namespace {

auto make_config(const char* options) {
  mxhw_config* config = nullptr;
  REQUIRE(mxhw_config_create(options, &config, nullptr) == MXHW_OK);
  return std::unique_ptr<mxhw_config, void (*)(mxhw_config*)>(config, mxhw_config_destroy);
}

}  // namespace

TEST_CASE("C: a C99 caller gets results, or a status and a message") {
  const Floats a{1, 2, 3}, b{4, -0.5, 6}, with_nan{1, NAN, 3};
  float out = 0;
  mxhw_error error;
  REQUIRE(dot_from_c("--scale-bits 4", a.data(), b.data(), 3, &out, &error) == MXHW_OK);
  CHECK(out == 21);
  CHECK(std::string(error.message).empty());
  CHECK(dot_from_c("--scale-bits 9", a.data(), b.data(), 3, &out, &error) == MXHW_INVALID_ARGUMENT);
  CHECK_THAT(error.message, Catch::Contains("--scale-bits"));
  CHECK(dot_from_c("--scale-bits 4", a.data(), with_nan.data(), 3, &out, &error) == MXHW_NON_FINITE_BLOCK);
  CHECK_THAT(error.message, Catch::StartsWith("block 0"));
  CHECK(dot_from_c(nullptr, a.data(), b.data(), 3, &out, nullptr) == MXHW_INVALID_ARGUMENT);
  CHECK(std::string(mxhw_status_message(MXHW_INVALID_ARGUMENT)) == "invalid argument");
  CHECK(std::string(mxhw_version()) == mxhw::version());
}

TEST_CASE("C: sizes and scales") {
  const auto config = make_config("--scale-bits 4 --format-b mxfp6_e2m3 --scale-bits-b 5");
  mxhw_config* b = nullptr;
  REQUIRE(mxhw_config_operand_b(config.get(), &b, nullptr) == MXHW_OK);
  CHECK(std::tuple(mxhw_block_size(b), mxhw_element_bits(b), mxhw_scale_bits(b)) == std::tuple(32, 6, 5));
  CHECK(std::tuple(mxhw_block_bytes(b), mxhw_block_count(b, 2, 48)) == std::tuple(24U, 4U));
  mxhw_config_destroy(b);

  const Bytes codes{0, 100, 127, 255}, is_zero{1, 0, 0, 0};
  mxhw_span span;
  REQUIRE(mxhw_scale_span(config.get(), codes.data(), is_zero.data(), 4, &span, nullptr) == MXHW_OK);
  CHECK(std::tuple(span.lo, span.hi, span.b_min, span.base) == std::tuple(100, 127, 5, 112));
  const float value = 4;
  REQUIRE(mxhw_scan(config.get(), &value, 1, 1, &span, nullptr) == MXHW_OK);
  CHECK(span.base == 127);

  mxhw_scale_result scale;
  REQUIRE(mxhw_pack_scale(config.get(), 130, 0, 112, &scale, nullptr) == MXHW_OK);
  CHECK(std::pair<int, int>(scale.scale, scale.flags) == std::pair<int, int>(15, MXHW_FLAG_CLAMPED_DOWN));
  REQUIRE(mxhw_unpack_scale(config.get(), 15, 112, &scale, nullptr) == MXHW_OK);
  CHECK(scale.scale == 127);
  CHECK(mxhw_unpack_scale(config.get(), 15, 256, &scale, nullptr) == MXHW_INVALID_ARGUMENT);
}

TEST_CASE("C: blocks, tensors and the MAC") {
  const auto config = make_config("--block-size 2");
  const Floats values{0.5, 6};
  Bytes codes(2), unpacked(2);
  mxhw_scale_result scale;
  std::uint8_t packed = 0;
  REQUIRE(mxhw_encode_block(config.get(), values.data(), codes.data(), 0, &scale, nullptr) == MXHW_OK);
  REQUIRE(mxhw_pack_elements(config.get(), codes.data(), &packed, nullptr) == MXHW_OK);
  REQUIRE(mxhw_unpack_elements(config.get(), &packed, unpacked.data(), nullptr) == MXHW_OK);
  CHECK(packed == 0x71);
  CHECK(unpacked == Bytes{1, 7});

  const mxhw_block block{codes.data(), scale.scale, 0};
  const mxhw_tensor tensor{&packed, &scale.scale, 1, 2, 0};
  Floats floats(4);
  std::vector<std::uint16_t> halves(4);
  REQUIRE(mxhw_decode_block(config.get(), &block, floats.data(), nullptr) == MXHW_OK);
  REQUIRE(mxhw_decode(config.get(), &tensor, &floats[2], nullptr) == MXHW_OK);
  REQUIRE(mxhw_decode_block_bf16(config.get(), &block, halves.data(), nullptr) == MXHW_OK);
  REQUIRE(mxhw_decode_bf16(config.get(), &tensor, &halves[2], nullptr) == MXHW_OK);
  CHECK(floats == Floats{0.5, 6, 0.5, 6});
  CHECK(halves == std::vector<std::uint16_t>{0x3F00, 0x40C0, 0x3F00, 0x40C0});

  mxhw_dot_result sum;
  REQUIRE(mxhw_dot(config.get(), codes.data(), codes.data(), &sum, nullptr) == MXHW_OK);
  CHECK(sum.low == 145);
  mxhw_mac* mac = nullptr;
  mxhw_mac_result result;
  REQUIRE(mxhw_mac_create(config.get(), &mac, nullptr) == MXHW_OK);
  CHECK(mxhw_mac_add(mac, &block, &block, nullptr) == MXHW_OK);
  CHECK(mxhw_mac_add(mac, &block, nullptr, nullptr) == MXHW_INVALID_ARGUMENT);
  CHECK(mxhw_mac_finish(mac, &result, nullptr) == MXHW_OK);
  CHECK(result.bits == bits_of(36.25F));
  mxhw_mac_destroy(mac);
}

TEST_CASE("C: NVFP4 with its global scale, by a scale with a mantissa") {
  const auto config = make_config("--format nvfp4 --format-b mxfp4 --scale-mantissa-b 4");
  mxhw_option_value option;
  REQUIRE(mxhw_get_option(config.get(), "block-size", &option, nullptr) == MXHW_OK);
  CHECK(std::string(option.text) == "16");
  CHECK(mxhw_get_option(config.get(), "colour", &option, nullptr) == MXHW_INVALID_ARGUMENT);

  // 5.25 is 6 * 448 * 2^-9, and 7.5 is 6 * 1.25.
  const Floats a_values{5.25, -0.875}, b_values{7.5, 2.5};
  float amax = 0, g = 0;
  REQUIRE(mxhw_finite_amax(a_values.data(), 1, 2, &amax, nullptr) == MXHW_OK);
  REQUIRE(mxhw_global_scale_for(amax, &g, nullptr) == MXHW_OK);
  CHECK(g == 0x1p-9F);

  Bytes a_elements(8), b_elements(8);
  std::uint8_t a_scale = 0, b_scale = 0;
  mxhw_encode_result result;
  const auto encode_a = [&](float global_scale) {
    return mxhw_encode_global(config.get(), a_values.data(), 1, 2, a_elements.data(), &a_scale,
                              MXHW_AUTO_BASE, global_scale, &result, nullptr);
  };
  CHECK(encode_a(0) == MXHW_INVALID_ARGUMENT);
  REQUIRE(encode_a(g) == MXHW_OK);
  CHECK(Bytes{a_elements[0], a_scale} == Bytes{0xA7, 0x7E});
  mxhw_config* config_b = nullptr;
  REQUIRE(mxhw_config_operand_b(config.get(), &config_b, nullptr) == MXHW_OK);
  CHECK(mxhw_encode(config_b, b_values.data(), 1, 2, b_elements.data(), &b_scale, 125, &result, nullptr) ==
        MXHW_OK);
  mxhw_config_destroy(config_b);
  CHECK(Bytes{b_elements[0], b_scale} == Bytes{0x47, 0x24});

  const mxhw_tensor a{a_elements.data(), &a_scale, 1, 2, 0}, b{b_elements.data(), &b_scale, 1, 2, 125};
  Floats decoded(2);
  std::vector<std::uint16_t> halves(2);
  REQUIRE(mxhw_decode_global(config.get(), &a, g, decoded.data(), nullptr) == MXHW_OK);
  CHECK(decoded == a_values);
  REQUIRE(mxhw_decode_bf16_global(config.get(), &a, g, halves.data(), nullptr) == MXHW_OK);
  CHECK(halves == std::vector<std::uint16_t>{0x40A8, 0xBF60});
  REQUIRE(mxhw_decode(config.get(), &a, decoded.data(), nullptr) == MXHW_OK);
  CHECK(decoded == Floats{2688, -448});
  float product = 0;
  REQUIRE(mxhw_matmul_global(config.get(), &a, g, &b, 3, &product, nullptr, 1, nullptr) == MXHW_OK);
  CHECK(product == 5.25 * 7.5 - 0.875 * 2.5);
}

TEST_CASE("C: every call refuses a shape that no memory could hold") {
  constexpr std::size_t half = std::size_t{1} << 32;
  using Size = std::pair<std::size_t, std::size_t>;
  const Size size = GENERATE_COPY(Size{2, SIZE_MAX}, Size{half, half}, Size{1, SIZE_MAX}, Size{SIZE_MAX, 1},
                                  Size{half / 2, half / 2});
  const auto [rows, cols] = size;
  CAPTURE(size.first, size.second);
  const auto owner = make_config(GENERATE("", "--format nvfp4"));
  const mxhw_config* config = owner.get();
  Floats values(32);
  Bytes bytes(32);
  std::uint16_t bits = 0;
  mxhw_span span;
  mxhw_encode_result result;
  const mxhw_tensor tensor{bytes.data(), bytes.data(), rows, cols, 0};
  const std::vector<mxhw_status> statuses{
      mxhw_scan(config, values.data(), rows, cols, &span, nullptr),
      mxhw_finite_amax(values.data(), rows, cols, values.data(), nullptr),
      mxhw_encode(config, values.data(), rows, cols, bytes.data(), bytes.data(), 0, &result, nullptr),
      mxhw_decode(config, &tensor, values.data(), nullptr),
      mxhw_decode_bf16(config, &tensor, &bits, nullptr),
      mxhw_matmul(config, &tensor, &tensor, values.data(), nullptr, 1, nullptr)};
  CHECK(statuses == std::vector(statuses.size(), MXHW_INVALID_ARGUMENT));
  const std::size_t blocks = mxhw_block_count(config, rows, cols);
  CHECK(blocks == 0);
}

TEST_CASE("C: a saved run goes on in another MAC") {
  const auto config = make_config("--block-size 1");
  const std::uint8_t three = 5;
  const mxhw_block block{&three, 127, 0};
  mxhw_mac *first = nullptr, *second = nullptr;
  REQUIRE(mxhw_mac_create(config.get(), &first, nullptr) == MXHW_OK);
  REQUIRE(mxhw_mac_create(config.get(), &second, nullptr) == MXHW_OK);
  CHECK(mxhw_mac_add(first, &block, &block, nullptr) == MXHW_OK);

  std::size_t size = 0, too_little = 1;
  CHECK(mxhw_mac_save(first, nullptr, &size, nullptr) == MXHW_OK);
  Bytes saved(size);
  CHECK(mxhw_mac_save(first, saved.data(), &too_little, nullptr) == MXHW_INVALID_ARGUMENT);
  CHECK(mxhw_mac_save(first, saved.data(), &size, nullptr) == MXHW_OK);
  CHECK(mxhw_mac_restore(second, saved.data(), size - 1, nullptr) == MXHW_INVALID_ARGUMENT);
  CHECK(mxhw_mac_restore(second, saved.data(), size, nullptr) == MXHW_OK);

  mxhw_mac_result result;
  CHECK(mxhw_mac_add(second, &block, &block, nullptr) == MXHW_OK);
  CHECK(mxhw_mac_finish(second, &result, nullptr) == MXHW_OK);
  CHECK(result.bits == bits_of(18.0F));
  mxhw_mac_destroy(first);
  mxhw_mac_destroy(second);
}

TEST_CASE("C: a unit at its pins") {
  mxhw_unit* unit = nullptr;
  CHECK(mxhw_unit_create("adder", make_config("").get(), &unit, nullptr) == MXHW_INVALID_ARGUMENT);
  REQUIRE(mxhw_unit_create("scale-unpack", make_config("--scale-bits 4").get(), &unit, nullptr) == MXHW_OK);
  std::size_t port = 0;
  for (const auto& [name, value] :
       {std::pair("in_valid", 1U), std::pair("in_scale", 3U), std::pair("base", 120U)}) {
    CHECK(mxhw_unit_find_port(unit, name, &port, nullptr) == MXHW_OK);
    CHECK(mxhw_unit_set(unit, port, &value, nullptr) == MXHW_OK);
  }
  CHECK(mxhw_unit_tick(unit, nullptr) == MXHW_OK);

  std::uint32_t code = 0;
  mxhw_port description;
  CHECK(mxhw_unit_find_port(unit, "out_code", &port, nullptr) == MXHW_OK);
  CHECK(mxhw_unit_get(unit, port, &code, nullptr) == MXHW_OK);
  CHECK(code == 123);
  CHECK(mxhw_unit_port(unit, port, &description, nullptr) == MXHW_OK);
  CHECK(std::tuple(std::string(description.name), description.width, description.is_input) ==
        std::tuple("out_code", 8, 0));
  CHECK(mxhw_unit_set(unit, port, &code, nullptr) == MXHW_INVALID_ARGUMENT);
  CHECK(mxhw_unit_port(unit, mxhw_unit_port_count(unit), &description, nullptr) == MXHW_INVALID_ARGUMENT);
  mxhw_unit_destroy(unit);
}
