#include "checkpoint/formats/safetensors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/formats/sort_tensors.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"

namespace mxhw::io {
namespace {

static_assert(std::endian::native == std::endian::little,
              "the readers and writers copy little-endian numbers");

constexpr std::uint64_t length_size = sizeof(std::uint64_t);

Tensor read_entry(const std::shared_ptr<const InputFile>& file, std::uint64_t data_start,
                  const std::string& name, const Json& entry) {
  Tensor tensor;
  tensor.name = name;
  tensor.data.file = file;
  const std::string place = place_of(tensor);
  check_name(name, file->name());
  tensor.dtype = text_at(entry, "dtype", place);
  if (dtype_bits(tensor.dtype) == 0)
    throw Error(fmt::format("{}: unknown dtype {}", place, quote(tensor.dtype)));
  tensor.shape = numbers_at(entry, "shape", place);
  check_shape(tensor.shape, place);

  const Shape ends = numbers_at(entry, "data_offsets", place);
  constexpr std::uint64_t farthest = std::uint64_t{1} << 60;
  if (ends.size() != 2 || ends[0] > ends[1] || ends[1] > farthest ||
      (ends[1] - ends[0]) * 8 != tensor.bits()) {
    throw Error(fmt::format("{}: its data_offsets do not span the {} bytes of {} {}; save the file again",
                            place, tensor.bits() / 8, tensor.dtype, shape_text(tensor.shape)));
  }
  tensor.data = {file, data_start + ends[0], ends[1] - ends[0]};
  return tensor;
}

// The format allows neither gaps nor overlaps.
void check_layout(const InputFile& file, std::uint64_t data_start, std::vector<Tensor>& tensors) {
  sort_tensors(tensors, [](const Tensor& a, const Tensor& b) {
    return std::tie(a.data.offset, a.data.size) < std::tie(b.data.offset, b.data.size);
  });
  std::uint64_t end = data_start;
  for (const Tensor& tensor : tensors) {
    file.require(tensor.data.offset + tensor.data.size, "tensor " + quote(tensor.name));
    if (tensor.data.offset != end) {
      throw Error(fmt::format("{}: its data_offsets {} at byte {}; save the file again", place_of(tensor),
                              tensor.data.offset < end ? "overlap another tensor's" : "leave a gap", end));
    }
    end += tensor.data.size;
  }
  if (end < file.size()) {
    throw file.error(
        fmt::format("goes on past its last tensor, which ends at byte {}; download or save it again", end));
  }
}

}  // namespace

Input read_safetensors(const std::shared_ptr<const InputFile>& file) {
  file->require(length_size, "the header's length");
  std::uint64_t header_size = 0;
  file->read(0, &header_size, length_size);
  if (header_size > max_json_bytes) {
    throw file->error(fmt::format("is not safetensors, or its header of {} bytes is over the limit of {}",
                                  header_size, max_json_bytes));
  }
  const std::uint64_t data_start = length_size + header_size;
  file->require(data_start, "the header");
  const Json header = parse_object(file->text(length_size, header_size), file->name() + ": the header");
  check_tensor_count(header.size() - header.count(metadata_key), file->name());

  Input input;
  input.is_checkpoint = true;
  input.tensors.reserve(header.size());
  for (const auto& item : header.items()) {
    if (item.key() != metadata_key) {
      input.tensors.push_back(read_entry(file, data_start, item.key(), item.value()));
    } else if (!item.value().is_null()) {
      for (const auto& entry : object_at(header, metadata_key, file->name()).items()) {
        input.metadata[entry.key()] = text_at(item.value(), entry.key(), file->name() + ": metadata");
      }
    }
  }
  check_layout(*file, data_start, input.tensors);
  return input;
}

}  // namespace mxhw::io
