#include "model/reference/tensor.hpp"

#include <algorithm>
#include <array>

#include "model/reference/accumulator.hpp"
#include "model/reference/block.hpp"
#include "model/reference/scale.hpp"

namespace mxhw::detail::reference {
namespace {

template <typename T>
using Block = std::array<T, max_block_size>;

// Calls visit(block's index, its first value's index, how many values it has).
template <typename Visit>
void for_each_block(const Config& config, Shape shape, Visit visit) {
  const auto size = static_cast<std::size_t>(config.block_size);
  std::size_t index = 0;
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t col = 0; col < shape.cols; col += size) {
      visit(index++, row * shape.cols + col, std::min(size, shape.cols - col));
    }
  }
}

template <typename Visit>
void for_each_padded_block(const Config& config, const float* values, Shape shape, Visit visit) {
  Block<float> padded;
  for_each_block(config, shape, [&](std::size_t index, std::size_t first, std::size_t count) {
    std::fill_n(padded.begin(), config.block_size, 0.0F);
    std::memcpy(padded.data(), values + first, count * sizeof(float));
    visit(index, padded.data());
  });
}

BlockView read_block(const Config& config, const TensorView& tensor, std::size_t index,
                     Block<std::uint8_t>& codes) {
  unpack_elements(config, tensor.elements + index * block_bytes(config), codes.data());
  return {codes.data(), tensor.scales[index], tensor.base};
}

template <typename Value>
void decode_to(const Config& config, const TensorView& tensor, Value* values) {
  Block<std::uint8_t> codes;
  Block<Value> padded;
  const Number factor = tensor_factor(config, tensor.global_scale);
  for_each_block(config, tensor.shape, [&](std::size_t index, std::size_t first, std::size_t count) {
    decode_block(config, read_block(config, tensor, index, codes), factor, padded.data());
    std::memcpy(values + first, padded.data(), count * sizeof(Value));
  });
}

}  // namespace

Span scan(const Config& config, const float* values, Shape shape, BlockInfo* blocks) {
  Span span;
  for_each_padded_block(config, values, shape, [&](std::size_t index, const float* block) {
    const BlockInfo info = scan_block(config, block);
    span.add(info);
    if (blocks != nullptr) blocks[index] = info;
  });
  return span;
}

float finite_amax(const float* values, Shape shape) {
  std::uint32_t greatest = 0;
  for (std::size_t i = 0; i < shape.rows * shape.cols; ++i) {
    const std::uint32_t magnitude = bits_at(values + i) & fp32_magnitude_mask;
    greatest = std::max(greatest, magnitude <= fp32.largest_code() ? magnitude : 0);
  }
  float amax = 0;
  store_bits(greatest, &amax);
  return amax;
}

EncodeResult encode(const Config& config, const float* values, Shape shape, std::uint8_t* elements,
                    std::uint8_t* scales, std::optional<int> base, float global_scale) {
  EncodeResult result;
  result.global_scale = global_scale;
  const Number factor = tensor_factor(config, global_scale);
  if (config.is_narrow())
    result.base = base ? *base : reference::scan(config, values, shape, nullptr).base(config);
  Block<std::uint8_t> codes;
  for_each_padded_block(config, values, shape, [&](std::size_t index, const float* block) {
    const ScaleResult field = encode_block(config, block, codes.data(), result.base, factor);
    if (field.flags == flag_nan && config.is_narrow() && !config.scale_nan) throw NonFiniteBlock(index);
    if (field.flags == flag_clamped_up) ++result.clamped_up;
    if (field.flags == flag_clamped_down) ++result.clamped_down;
    scales[index] = field.scale;
    pack_elements(config, codes.data(), elements + index * block_bytes(config));
  });
  return result;
}

void decode(const Config& config, const TensorView& tensor, float* values) {
  decode_to(config, tensor, values);
}

void decode(const Config& config, const TensorView& tensor, std::uint16_t* bf16_bits) {
  decode_to(config, tensor, bf16_bits);
}

MacResult product_at(const Config& config, const Product& product, std::size_t index, Mac& mac) {
  const Config config_b = config.operand_b();
  const std::size_t blocks = blocks_per_row(config, product.a.shape.cols);
  const std::size_t first_a = index / product.b.shape.rows * blocks;
  const std::size_t first_b = index % product.b.shape.rows * blocks;
  Block<std::uint8_t> a;
  Block<std::uint8_t> b;
  for (std::size_t i = 0; i < blocks; ++i) {
    mac.add(read_block(config, product.a, first_a + i, a), read_block(config_b, product.b, first_b + i, b));
  }
  return times_global_scales(config, product, mac.finish());
}

void multiply(const Config& config, const Product& product) {
  Mac mac(config);
  for (std::size_t index = product.begin; index < product.end; ++index) {
    product.store(index, product_at(config, product, index, mac));
  }
}

MacResult times_global_scales(const Config& config, const Product& product, const MacResult& result) {
  const Number exact = multiply(tensor_factor(config, product.a.global_scale),
                                tensor_factor(config.operand_b(), product.b.global_scale));
  const std::uint32_t bits =
      pack_ieee(fp32, multiply(unpack(fp32, result.bits), unpack(fp32, pack_ieee(fp32, exact))));
  const int others = result.flags & ~(flag_nan | flag_positive_infinity | flag_negative_infinity);
  return with_own_nan(config, {bits, static_cast<std::uint8_t>(others | flag_of(unpack(fp32, bits)))});
}

}  // namespace mxhw::detail::reference
