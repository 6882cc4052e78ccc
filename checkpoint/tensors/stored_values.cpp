#include "checkpoint/tensors/stored_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <mxhw/tensor.hpp>
#include <numeric>

#include "checkpoint/tensors/bit_string.hpp"
#include "checkpoint/tensors/block_storage.hpp"
#include "checkpoint/tensors/float_scales.hpp"
#include "checkpoint/tensors/input_file.hpp"

namespace mxhw::io {
namespace {

constexpr std::size_t values_per_step = std::size_t{1} << 14;

float from_bf16(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

// Written without branches, so that the loop over it becomes vector code.
float from_f16(std::uint16_t bits) {
  constexpr std::uint32_t rebias = (127 - 15) << 23;
  const std::int32_t magnitude = bits & 0x7fff;
  const std::uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 * rebias : rebias);
  const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  const std::uint32_t subnormal_mask = magnitude < 0x400 ? ~0U : 0U;
  return std::bit_cast<float>((bits & 0x8000U) << 16 | (subnormal & subnormal_mask) |
                              (normal & ~subnormal_mask));
}

template <typename Word>
void read_words(const Tensor& tensor, std::uint64_t first, std::size_t count, Word* words) {
  tensor.data.file->read(tensor.data.offset + first * sizeof(Word), words, count * sizeof(Word));
  if (!tensor.big_endian) return;
  auto* bytes = reinterpret_cast<char*>(words);
  for (std::size_t i = 0; i < count; ++i)
    std::reverse(bytes + i * sizeof(Word), bytes + (i + 1) * sizeof(Word));
}

// Calls convert(word, its index in the tensor) for each value.
template <typename Word, typename Convert>
void read_converted(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values,
                    Convert convert) {
  std::array<Word, values_per_step> words;
  for (std::size_t done = 0; done < count; done += words.size()) {
    const std::size_t size = std::min(words.size(), count - done);
    read_words(tensor, first + done, size, words.data());
    for (std::size_t i = 0; i < size; ++i) values[done + i] = convert(words[i], first + done + i);
  }
}

[[noreturn]] void fail_beyond_range(const Tensor& tensor, double value, std::uint64_t stored_index) {
  Shape index = strides_of(tensor);
  for (int axis = 0; axis < tensor.rank(); ++axis)
    index[axis] = stored_index / index[axis] % tensor.shape[axis];
  throw Error(fmt::format("{}: the value {} at {} is beyond the range of FP32; scale or clip the data",
                          place_of(tensor), value, shape_text(index)));
}

using ValueTable = std::array<float, 256>;

ValueTable table_of(const Format& format, bool has_negative_zero = true) {
  ValueTable table{};
  for (int code = 0; code < 1 << format.bits; ++code) table[code] = element_value(format, code);
  if (!has_negative_zero) table[0x80] = std::numeric_limits<float>::quiet_NaN();
  return table;
}

ValueTable powers_of_two() {
  ValueTable table{};
  for (int code = 0; code < e8m0_nan; ++code) table[code] = std::ldexp(1.0F, code - e8m0_bias);
  table[e8m0_nan] = std::numeric_limits<float>::quiet_NaN();
  return table;
}

void read_small_floats(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values) {
  static const std::map<std::string, ValueTable> tables{{"F4", table_of(mxfp4)},
                                                        {"F8_E4M3", table_of(mxfp8_e4m3)},
                                                        {"F8_E5M2", table_of(mxfp8_e5m2)},
                                                        {"F8_E4M3FNUZ", table_of({"", 8, 4, 3, 8}, false)},
                                                        {"F8_E5M2FNUZ", table_of({"", 8, 5, 2, 16}, false)},
                                                        {"F8_E8M0", powers_of_two()}};
  const ValueTable& table = tables.at(tensor.dtype);
  std::vector<std::uint8_t> codes;
  read_items(tensor.data, dtype_bits(tensor.dtype), first, count, codes);
  std::transform(codes.begin(), codes.end(), values, [&](std::uint8_t code) { return table[code]; });
}

void read_plain(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values) {
  if (tensor.dtype == "F32") return read_words(tensor, first, count, values);
  if (tensor.dtype == "BF16") {
    return read_converted<std::uint16_t>(tensor, first, count, values,
                                         [](auto bits, auto) { return from_bf16(bits); });
  }
  if (tensor.dtype == "F16") {
    return read_converted<std::uint16_t>(tensor, first, count, values,
                                         [](auto bits, auto) { return from_f16(bits); });
  }
  if (tensor.dtype != "F64") return read_small_floats(tensor, first, count, values);
  read_converted<double>(tensor, first, count, values, [&](double value, std::uint64_t index) {
    const auto rounded = static_cast<float>(value);
    if (std::isinf(rounded) && std::isfinite(value)) fail_beyond_range(tensor, value, index);
    return rounded;
  });
}

// Gives whole blocks, with their padding.
void decode_blocks(const Tensor& tensor, std::uint64_t first, std::size_t count, std::vector<float>& values) {
  const Encoding& encoding = *tensor.encoding;
  const Config& config = encoding.config;
  PackedBlocks blocks;
  read_packed_blocks(tensor, first, count, blocks);
  values.resize(count * config.block_size);
  const TensorView view{blocks.elements.data(), blocks.scales.data(), {1, values.size()}, encoding.base};
  // Under a global scale these are exact, and are rounded later.
  if (tensor.read_as == FloatType::fp32 || tensor.global_scale) return decode(config, view, values.data());
  std::vector<std::uint16_t> bf16(values.size());
  decode(config, view, bf16.data());
  std::transform(bf16.begin(), bf16.end(), values.begin(), from_bf16);
}

void read_encoded(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values) {
  const std::uint64_t block_size = tensor.encoding->config.block_size;
  const std::uint64_t row_length = tensor.shape.empty() ? 1 : tensor.shape[tensor.encoding->axis];
  const std::uint64_t padded_length = (row_length + block_size - 1) / block_size * block_size;
  const auto padded = [&](std::uint64_t index) {
    return index / row_length * padded_length + index % row_length;
  };

  const std::uint64_t end = first + count;
  std::vector<float> decoded;
  for (std::uint64_t index = first; index < end;) {
    const std::uint64_t first_block = padded(index) / block_size;
    const std::uint64_t blocks =
        std::min(padded(end - 1) / block_size + 1 - first_block, values_per_step / block_size);
    decode_blocks(tensor, first_block, blocks, decoded);
    const std::uint64_t start = first_block * block_size;
    while (index < end && padded(index) < start + decoded.size()) {
      const std::uint64_t at = padded(index) - start;
      const std::uint64_t size =
          std::min({end - index, row_length - index % row_length, decoded.size() - at});
      std::copy_n(decoded.data() + at, size, values + (index - first));
      index += size;
    }
  }
}

}  // namespace

Shape strides_of(const Tensor& tensor) {
  std::vector<int> fastest_first(tensor.rank());
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  if (!tensor.fortran_order) std::reverse(fastest_first.begin(), fastest_first.end());
  if (tensor.encoding) {
    std::stable_partition(fastest_first.begin(), fastest_first.end(),
                          [&](int axis) { return axis == tensor.encoding->axis; });
  }
  Shape strides(tensor.rank());
  std::uint64_t stride = 1;
  for (const int axis : fastest_first) {
    strides[axis] = stride;
    stride *= tensor.shape[axis];
  }
  return strides;
}

void read_stored(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values) {
  if (tensor.encoding) {
    read_encoded(tensor, first, count, values);
  } else {
    read_plain(tensor, first, count, values);
  }
  if (tensor.tile_scales || tensor.global_scale) apply_float_scales(tensor, first, count, values);
}

}  // namespace mxhw::io
