#include "checkpoint/tensors/float_scales.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "checkpoint/tensors/stored_values.hpp"

namespace mxhw::io {
namespace {

// Rounding to FP32 with a sticky last bit makes the second rounding as good as the only one.
float rounded_to_bf16(double value) {
  if (std::isnan(value)) return std::numeric_limits<float>::quiet_NaN();
  const auto nearest = static_cast<float>(value);
  auto bits = std::bit_cast<std::uint32_t>(nearest);
  if (std::abs(nearest) > std::abs(value)) --bits;
  if (nearest != value) bits |= 1U;
  return std::bit_cast<float>((bits + 0x7fffU + (bits >> 16U & 1U)) & 0xffff0000U);
}

// The products are exact in FP64, and a quotient is too far from a tie for its rounding there to matter.
void scale_run(float* values, std::size_t count, double factor, double divisor, FloatType type) {
  const auto apply = [&](auto scaled) { std::transform(values, values + count, values, scaled); };
  if (type == FloatType::bf16) return apply([=](float x) { return rounded_to_bf16(x * factor / divisor); });
  if (divisor == 1) return apply([=](float x) { return static_cast<float>(x * factor); });
  apply([=](float x) { return static_cast<float>(x * factor / divisor); });
}

// The index of the first scale of the tiles that this row of elements lies in.
std::uint64_t first_scale_of(const Tensor& tensor, std::uint64_t row) {
  const TileScales& scales = *tensor.tile_scales;
  std::uint64_t index = 0;
  std::uint64_t stride = scales.values.shape.back();
  for (int axis = tensor.rank() - 2; axis >= 0; --axis) {
    index += row % tensor.shape[axis] / scales.tile[axis] * stride;
    row /= tensor.shape[axis];
    stride *= scales.values.shape[axis];
  }
  return index;
}

void scale_tiles(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values, double factor,
                 double divisor) {
  const std::uint64_t length = tensor.shape.back();
  const std::uint64_t width = tensor.tile_scales->tile.back();
  std::vector<float> scales;
  std::uint64_t loaded = 0;
  for (std::size_t done = 0; done < count;) {
    std::uint64_t column = (first + done) % length;
    const std::uint64_t end = std::min(length, column + count - done);
    const std::uint64_t index = first_scale_of(tensor, (first + done) / length) + column / width;
    const std::size_t tiles = (end - 1) / width - column / width + 1;
    if (index != loaded || tiles != scales.size()) {
      scales.resize(tiles);
      read_stored(tensor.tile_scales->values, index, tiles, scales.data());
      loaded = index;
    }
    for (const float scale : scales) {
      const std::size_t size = std::min(end - column, width - column % width);
      scale_run(values + done, size, scale * factor, divisor, tensor.read_as);
      column += size;
      done += size;
    }
  }
}

}  // namespace

void apply_float_scales(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values) {
  const GlobalScale* global = tensor.global_scale.get();
  if (global == nullptr) return scale_tiles(tensor, first, count, values, 1, 1);

  const std::uint64_t share = tensor.size() / global->values.size();
  for (std::size_t done = 0; done < count;) {
    const std::size_t size = std::min<std::uint64_t>(count - done, share - (first + done) % share);
    float stored = 0;
    read_stored(global->values, (first + done) / share, 1, &stored);
    const double factor = global->divides ? 1 : stored;
    const double divisor = global->divides ? stored : 1;
    if (tensor.tile_scales) {
      scale_tiles(tensor, first + done, size, values + done, factor, divisor);
    } else {
      scale_run(values + done, size, factor, divisor, tensor.read_as);
    }
    done += size;
  }
}

}  // namespace mxhw::io
