#include "checkpoint/formats/safetensors_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/formats/safetensors.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "support/progress.hpp"

namespace mxhw::io {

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
    const std::uint64_t end = size + tensor.bits() / 8;
    header[tensor.name] = {{"dtype", tensor.dtype}, {"shape", tensor.shape}, {"data_offsets", {size, end}}};
    size = end;
  }

  std::string text = json_text(std::exchange(header, {}));
  while (text.size() % sizeof(std::uint64_t) != 0) text += ' ';
  check_limits(text, fmt::format("cannot write {}: its header", path.string()));  // it must be readable again
  const std::uint64_t header_size = text.size();
  text.insert(0, reinterpret_cast<const char*>(&header_size), sizeof(std::uint64_t));

  for (auto& [name, offset] : offsets_) offset += text.size();
  file_.reserve(text.size() + size);
  file_.write_at(0, text);
}

void SafetensorsWriter::write(const std::string& name, const std::vector<float>& values) {
  file_.write_at(offset_of(name),
                 {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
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
