// Shared scales: a block's E8M0 code, a tensor's span, and narrow fields over a base.
#pragma once

#include <cstdint>
#include <mxhw/config.hpp>

namespace mxhw {

/// What a block's scale depends on.
struct BlockInfo {
  std::uint32_t amax_bits = 0;  ///< The largest magnitude, as FP32 bits.
  std::uint8_t code = 0;        ///< The E8M0 code: 0 for a zero block, 255 with a NaN or an infinity.
  std::uint8_t fraction = 0;    ///< The `scale_mantissa` bits that go with the code.

  bool is_zero() const { return amax_bits == 0; }
  bool is_finite() const { return code != e8m0_nan; }
};

/// The E8M0 code of a block whose largest magnitude has these FP32 bits, by the format and the scale rule.
/// For a scale with a mantissa it is that scale's exponent + 127. NVFP4's scale depends on the whole tensor,
/// so its blocks have MXFP4's codes.
std::uint8_t scale_code(const Config& config, std::uint32_t amax_bits);

/// Looks at one block of `block_size` values, as `quant` does.
BlockInfo scan_block(const Config& config, const float* values);

/// The range of the codes of a tensor's finite, non-zero blocks: the model of `scale-span`.
class Span {
 public:
  /// Zero blocks and code 255 are ignored.
  void add(std::uint8_t code, bool is_zero = false) {
    if (is_zero || code == e8m0_nan) return;
    if (code < lo_) lo_ = code;
    if (code > hi_) hi_ = code;
  }
  void add(const BlockInfo& block) { add(block.code, block.is_zero()); }
  void add(const Span& other) {
    add(other.lo_, other.empty());
    add(other.hi_, other.empty());
  }

  bool empty() const { return lo_ > hi_; }
  int lo() const { return empty() ? 0 : lo_; }
  int hi() const { return hi_; }

  /// S, the number of codes from lo to hi; 1 if empty.
  int size() const { return hi() - lo() + 1; }

  /// The fewest scale bits that truncate no block. Only `scale_nan` and `scale_mantissa` are read.
  int b_min(const Config& config) const;

  /// The base for the scale's options and `anchor`; 0 where the scale has none.
  int base(const Config& config) const;

  /// The base for other data like this: any spare codes lie half below the span, and half above it.
  int calibrated_base(const Config& config) const;

 private:
  std::uint8_t lo_ = e8m0_nan;
  std::uint8_t hi_ = 0;
};

/// A stored field or an E8M0 code, with the flags that making it raised.
struct ScaleResult {
  std::uint8_t scale = 0;
  std::uint8_t flags = 0;
};

/// From an E8M0 code to a field: the model of `scale-pack`. Too great a base counts as the greatest. This and
/// unpack_scale throw Error for a scale with a mantissa, or NVFP4's.
ScaleResult pack_scale(const Config& config, std::uint8_t code, bool is_zero, int base);

/// From a field to an E8M0 code: the model of `scale-unpack`.
ScaleResult unpack_scale(const Config& config, std::uint8_t field, int base);

}  // namespace mxhw
