// A tuned layer's offset and gain, on one value.
#pragma once

#include "model/reference/number.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::detail::reference {

constexpr Number gain_of(std::uint8_t code) {
  constexpr unsigned one = 1U << gain_fraction_bits;
  return {Kind::finite, false, one + code % one,
          (code >> gain_fraction_bits) - gain_bias - gain_fraction_bits};
}

// These take and give FP32 bits.
std::uint32_t rounded_to(FloatType type, std::uint32_t value);
std::uint32_t adjusted(FloatType type, std::uint32_t value, std::uint32_t offset, std::uint8_t gain);

}  // namespace mxhw::detail::reference
