// Whole tensors in the caller's buffers, on vector code. Every function throws Error for a bad argument.
//
// Values are row-major. Blocks run along the rows, and a row's last block is padded with zeros. An encoded
// tensor is two buffers, in the order of the blocks: `block_bytes` of packed elements a block (see
// pack_elements), and one byte a block for the scale field.
//
// Under `rotate`, each padded block is rotated before it is scanned or encoded, and decode undoes that.
// Encode activations with config.operand_b(), since weights take a factor that they do not.
//
// To stream a tensor, pass it in pieces of whole rows (or of whole blocks of one row), with one base, or
// one global scale, for all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mxhw/block.hpp>
#include <mxhw/config.hpp>
#include <mxhw/error.hpp>
#include <mxhw/scale.hpp>
#include <optional>

namespace mxhw {

struct Shape {
  std::size_t rows = 0;
  std::size_t cols = 0;
};

inline std::size_t blocks_per_row(const Config& config, std::size_t cols) {
  const auto size = static_cast<std::size_t>(config.block_size);
  return (cols + size - 1) / size;
}

inline std::size_t block_count(const Config& config, Shape shape) {
  return shape.rows * blocks_per_row(config, shape.cols);
}

/// An encoded tensor.
struct TensorView {
  const std::uint8_t* elements = nullptr;
  const std::uint8_t* scales = nullptr;
  Shape shape;
  int base = 0;
  float global_scale = 1;  ///< NVFP4's g. Other formats ignore it.
};

struct EncodeResult {
  int base = 0;
  std::size_t clamped_up = 0;    ///< Blocks below the fields' range, which lost precision.
  std::size_t clamped_down = 0;  ///< Blocks above it, which were clipped.
  float global_scale = 1;        ///< NVFP4's g, and 1 for other formats.

  std::size_t truncated() const { return clamped_up + clamped_down; }
};

/// A block with a NaN or an infinity, under a narrow scale that has no NaN.
class NonFiniteBlock : public Error {
 public:
  explicit NonFiniteBlock(std::size_t block);

  /// The first such block, counted from the start of the values passed.
  std::size_t block() const { return block_; }

 private:
  std::size_t block_;
};

/// Finds the span without encoding. `blocks`, unless null, receives `block_count` entries.
Span scan(const Config& config, const float* values, Shape shape, BlockInfo* blocks = nullptr);

/// Fills `elements` and `scales`. Without a base it takes the one that the values' span gives. A base is
/// ignored where the scale has none, and otherwise refused above 255 - scale_codes(). May throw
/// NonFiniteBlock.
EncodeResult encode(const Config& config, const float* values, Shape shape, std::uint8_t* elements,
                    std::uint8_t* scales, std::optional<int> base = std::nullopt);

/// The same with NVFP4's g as given, which must be positive and finite. Without one it takes
/// global_scale_for(finite_amax(config, values, shape)). Other formats ignore it.
EncodeResult encode(const Config& config, const float* values, Shape shape, std::uint8_t* elements,
                    std::uint8_t* scales, std::optional<int> base, std::optional<float> global_scale);

/// The greatest finite magnitude among the values, or 0.
float finite_amax(const float* values, Shape shape);
/// The same after any rotation.
float finite_amax(const Config& config, const float* values, Shape shape);

/// NVFP4's g for a tensor whose greatest finite magnitude is `amax`.
float global_scale_for(float amax);

/// Gives rows * cols values, without the padding, as FP32 or as BF16 bit patterns.
void decode(const Config& config, const TensorView& tensor, float* values);
void decode(const Config& config, const TensorView& tensor, std::uint16_t* bf16_bits);

/// A times the transpose of B: out[i * b.shape.rows + j] is the MAC of A's row i and B's row j, bit for bit.
/// B is encoded with config.operand_b(). `flags`, unless null, receives each result's flags. The results do
/// not depend on the number of threads. With an NVFP4 operand each is then multiplied, in FP32, by the FP32
/// product of the global scales.
void matmul(const Config& config, const TensorView& a, const TensorView& b, float* out,
            std::uint8_t* flags = nullptr, int threads = 1);

}  // namespace mxhw
