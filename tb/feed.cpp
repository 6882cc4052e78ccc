#include "tb/feed.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "model/spec/operand.hpp"
#include "tb/random.hpp"

namespace mxhw::tb {

Matrix gaussian_matrix(Shape shape, std::uint64_t seed) {
  Random random(seed);
  const auto uniform = [&random] { return std::ldexp(static_cast<double>((random.next() >> 11) + 1), -53); };
  Matrix matrix{std::vector<float>(shape.rows * shape.cols), shape};
  for (float& value : matrix.values) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    value = static_cast<float>(radius * std::cos(2 * std::numbers::pi * uniform()));
  }
  return matrix;
}

Matrix read_matrix(const io::BlockedTensor& tensor, const io::Chunk& chunk) {
  Matrix matrix{{}, {chunk.rows, chunk.columns}};
  io::read_values(tensor, chunk, matrix.values);
  return matrix;
}

void TensorRange::add(const Config& operand, const Matrix& piece) {
  span.add(scan(operand, piece.values.data(), piece.shape));
  amax = std::max(amax, finite_amax(piece.values.data(), piece.shape));
}

Feed::Feed(const Config& operand, const Matrix& matrix, const TensorRange& range, const Layout& layout,
           const std::string& prefix)
    : config_(operand),
      rows_(matrix.shape.rows),
      blocks_per_row_(blocks_per_row(operand, matrix.shape.cols)),
      elements_(rows_ * blocks_per_row_ * block_bytes(operand)),
      scales_(rows_ * blocks_per_row_),
      elems_port_(layout.field(prefix + "_elems")),
      scale_port_(layout.field(prefix + "_scale")),
      base_port_(layout.field(prefix == "in" ? "base" : prefix + "_base")) {
  config_.scale_adapter = ScaleAdapter::none;
  const auto encode_as = [&](const Config& config) {
    return encode(config, matrix.values.data(), matrix.shape, elements_.data(), scales_.data(),
                  range.span.base(config),
                  detail::scale_of(config).needs_global_scale() ? global_scale_for(range.amax) : 1);
  };
  encoded_ = encode_as(config_);
  if (detail::operand_a(operand).adapter != ScaleAdapter::narrow) return;
  Config on_ports = config_;
  on_ports.scale_bits = 8;
  encode_as(on_ports);
}

void Feed::put(Word* beat, int slot, std::size_t row, std::size_t block_in_row) const {
  base_port_.set(beat, encoded_.base);
  if (row >= rows_) return;
  const std::size_t block = row * blocks_per_row_ + block_in_row;
  std::array<std::uint8_t, max_block_size> codes;
  unpack_elements(config_, &elements_[block * block_bytes(config_)], codes.data());
  if (elems_port_.exists())
    elems_port_.set_items(beat, slot * config_.block_size, config_.block_size, codes.data());
  scale_port_.set(beat, scales_[block], slot);
}

}  // namespace mxhw::tb
