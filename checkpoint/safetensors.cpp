#include "checkpoint/safetensors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "checkpoint/input_file.hpp"
#include "checkpoint/json.hpp"
#include "checkpoint/limits.hpp"
#include "support/progress.hpp"

namespace mxhw::io {
namespace {

static_assert(std::endian::native == std::endian::little,
              "the readers and writers copy little-endian numbers");

constexpr std::uint64_t length_size = sizeof(std::uint64_t);
constexpr const char* metadata_key = "__metadata__";

void check_name(const std::string& name, const std::string& place) {
  if (name.size() <= max_name_bytes) return;
  throw Error(fmt::format("{}: the name {} is over the limit of {} bytes; rename that tensor", place,
                          quote(name), max_name_bytes));
}

std::uint64_t bit_size(const Tensor& tensor) { return tensor.size() * dtype_bits(tensor.dtype); }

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
      (ends[1] - ends[0]) * 8 != bit_size(tensor)) {
    throw Error(fmt::format("{}: its data_offsets do not span the {} bytes of {} {}; save the file again",
                            place, bit_size(tensor) / 8, tensor.dtype, shape_text(tensor.shape)));
  }
  tensor.data = {file, data_start + ends[0], ends[1] - ends[0]};
  return tensor;
}

// The format allows neither gaps nor overlaps.
void check_layout(const InputFile& file, std::uint64_t data_start, std::vector<Tensor>& tensors) {
  std::sort(tensors.begin(), tensors.end(), [](const Tensor& a, const Tensor& b) {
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

SafetensorsWriter::SafetensorsWriter(const std::filesystem::path& path, std::vector<Tensor> tensors,
                                     const std::map<std::string, std::string>& metadata)
    : file_(path) {
  check_tensor_count(tensors.size(), "cannot write " + path.string());
  // With the widest types first, every tensor is aligned.
  std::stable_sort(tensors.begin(), tensors.end(), [](const Tensor& a, const Tensor& b) {
    return dtype_bits(a.dtype) > dtype_bits(b.dtype);
  });
  std::uint64_t size = 0;
  Json header = Json::object();
  if (!metadata.empty()) header[metadata_key] = metadata;
  for (const Tensor& tensor : tensors) {
    check_name(tensor.name, "cannot write " + path.string());
    if (tensor.name == metadata_key || !offsets_.emplace(tensor.name, size).second) {
      throw Error(fmt::format("cannot write {}: the name {} is needed twice; rename that tensor",
                              path.string(), quote(tensor.name)));
    }
    const std::uint64_t end = size + bit_size(tensor) / 8;
    header[tensor.name] = {{"dtype", tensor.dtype}, {"shape", tensor.shape}, {"data_offsets", {size, end}}};
    size = end;
  }

  std::string text = json_text(std::exchange(header, {}));
  while (text.size() % length_size != 0) text += ' ';
  check_limits(text, fmt::format("cannot write {}: its header", path.string()));  // it must be readable again
  const std::uint64_t header_size = text.size();
  text.insert(0, reinterpret_cast<const char*>(&header_size), length_size);

  for (auto& [name, offset] : offsets_) offset += text.size();
  file_.reserve(text.size() + size);
  file_.write_at(0, text);
}

void SafetensorsWriter::copy(const std::vector<Tensor>& tensors) {
  std::uint64_t total = 0;
  for (const Tensor& tensor : tensors) total += tensor.data.size;
  support::Progress progress("Copying", total);

  constexpr std::uint64_t step = std::uint64_t{1} << 18;
  std::string bytes;
  for (const Tensor& tensor : tensors) {
    for (std::uint64_t done = 0; done < tensor.data.size; done += step) {
      bytes.resize(std::min(step, tensor.data.size - done));
      tensor.data.file->read(tensor.data.offset + done, bytes.data(), bytes.size());
      file_.write_at(offset_of(tensor.name) + done, bytes);
      progress.advance(bytes.size());
    }
  }
}

}  // namespace mxhw::io
