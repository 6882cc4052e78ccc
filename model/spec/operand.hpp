// An operand and its scale, as a configuration implies them. Switch on ScaleKind with no default, so that the
// compiler points to every place that a new kind concerns.
#pragma once

#include <algorithm>
#include <mxhw/config.hpp>
#include <string>
#include <vector>

namespace mxhw::detail {

enum class ScaleKind {
  e8m0,      // OCP's byte
  narrow,    // a power of two, as a field over a base
  mantissa,  // an exponent field over a base, and a fraction
  floating,  // NVFP4's byte, E4M3 or unsigned E5M3, with a zero and subnormals, under one FP32 for the tensor
};

struct ScaleSpec {
  ScaleKind kind = ScaleKind::e8m0;
  int exponent_bits = 8;
  int mantissa_bits = 0;
  bool has_nan = true;

  // As stored, and on a port. E4M3 has a sign bit that nothing reads.
  int bits() const { return kind == ScaleKind::floating ? 8 : exponent_bits + mantissa_bits; }
  bool has_base() const { return kind == ScaleKind::narrow || kind == ScaleKind::mantissa; }
  bool is_power_of_two() const { return mantissa_bits == 0; }

  // How many values of the exponent field hold finite scales.
  int exponent_fields() const {
    return (1 << exponent_bits) - (has_nan && kind != ScaleKind::floating ? 1 : 0);
  }
  int greatest_base() const { return has_base() ? e8m0_nan - exponent_fields() : 0; }

  // What an encoder writes for NaN, where the scale has one, and for the greatest finite scale.
  int nan_field() const { return (1 << (exponent_bits + mantissa_bits)) - 1; }
  int greatest_field() const {
    return kind == ScaleKind::floating ? nan_field() - 1 : (exponent_fields() << mantissa_bits) - 1;
  }

  // The bits by which a product with the scale's significand widens a number.
  int significand_bits() const { return is_power_of_two() ? 0 : mantissa_bits + 1; }

  // A floating scale as an element's format, whose sign is never set. All ones is NaN, and none is infinite.
  Format as_format() const {
    return {"scale",       1 + exponent_bits + mantissa_bits, exponent_bits,
            mantissa_bits, (1 << (exponent_bits - 1)) - 1,    Specials::nan_only};
  }

  // Whether a tensor's g is chosen from its greatest magnitude. E5M3's range needs none, so its g is 1 unless
  // it is given.
  bool needs_global_scale() const { return kind == ScaleKind::floating && exponent_bits < 5; }

  // "E8M0", "E4M0", "E4M4", or NVFP4's "E4M3" and "E5M3".
  std::string name() const {
    return {'E', static_cast<char>('0' + exponent_bits), 'M', static_cast<char>('0' + mantissa_bits)};
  }
};

struct OperandSpec {
  Format format;  // the first, where there is a list
  int block_size = 0;
  ScaleSpec scale;
  ScaleAdapter adapter = ScaleAdapter::none;  // none unless it converts this operand's scale
  MoreFormats more_formats{};

  int format_count() const {
    return 1 + static_cast<int>(std::find(more_formats.begin(), more_formats.end(), nullptr) -
                                more_formats.begin());
  }
  // What a format port chooses: an index past the list is the last.
  const Format& format_at(int index) const {
    index = std::min(index, format_count() - 1);
    return index == 0 ? format : *more_formats[index - 1];
  }
  std::vector<Format> formats() const;
  // As the option spells them: "mxfp4+mxint8".
  std::string format_names() const;
  // Of an element on a port, which is the widest format's; and of the format port, or 0 if there is none.
  int element_bits() const;
  int format_port_bits() const;

  int scale_port_bits() const { return adapter == ScaleAdapter::narrow ? 8 : scale.bits(); }

  // Of storage, the tensor's base or g aside.
  double bits_per_value() const { return format.bits + static_cast<double>(scale.bits()) / block_size; }
};

inline ScaleSpec scale_of(const Config& config) {
  if (config.format.has_float_scale())
    return {ScaleKind::floating, config.format.scale_exponent_bits, 3, true};
  if (!config.is_narrow()) return {};
  return {config.scale_mantissa > 0 ? ScaleKind::mantissa : ScaleKind::narrow,
          config.scale_bits - config.scale_mantissa, config.scale_mantissa, config.scale_nan};
}

inline OperandSpec operand_a(const Config& config) {
  const ScaleSpec scale = scale_of(config);
  return {config.format, config.block_size, scale,
          scale.kind == ScaleKind::narrow ? config.scale_adapter : ScaleAdapter::none, config.more_formats};
}

inline OperandSpec operand_b(const Config& config) { return operand_a(config.operand_b()); }

// The configuration of the one pair of formats that these values of the format ports choose.
Config chosen_formats(const Config& config, int index_a, int index_b = 0);

// Whether a beat in that pair of formats carries two blocks for each operand.
bool carries_two_blocks(const Config& config, int index_a, int index_b);

// validate(), for code that computes in one pair of formats.
void validate_one_pair(const Config& config);

// The signed width of a block's sum times both scales' significands.
int term_bits(const Config& config);

}  // namespace mxhw::detail
