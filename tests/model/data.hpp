// Seeded inputs, and buffers that own what the library's views point to.
#pragma once

#include <bit>
#include <cstdint>
#include <mxhw/mxhw.hpp>
#include <random>
#include <string>
#include <vector>

namespace mxhw::test {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint32_t>;
using Floats = std::vector<float>;

inline constexpr std::uint32_t nan_bits = 0x7FC00000;

inline std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
inline float from_bits(std::uint32_t bits) { return std::bit_cast<float>(bits); }
Words bits_of(const Floats& values);

// Every option that the model reads, for a failure's message.
std::string describe(const Config& config);

struct Encoded {
  Encoded(const Config& config, Shape tensor_shape)
      : elements(block_count(config, tensor_shape) * block_bytes(config)),
        scales(block_count(config, tensor_shape)),
        shape(tensor_shape) {}

  TensorView view() const {
    return {elements.data(), scales.data(), shape, result.base, result.global_scale};
  }

  Bytes elements;
  Bytes scales;
  Shape shape;
  EncodeResult result;
};

Encoded encoded(const Config& config, const Floats& values, Shape shape, std::optional<int> base = {},
                std::optional<float> global_scale = {});
Floats decoded(const Config& config, const Encoded& tensor);

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int between(int least, int greatest) {
    return least + static_cast<int>(engine_() % (greatest - least + 1));
  }
  bool one_in(int odds) { return between(1, odds) == 1; }

  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[between(0, static_cast<int>(choices.size()) - 1)];
  }

  // Any formats, block size, scale widths and encoding options.
  Config config();

  // The same, but either operand may have a scale with a mantissa, or be NVFP4.
  Config config_with_any_scales();

  // Any positive FP32 number, and often one of few bits or at an end of the range.
  float global_scale();

  Floats gaussian(std::size_t count);

  // Mostly BF16 values, so full of ties, with zeros, near-ties and subnormals. The blocks' exponent fields
  // lie within `spread` of a centre that is often at an end of FP32's range.
  Floats hard_values(const Config& config, Shape shape, int spread, bool with_specials);

  // Blocks whose values lie at, or a last bit from, the ties between codes under the block's own scale.
  Floats near_ties(const Config& config, std::size_t blocks, float global_scale);

  // Any codes and fields, the fields' exponents within `spread` of each other.
  Encoded codes(const Config& config, Shape shape, int spread, bool with_specials);

  std::mt19937& engine() { return engine_; }

 private:
  std::uint32_t hard_value(int block_exponent);

  std::mt19937 engine_;
};

// Everything that encoding, decoding and multiplying some random tensors gives. The inputs are made without
// floating-point arithmetic, so they are the same on any host.
Words seeded_results(unsigned seed, int trials);

}  // namespace mxhw::test
