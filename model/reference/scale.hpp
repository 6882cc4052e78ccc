// Choosing a block's scale, and reading one.
#pragma once

#include <mxhw/block.hpp>

#include "model/reference/number.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::detail::reference {

inline int greatest_base(const Config& config) { return scale_of(config).greatest_base(); }

// The base as scale-pack and quant take it.
inline int limited_base(const Config& config, int base) { return std::clamp(base, 0, greatest_base(config)); }

inline std::uint8_t all_ones_field(const Config& config) {
  return static_cast<std::uint8_t>(scale_of(config).nan_field());
}

// The code and fraction of a block whose largest magnitude has these FP32 bits.
BlockInfo block_info(const Config& config, std::uint32_t amax_bits);

// The field that an encoder stores for the block, under the tensor's base or global scale.
ScaleResult choose_field(const Config& config, const BlockInfo& block, int base, const Number& global_scale);

// What a field means, with no adapter and no global scale. The significand is the stored one, not normalised.
Number field_value(const ScaleSpec& scale, std::uint8_t field, int base);

struct BlockScale {
  Number value;
  std::uint8_t flags = 0;  // raised by the scale adapter
};

// The scale that dequant and mac apply to a block.
BlockScale block_scale(const OperandSpec& operand, const BlockView& block);

// The g of a tensor that is given none, from its greatest finite magnitude.
float own_global_scale(const Config& config, float amax);

// The factor common to a whole tensor: NVFP4's g, and 1 for every other format.
inline Number tensor_factor(const Config& config, float global_scale) {
  return config.format.has_float_scale() ? unpack(fp32, bits_at(&global_scale)) : unity;
}

}  // namespace mxhw::detail::reference
