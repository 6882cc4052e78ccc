#include "checkpoint/formats/quantised_weight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/tensors/block_storage.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"
#include "checkpoint/tensors/names.hpp"

namespace mxhw::io {
namespace {

constexpr std::uint64_t mx_block_size = 32;
constexpr std::uint64_t nvfp4_block_size = 16;

// What the configuration or torchao's metadata declares of one weight.
struct Declared {
  std::string element_type;
  std::uint64_t block_size = 0;
  Shape tile;
  std::optional<bool> is_swizzled;
};

Json torchao_entry(const Input& input, const std::string& name) {
  const auto found = input.metadata.find(name);
  if (found == input.metadata.end() || !found->second.starts_with('{')) return Json::object();
  return parse_object(found->second, fmt::format("{}: the metadata of {}", input.path, quote(name)));
}

Declared declared_for(const WeightParts& parts, const Input& input) {
  if (parts.writer != Writer::torchao)
    return {input.model.element_type_of(parts.name), 0, input.model.tile, false};
  Declared declared;
  const Json entry = torchao_entry(input, parts.name);
  if (!entry.contains("_data")) return declared;
  const Json& data = object_at(entry, "_data", place_of(parts.elements));
  if (data.contains("elem_dtype")) declared.element_type = json_text(data.at("elem_dtype"));
  if (data.contains("is_swizzled_scales")) declared.is_swizzled = data.at("is_swizzled_scales") == true;
  if (data.contains("block_size") && data.at("block_size").is_array()) {
    declared.tile = numbers_at(data, "block_size", place_of(parts.elements));
  } else if (data.contains("block_size")) {
    declared.block_size = number_at(data, "block_size", max_tensor_size, place_of(parts.elements));
  }
  return declared;
}

// Safetensors' types and the writers' own all spell out the fields' widths.
std::optional<Format> format_named(const std::string& type) {
  if (contains_any(type, {"FNUZ", "fnuz"})) return std::nullopt;
  if (type == "F4" || contains_any(type, {"fp4", "e2m1"})) return mxfp4;
  if (contains_any(type, {"E2M3", "e2m3"})) return mxfp6_e2m3;
  if (contains_any(type, {"E3M2", "e3m2"})) return mxfp6_e3m2;
  if (contains_any(type, {"E4M3", "e4m3"})) return mxfp8_e4m3;
  if (contains_any(type, {"E5M2", "e5m2"})) return mxfp8_e5m2;
  return std::nullopt;
}

// Whether the type only carries bits, whose meaning must come from elsewhere.
bool is_container(const Tensor& elements) {
  return elements.dtype == "U8" || elements.dtype == "I8" || elements.dtype == "U32";
}

std::uint64_t row_bits(const Tensor& elements) { return elements.shape.back() * dtype_bits(elements.dtype); }

bool is_block_size(std::uint64_t size) { return std::has_single_bit(size) && size <= max_block_size; }

Shape with_length(Shape shape, std::size_t axis, std::uint64_t length) {
  shape[axis] = length;
  return shape;
}

class BlockLayout {
 public:
  BlockLayout(const WeightParts& parts, const Declared& declared, const ModelConfig& model)
      : parts_(parts), elements_(parts.elements), scales_(parts.scales), declared_(declared) {
    const bool has_bytes = scales_.dtype == "U8";
    // MLX's scale is a plain byte, so only the ratio of the shapes tells its three formats apart.
    const std::uint64_t bits_per_scale =
        row_bits(elements_) / std::max<std::uint64_t>(scales_.shape.back(), 1);
    const bool may_be_nvfp4 = parts.writer == Writer::mlx || contains_any(model.variant, {"nvfp4"});
    const bool is_nvfp4 = scales_.dtype == "F8_E4M3" || (has_bytes && parts.global) ||
                          (has_bytes && may_be_nvfp4 && bits_per_scale == 4 * nvfp4_block_size);
    if (!is_container(elements_)) {
      format_ = format_named(elements_.dtype);
    } else if (!declared.element_type.empty()) {
      format_ = format_named(declared.element_type);
    } else {
      format_ = elements_.dtype == "U32" && bits_per_scale == 8 * mx_block_size ? mxfp8_e4m3 : mxfp4;
      is_guessed_ = !is_nvfp4;
    }
    if (is_nvfp4) format_ = format_ == mxfp4 ? std::optional(nvfp4) : std::nullopt;
    if (!is_nvfp4 && (parts.global || (!has_bytes && scales_.dtype != "F8_E8M0"))) format_.reset();
  }

  std::optional<Tensor> weight() const {
    if (!format_) return std::nullopt;
    // These writers always store g, so without it the values are unknown.
    const bool needs_global = parts_.writer != Writer::mlx && parts_.writer != Writer::torchao;
    if (format_ == nvfp4 && needs_global && !parts_.global) return std::nullopt;
    std::optional<Tensor> weight = along_rows();
    return weight ? weight : turned();
  }

 private:
  std::uint64_t usual_size() const {
    if (declared_.block_size != 0) return declared_.block_size;
    return format_ == nvfp4 ? nvfp4_block_size : mx_block_size;
  }

  // Bytes of an unnamed format count as FP4 only at its usual size of block.
  bool allows(std::uint64_t size) const {
    const bool is_half = size == nvfp4_block_size && scales_.dtype == "F8_E8M0";
    return is_block_size(size) && (!is_guessed_ || size == usual_size() || is_half);
  }

  Tensor blocks_of(std::size_t axis, std::uint64_t length, std::uint64_t size, Storage storage) const {
    Tensor weight = elements_;
    weight.shape[axis] = length;
    weight = as_blocks(weight, *format_, static_cast<int>(size), static_cast<int>(axis));
    weight.encoding->scales = scales_.data;
    weight.encoding->storage = storage;
    return weight;
  }

  std::optional<Tensor> along_rows() const {
    const std::size_t last = elements_.shape.size() - 1;
    const bool fills_bytes =
        parts_.writer == Writer::torchao && format_->bits == 6 && is_container(elements_);
    const Storage storage = fills_bytes ? Storage::byte_elements : Storage::bit_strings;
    const std::uint64_t width = fills_bytes ? 8 : format_->bits;
    if (row_bits(elements_) % width != 0) return std::nullopt;
    const std::uint64_t length = row_bits(elements_) / width;

    if (declared_.is_swizzled != false && last > 0 && allows(usual_size()) && length % usual_size() == 0 &&
        scales_.shape == swizzled_shape(with_length(elements_.shape, last, length / usual_size()))) {
      Tensor weight = blocks_of(last, length, usual_size(), storage);
      weight.encoding->is_swizzled = true;
      return weight;
    }
    const std::uint64_t size = block_size_along(last, length);
    if (declared_.is_swizzled == true || size == 0) return std::nullopt;
    return blocks_of(last, length, size, storage);
  }

  // Model Optimizer turns some experts back to [experts, in, out] after packing them.
  std::optional<Tensor> turned() const {
    if (elements_.rank() != 3 || dtype_bits(elements_.dtype) != 8 || format_->bits != 4) return std::nullopt;
    const std::uint64_t length = 2 * elements_.shape[1];
    const std::uint64_t size = block_size_along(1, length);
    if (size != usual_size() || size < 2) return std::nullopt;
    return blocks_of(1, length, size, Storage::turned);
  }

  // 0 unless the scales are one for each block along this axis.
  std::uint64_t block_size_along(std::size_t axis, std::uint64_t length) const {
    if (scales_.rank() != elements_.rank()) return 0;
    const std::uint64_t count = scales_.shape[axis];
    if (scales_.shape != with_length(elements_.shape, axis, count)) return 0;
    if (count == 0) return length == 0 ? mx_block_size : 0;
    return length % count == 0 && allows(length / count) ? length / count : 0;
  }

  const WeightParts& parts_;
  const Tensor& elements_;
  const Tensor& scales_;
  const Declared& declared_;
  std::optional<Format> format_;
  bool is_guessed_ = false;
};

// gpt-oss gives each block an axis of its own. As floats, transformers reads its experts as [E, in, out].
std::optional<Tensor> gpt_oss_weight(WeightParts parts, const Input& input) {
  Shape& shape = parts.elements.shape;
  if (shape.size() < 2 || shape.back() * dtype_bits(parts.elements.dtype) != 4 * mx_block_size)
    return std::nullopt;
  shape[shape.size() - 2] *= shape.back();
  shape.pop_back();
  std::optional<Tensor> weight = BlockLayout(parts, {"", 0, {}, false}, input.model).weight();
  const bool is_expert =
      parts.name.ends_with("experts.gate_up_proj") || parts.name.ends_with("experts.down_proj");
  if (weight && weight->rank() == 3 && weight->encoding->axis == 2 && is_expert) {
    std::swap(weight->shape[1], weight->shape[2]);
    weight->encoding->axis = 1;
  }
  return weight;
}

// How many of `length` elements each of `count` scales covers; 0 if nothing fits.
std::uint64_t tile_length(std::uint64_t length, std::uint64_t count, std::uint64_t declared, Input& input) {
  if (count == 0 || count > length) return 0;
  if (count == 1 || count == length) return length / count;
  if (declared != 0) return declared <= length && divide_up(length, declared) == count ? declared : 0;
  if (length % count == 0 && std::has_single_bit(length / count)) return length / count;
  for (const std::uint64_t usual : {128, 32}) {
    if (divide_up(length, usual) != count) continue;
    add_sentence(input.note,
                 fmt::format("No configuration gives the scales' tile, so a side of {} was assumed.", usual));
    return usual;
  }
  return length % count == 0 ? length / count : 0;
}

// The scales' shape with an axis for each of the weight's.
Shape aligned_scale_shape(const Tensor& scales, const Shape& weight) {
  Shape shape = scales.size() == 1 ? Shape{} : scales.shape;
  if (weight.size() == 2 && shape.size() == 4 && shape[1] == 1 && shape[3] == 1) return {shape[0], shape[2]};
  if (shape.size() < weight.size() && !std::equal(shape.begin(), shape.end(), weight.begin())) return {};
  if (shape.size() < weight.size()) shape.resize(weight.size(), 1);
  return shape;
}

std::optional<Tensor> weight_by_tiles(const WeightParts& parts, const Declared& declared, Input& input) {
  Tensor weight = parts.elements;
  Tensor scales = parts.scales;
  // Other writers put 4-bit integers in the same bytes.
  const bool is_fp4 = parts.writer == Writer::compressed_tensors ||
                      format_named(declared.element_type) == mxfp4 ||
                      contains_any(input.model.variant, {"fp4"});
  if (weight.dtype == "U8" && is_fp4 && scales.has_values() && scales.rank() == weight.rank()) {
    weight.dtype = "F4";
    weight.shape.back() *= 2;
  }
  const bool is_fp8 = weight.dtype.starts_with("F8_E4") || weight.dtype.starts_with("F8_E5");
  if (is_fp8 && scales.dtype == "U8") scales.dtype = "F8_E8M0";
  if (!(is_fp8 || weight.dtype == "F4") || !(scales.has_values() || (is_fp8 && scales.dtype == "F8_E8M0")))
    return std::nullopt;
  scales.shape = aligned_scale_shape(scales, weight.shape);
  if (scales.rank() != weight.rank() || declared.is_swizzled == true) return std::nullopt;

  Shape tile(weight.shape.size());
  for (std::size_t axis = 0; axis < tile.size(); ++axis) {
    const std::size_t from_end = tile.size() - axis;
    const bool is_declared = is_fp8 && from_end <= declared.tile.size();
    tile[axis] = tile_length(weight.shape[axis], scales.shape[axis],
                             is_declared ? declared.tile[declared.tile.size() - from_end] : 0, input);
    if (tile[axis] == 0) return std::nullopt;
  }
  weight.tile_scales = std::make_shared<TileScales>(TileScales{scales, tile});
  return weight;
}

}  // namespace

std::optional<Tensor> weight_of(const WeightParts& parts, Input& input) {
  if (parts.elements.shape.empty()) return std::nullopt;
  const Declared declared = declared_for(parts, input);
  std::optional<Tensor> weight;
  if (!parts.scales.shape.empty()) {
    weight = parts.writer == Writer::gpt_oss ? gpt_oss_weight(parts, input)
                                             : BlockLayout(parts, declared, input.model).weight();
  }
  if (!weight && parts.writer != Writer::gpt_oss) weight = weight_by_tiles(parts, declared, input);
  if (!weight || (parts.global && !add_global_scale(*weight, parts.global->values, parts.global->divides)))
    return std::nullopt;
  weight->name = parts.name;
  check_shape(weight->shape, place_of(*weight));
  return weight;
}

std::optional<Tensor> lone_weight_of(const Tensor& tensor, const Input& input) {
  constexpr std::uint64_t block_bytes = 1 + mx_block_size / 2;
  if (input.model.method != "quark" || tensor.dtype != "U8" || tensor.rank() < 2 ||
      leaf_of(tensor.name) != "weight" || tensor.shape.back() % block_bytes != 0) {
    return std::nullopt;
  }
  Tensor weight = tensor;
  weight.shape.back() = tensor.shape.back() / block_bytes * mx_block_size;
  check_shape(weight.shape, place_of(weight));
  weight = as_blocks(weight, mxfp4, mx_block_size, weight.rank() - 1);
  weight.encoding->storage = Storage::quark_mxfp4;
  return weight;
}

Tensor as_blocks(Tensor tensor, const Format& format, int block_size, int axis) {
  tensor.dtype = "MX";
  Encoding& encoding = tensor.encoding.emplace();
  encoding.config.format = format;
  encoding.config.block_size = block_size;
  encoding.axis = axis;
  return tensor;
}

bool add_global_scale(Tensor& weight, const Tensor& values, bool divides) {
  const bool is_per_slice = weight.rank() > 1 && values.size() == weight.shape[0] && values.size() > 0 &&
                            values.size() <= max_global_scales;
  if (!values.has_values() || values.is_quantised() || (values.size() != 1 && !is_per_slice)) return false;
  weight.global_scale = std::make_shared<GlobalScale>(GlobalScale{values, divides});
  return true;
}

std::string torchao_class(const Input& input, const std::string& name) {
  const Json entry = torchao_entry(input, name);
  return entry.contains("_type") ? text_at(entry, "_type", input.path) : "";
}

}  // namespace mxhw::io
