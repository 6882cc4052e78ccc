// The tensor functions as plain loops over the block functions. The arguments have been checked.
#pragma once

#include <mxhw/mac.hpp>
#include <mxhw/tensor.hpp>

namespace mxhw::detail {

// A stretch of a matrix product's results, by their row-major indices.
struct Product {
  TensorView a;
  TensorView b;
  float* out = nullptr;
  std::uint8_t* flags = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;

  void store(std::size_t index, const MacResult& result) const {
    std::memcpy(out + index, &result.bits, sizeof(float));
    if (flags != nullptr) flags[index] = result.flags;
  }
};

namespace reference {

Span scan(const Config& config, const float* values, Shape shape, BlockInfo* blocks);
EncodeResult encode(const Config& config, const float* values, Shape shape, std::uint8_t* elements,
                    std::uint8_t* scales, std::optional<int> base, float global_scale = 1);
float finite_amax(const float* values, Shape shape);
void decode(const Config& config, const TensorView& tensor, float* values);
void decode(const Config& config, const TensorView& tensor, std::uint16_t* bf16_bits);

// A MAC's result, as the tensors' product has it: times NVFP4's global scales, if any.
MacResult times_global_scales(const Config& config, const Product& product, const MacResult& result);

// One result of the product, on a MAC that is between runs.
MacResult product_at(const Config& config, const Product& product, std::size_t index, Mac& mac);
void multiply(const Config& config, const Product& product);

}  // namespace reference
}  // namespace mxhw::detail
