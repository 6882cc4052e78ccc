// One configuration drives the model and the generator. Its fields are the command line's options.
#pragma once

#include <array>
#include <cstdint>
#include <mxhw/format.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace mxhw {

enum class ScaleRule { floor, ceil, even, rceil };
enum class Rounding { ties_even, ties_away, ties_zero };
enum class Overflow { saturate, special };
enum class Anchor { top, bottom };
enum class Accumulator { fp32, exact, truncate, blackwell };
enum class FloatType { fp32, bf16 };

/// What stands between a unit's scale ports and its arithmetic, for each operand of fewer than 8 scale bits.
enum class ScaleAdapter {
  none,
  widen,   ///< The ports carry narrow fields, which scale-unpack widens for an E8M0 unit.
  narrow,  ///< The ports carry E8M0 codes, which scale-pack narrows for a narrow unit.
};

enum class HandshakeStyle {
  lockstep,    ///< The whole pipeline holds while a result waits, so `in_ready` follows `out_ready`.
  registered,  ///< No input reaches an output through logic alone.
};

/// The port is `rst_n` where it is active low, and otherwise `rst`.
enum class ResetStyle { async_low, async_high, sync_low, sync_high };

/// What synthesis will seek. It decides the adders' forms and where the registers fall, and no result or
/// port.
enum class Mapping { area, timing };

/// The formats that follow the first, in a unit that chooses at run time: `{&mxfp6_e2m3, &mxfp8_e4m3}`.
using MoreFormats = std::array<const Format*, 7>;

/// The bits of `out_flags`.
inline constexpr std::uint8_t flag_nan = 1;
inline constexpr std::uint8_t flag_positive_infinity = 2;
inline constexpr std::uint8_t flag_negative_infinity = 4;
inline constexpr std::uint8_t flag_too_long = 8;
inline constexpr std::uint8_t flag_clamped_up = 16;    ///< A code below the base was raised to it.
inline constexpr std::uint8_t flag_clamped_down = 32;  ///< A code above the fields' range was lowered.

inline constexpr int max_block_size = 256;
inline constexpr int e8m0_bias = 127;
inline constexpr int e8m0_nan = 255;

/// Set fields by name: later releases add more at the end.
struct Config {
  Format format = mxfp4;           ///< Operand A, the weights.
  std::optional<Format> format_b;  ///< Operand B, the activations; A's if empty.
  int block_size = 32;             ///< NVFP4's usual size is 16, which only parse_config takes by default.
  int scale_bits = 8;
  std::optional<int> scale_bits_b;
  bool scale_nan = false;

  ScaleRule scale_rule = ScaleRule::floor;
  Rounding rounding = Rounding::ties_even;
  Overflow overflow = Overflow::saturate;
  Anchor anchor = Anchor::top;
  FloatType in_type = FloatType::bf16;
  FloatType out_type = FloatType::fp32;

  Accumulator acc = Accumulator::fp32;
  int max_blocks = 1024;
  ScaleAdapter scale_adapter = ScaleAdapter::none;

  int stages = 1;
  int rows = 2;
  int cols = 2;
  int ports = 1;
  int interleave = 1;

  int scale_mantissa = 0;  ///< How many of the scale bits are a fraction.
  std::optional<int> scale_mantissa_b;

  MoreFormats more_formats{};    ///< For units alone: Mac and the tensor functions refuse a list.
  MoreFormats more_formats_b{};  ///< Those after `format_b`, if that is set.
  HandshakeStyle handshake = HandshakeStyle::lockstep;
  ResetStyle reset = ResetStyle::async_low;
  bool double_buffer = false;
  bool double_rate = false;
  bool clock_gating = false;
  bool idle_gating = false;
  bool zero_gating = false;
  Mapping mapping = Mapping::area;
  int bus_bits = 128;        ///< Of an engine's AXI4 data.
  int buffer_bytes = 65536;  ///< Of all an engine's memories together, at most.

  bool rotate = false;  ///< Each block is multiplied by a Hadamard matrix before it is quantised.
  /// No option: operand_b() sets it. The tensor functions rotate activations as `quant` does, and weights
  /// with the factor 1 / K.
  bool is_activations = false;

  /// This configuration with B's format and scale width in the place of A's, as needed to encode B.
  Config operand_b() const {
    Config b = *this;
    b.is_activations = true;
    b.format = format_b.value_or(format);
    if (format_b) b.more_formats = more_formats_b;
    b.scale_bits = scale_bits_b.value_or(b.format.has_float_scale() ? 8 : scale_bits);
    b.scale_mantissa = scale_mantissa_b.value_or(b.format.has_float_scale() ? 0 : scale_mantissa);
    return b;
  }

  /// Whether scales are fields over a base, rather than plain E8M0 or NVFP4's bytes.
  bool is_narrow() const { return scale_bits < 8 || scale_mantissa > 0; }

  /// How many values of the exponent field mean a finite scale. The greatest base is 255 less this.
  int scale_codes() const {
    return (1 << (scale_bits - scale_mantissa)) - (scale_nan || !is_narrow() ? 1 : 0);
  }
};

/// Throws Error, naming the option, if a field is out of range.
void validate(const Config& config);

/// Sets or reads a field by its option's name and text, such as "scale-bits" and "4". Switches are "true" or
/// "false", in any case. Both throw Error for an unknown name, and set_option for a bad value.
void set_option(Config& config, std::string_view name, std::string_view value);
std::string get_option(const Config& config, std::string_view name);

/// Reads options as the command line spells them: "--format mxfp8 --scale-bits 4 --scale-nan". The others
/// override those of a "--preset NAME".
Config parse_config(std::string_view options);

}  // namespace mxhw
