#include "model/reference/rotation.hpp"

#include "model/reference/number.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::detail::reference {

std::array<float, max_block_size> rotated_block(const Config& config, const float* values, bool has_factor) {
  constexpr int least_normal = 1 - e8m0_bias;
  const int size = config.block_size;
  std::array<Number, max_block_size> numbers;
  int top = least_normal;
  bool is_finite = true;
  for (int i = 0; i < size; ++i) {
    Number& number = numbers[i] = unpack(fp32, bits_at(values + i));
    is_finite = is_finite && number.kind == Kind::finite;
    if (floor_log2(number) < least_normal) number.significand = 0;
    if (number.significand != 0) top = std::max(top, floor_log2(number));
  }

  int unit = top + 1 - rotation_bits;
  std::array<std::int32_t, max_block_size> fixed{};
  for (int i = 0; i < size; ++i) {
    const int shift = std::clamp(unit - numbers[i].exponent, 0, 63);
    const auto magnitude = static_cast<std::int32_t>(numbers[i].significand >> shift);
    fixed[i] = numbers[i].negative ? -magnitude : magnitude;
  }
  hadamard(fixed.data(), size);
  for (int left = size; has_factor && left > 1; left /= 2) --unit;

  std::array<float, max_block_size> rotated{};
  for (int i = 0; i < size; ++i) {
    const Number exact{Kind::finite, fixed[i] < 0, static_cast<std::uint64_t>(std::abs(fixed[i])), unit};
    const bool is_zero = exact.is_zero() || floor_log2(exact) < least_normal;
    store_bits(!is_finite ? pack_ieee(fp32, not_a_number)
               : is_zero  ? 0
                          : pack_ieee(fp32, exact),
               &rotated[i]);
  }
  return rotated;
}

}  // namespace mxhw::detail::reference
