// The tensor functions on the vector kernels, with the reference's results. The arguments have been checked.
#pragma once

#include "model/fast/kernels.hpp"
#include "model/reference/tensor.hpp"

namespace mxhw::detail::fast {

Span scan(const Kernels& kernels, const Config& config, const float* values, Shape shape, BlockInfo* blocks);
EncodeResult encode(const Kernels& kernels, const Config& config, const float* values, Shape shape,
                    std::uint8_t* elements, std::uint8_t* scales, std::optional<int> base,
                    float global_scale);
float finite_amax(const Kernels& kernels, const float* values, Shape shape);

// These know nothing of scale adapters.
void decode(const Kernels& kernels, const Config& config, const TensorView& tensor, float* values);
void decode(const Kernels& kernels, const Config& config, const TensorView& tensor, std::uint16_t* bf16_bits);

}  // namespace mxhw::detail::fast
