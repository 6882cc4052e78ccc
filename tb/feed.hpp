// A piece of a tensor, encoded, on its way to a unit's ports.
#pragma once

#include <mxhw/tensor.hpp>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/tensors/block_storage.hpp"
#include "checkpoint/tensors/stream.hpp"
#include "tb/pins.hpp"

namespace mxhw::tb {

// A tuned tensor's own bits, which no encoder would find again from its values.
struct StoredMatrix {
  Config config;
  io::PackedBlocks blocks;
};

// What a whole tensor has beside its blocks.
struct TensorScale {
  int base = 0;
  float global_scale = 1;
};

struct Matrix {
  std::vector<float> values;
  Shape shape;
  std::optional<TensorScale> scale = {};  // if a tuning has settled it
  std::optional<StoredMatrix> stored = {};
};

// Seeded values from N(0, 1).
Matrix gaussian_matrix(Shape shape, std::uint64_t seed);
Matrix read_matrix(const io::BlockedTensor& tensor, const io::Chunk& chunk);

// Makes them the inputs of a tuned layer's quantiser.
void adjust_for(const io::Tuning& tuning, Matrix& activations);

// For a quantiser in gates, which takes NVFP4's global scale as 1. Throws Error if a gain leaves its range.
std::vector<std::uint8_t> gains_over_global_scale(const io::Tuning& tuning, std::vector<std::uint8_t> gains);

// Throws Error if the tensor was tuned for other operands.
void check_tuned_for(const Config& config, const io::Tensor& tensor);

// Into `block_count` blocks. A scale that the matrix has already takes the place of `own`.
EncodeResult encode_matrix(const Config& operand, const Matrix& matrix, const TensorScale& own,
                           io::PackedBlocks& blocks);

// What a whole tensor's base or global scale depends on.
struct TensorRange {
  Span span;
  float amax = 0;

  void add(const Config& operand, const Matrix& piece);
  TensorScale scale(const Config& operand) const;
};

class Feed {
 public:
  // The ports' names start with `prefix`. Throws NonFiniteBlock.
  Feed(const Config& operand, const Matrix& matrix, const TensorRange& range, const Layout& layout,
       const std::string& prefix);

  std::size_t truncated() const { return encoded_.truncated(); }
  float global_scale() const { return encoded_.global_scale; }

  // A row past the last is all zero.
  void put(Word* beat, int slot, std::size_t row, std::size_t block_in_row) const;

 private:
  Config config_;
  std::size_t rows_, blocks_per_row_;
  io::PackedBlocks blocks_;
  Field elems_port_, scale_port_, base_port_;
  EncodeResult encoded_;
};

}  // namespace mxhw::tb
