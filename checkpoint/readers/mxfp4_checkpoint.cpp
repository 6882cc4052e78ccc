#include "checkpoint/readers/mxfp4_checkpoint.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "checkpoint/input_file.hpp"

namespace mxhw::io {
namespace {

constexpr std::uint64_t block_size = 32;
constexpr std::uint64_t bytes_per_block = 16;

struct Layout {
  std::string_view elements_suffix;
  std::string_view scales_suffix;
  std::string_view joined_suffix;
  bool has_block_axis;  // elements are [..., G, 16] rather than [..., 16 G]; scales are [..., G]
};

constexpr std::array layouts{Layout{"_blocks", "_scales", "", true}, Layout{".blocks", ".scales", "", true},
                             Layout{"weight_packed", "weight_scale", "weight", false}};

Tensor join(const Layout& layout, const std::string& name, const Tensor& elements, const Tensor& scales) {
  Shape expected = scales.shape;
  if (layout.has_block_axis) {
    expected.push_back(bytes_per_block);
  } else if (!expected.empty()) {
    expected.back() *= bytes_per_block;
  }
  if (scales.shape.empty() || elements.shape != expected) {
    throw Error(fmt::format("{}: its shape {} and that of {}, {}, are not those of MXFP4 in blocks of {}",
                            place_of(elements), shape_text(elements.shape), quote(scales.name),
                            shape_text(scales.shape), block_size));
  }

  Tensor joined = elements;
  joined.name = name;
  joined.dtype = "MX";
  joined.shape = scales.shape;
  joined.shape.back() *= block_size;
  check_shape(joined.shape, place_of(joined));
  joined.encoding =
      Encoding{parse_config("--format mxfp4 --block-size 32"), 0, joined.rank() - 1, scales.data};
  return joined;
}

}  // namespace

void join_mxfp4_pairs(Input& input) {
  std::map<std::string, const Tensor*> unjoined;
  for (const Tensor& tensor : input.tensors) unjoined[tensor.name] = &tensor;

  std::vector<Tensor> tensors;
  for (const Tensor& elements : input.tensors) {
    for (const Layout& layout : layouts) {
      if (elements.dtype != "U8" || !elements.name.ends_with(layout.elements_suffix)) continue;
      const std::string stem = elements.name.substr(0, elements.name.size() - layout.elements_suffix.size());
      const std::string scales_name = stem + std::string(layout.scales_suffix);
      const std::string name = stem + std::string(layout.joined_suffix);
      if (!unjoined.contains(scales_name)) continue;
      const Tensor& scales = *unjoined.at(scales_name);
      if (scales.dtype != "U8" && scales.dtype != "F8_E8M0") continue;  // such as NVFP4, which is not MX

      if (unjoined.contains(name) || !input.parts.emplace(name, std::vector{elements, scales}).second) {
        throw Error(
            fmt::format("{}: it stores {}, which the checkpoint has twice", place_of(elements), quote(name)));
      }
      tensors.push_back(join(layout, name, elements, scales));
      unjoined.erase(elements.name);
      unjoined.erase(scales_name);
    }
  }
  for (const auto& [name, tensor] : unjoined) tensors.push_back(*tensor);
  input.tensors = std::move(tensors);
}

}  // namespace mxhw::io
