// A piece of a tensor, encoded, on its way to a unit's ports.
#pragma once

#include <mxhw/tensor.hpp>
#include <string>
#include <vector>

#include "checkpoint/tensors/stream.hpp"
#include "tb/pins.hpp"

namespace mxhw::tb {

struct Matrix {
  std::vector<float> values;
  Shape shape;
};

// Seeded values from N(0, 1).
Matrix gaussian_matrix(Shape shape, std::uint64_t seed);
Matrix read_matrix(const io::BlockedTensor& tensor, const io::Chunk& chunk);

// What a whole tensor's base or global scale depends on.
struct TensorRange {
  Span span;
  float amax = 0;

  void add(const Config& operand, const Matrix& piece);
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
  std::vector<std::uint8_t> elements_, scales_;
  Field elems_port_, scale_port_, base_port_;
  EncodeResult encoded_;
};

}  // namespace mxhw::tb
