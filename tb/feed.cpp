#include "tb/feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mxhw/tuning.hpp>
#include <numbers>

#include "checkpoint/formats/tuned_folder.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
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
  if (!tensor.tuning || !tensor.encoding) return matrix;
  const Config& config = tensor.encoding->config;
  matrix.scale = {tensor.encoding->base, static_cast<float>(io::global_scale_at(tensor, 0))};
  io::read_packed_blocks(tensor, chunk.first_block(tensor, config.block_size),
                         chunk.blocks(config.block_size),
                         matrix.stored.emplace(StoredMatrix{config, {}}).blocks);
  return matrix;
}

void adjust_for(const io::Tuning& tuning, Matrix& activations) {
  const io::TunedVectors vectors(tuning);
  float* values = activations.values.data();
  adjust(tuning.config, values, activations.shape, vectors.offsets.data(), vectors.gains.data(), values);
  activations.scale = {tuning.base, tuning.global_scale};
}

std::vector<std::uint8_t> gains_over_global_scale(const io::Tuning& tuning, std::vector<std::uint8_t> gains) {
  for (std::uint8_t& gain : gains) {
    const float wanted = gain_value(gain) / tuning.global_scale;
    gain = nearest_gain(wanted);
    if (gain_value(gain) != wanted)
      throw Error(fmt::format(
          "the gain {:g}, which includes the global scale, does not fit a byte; use --load mx", wanted));
  }
  return gains;
}

void check_tuned_for(const Config& config, const io::Tensor& tensor) {
  if (!tensor.tuning) return;
  for (const std::string_view option :
       detail::options_with({detail::Role::storage, detail::Role::storage_b})) {
    const std::string tuned = get_option(tensor.tuning->config, option);
    if (get_option(config, option) == tuned) continue;
    throw Error(
        fmt::format("{0}: was tuned for --{1} {2}, not {3}; leave --{1} out, or choose layers of one "
                    "arithmetic with --include",
                    io::place_of(tensor), option, tuned, get_option(config, option)));
  }
}

EncodeResult encode_matrix(const Config& operand, const Matrix& matrix, const TensorScale& own,
                           io::PackedBlocks& blocks) {
  const auto [base, global_scale] = matrix.scale.value_or(own);
  const bool has_base = detail::scale_of(operand).has_base();
  if (matrix.stored) {
    blocks = matrix.stored->blocks;
    for (std::size_t i = 0; !has_base && matrix.stored->config.is_narrow() && i < blocks.scales.size(); ++i)
      blocks.scales[i] = unpack_scale(matrix.stored->config, blocks.scales[i], base).scale;
    return {has_base ? base : 0, 0, 0, global_scale};
  }
  blocks.scales.resize(block_count(operand, matrix.shape));
  blocks.elements.resize(blocks.scales.size() * block_bytes(operand));
  return encode(operand, matrix.values.data(), matrix.shape, blocks.elements.data(), blocks.scales.data(),
                base, global_scale);
}

void TensorRange::add(const Config& operand, const Matrix& piece) {
  span.add(scan(operand, piece.values.data(), piece.shape));
  amax = std::max(amax, finite_amax(operand, piece.values.data(), piece.shape));
}

TensorScale TensorRange::scale(const Config& operand) const {
  return {span.base(operand), detail::scale_of(operand).needs_global_scale() ? global_scale_for(amax) : 1};
}

Feed::Feed(const Config& operand, const Matrix& matrix, const TensorRange& range, const Layout& layout,
           const std::string& prefix)
    : config_(operand),
      rows_(matrix.shape.rows),
      blocks_per_row_(blocks_per_row(operand, matrix.shape.cols)),
      elems_port_(layout.field(prefix + "_elems")),
      scale_port_(layout.field(prefix + "_scale")),
      base_port_(layout.field(prefix == "in" ? "base" : prefix + "_base")) {
  config_.scale_adapter = ScaleAdapter::none;
  encoded_ = encode_matrix(config_, matrix, range.scale(config_), blocks_);
  if (detail::operand_a(operand).adapter != ScaleAdapter::narrow) return;
  Config on_ports = config_;
  on_ports.scale_bits = 8;
  encode_matrix(on_ports, matrix, {}, blocks_);
}

void Feed::put(Word* beat, int slot, std::size_t row, std::size_t block_in_row) const {
  base_port_.set(beat, encoded_.base);
  if (row >= rows_) return;
  const std::size_t block = row * blocks_per_row_ + block_in_row;
  std::array<std::uint8_t, max_block_size> codes;
  unpack_elements(config_, &blocks_.elements[block * block_bytes(config_)], codes.data());
  if (elems_port_.exists())
    elems_port_.set_items(beat, slot * config_.block_size, config_.block_size, codes.data());
  scale_port_.set(beat, blocks_.scales[block], slot);
}

}  // namespace mxhw::tb
