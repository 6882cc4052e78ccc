// How floats become blocks, as a configuration implies it.
#pragma once

#include <mxhw/config.hpp>

namespace mxhw::detail {

// The rotation of activations is in fixed point. Each value keeps this many bits, from the block's top down.
inline constexpr int rotation_bits = 12;

// A channel's gain is an unsigned float in a byte, with no zero, subnormal or NaN.
inline constexpr int gain_fraction_bits = 3;
inline constexpr int gain_bias = 15;

struct EncoderSpec {
  ScaleRule rule = ScaleRule::floor;
  Rounding rounding = Rounding::ties_even;
  Overflow overflow = Overflow::saturate;
  Anchor anchor = Anchor::top;
  FloatType in_type = FloatType::bf16;
  bool rotates = false;

  // A scale with a mantissa is rounded either upward or to nearest.
  bool rounds_scale_up() const {
    switch (rule) {
      case ScaleRule::ceil:
      case ScaleRule::rceil:
        return true;
      case ScaleRule::floor:
      case ScaleRule::even:
        break;
    }
    return false;
  }

  // Otherwise a value past the largest becomes the format's infinity or NaN.
  bool saturates(const Format& format) const {
    return overflow == Overflow::saturate || format.specials == Specials::none;
  }

  int input_fraction_bits() const { return in_type == FloatType::fp32 ? 23 : 7; }
};

inline EncoderSpec encoder_of(const Config& config) {
  return {config.scale_rule, config.rounding, config.overflow, config.anchor, config.in_type, config.rotate};
}

// For values that have been rotated already.
inline Config without_rotation(Config config) {
  config.rotate = false;
  return config;
}

}  // namespace mxhw::detail
