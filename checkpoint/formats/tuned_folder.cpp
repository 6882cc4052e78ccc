#include "checkpoint/formats/tuned_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "checkpoint/formats/json.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/stored_values.hpp"

namespace mxhw::io {
namespace {

constexpr const char* tuning_file = "tuning.json";
constexpr std::uint64_t newest_tuning = 1;

const Tensor& part_named(const Input& layer, const std::string& name) {
  const auto found = std::ranges::find(layer.tensors, name, &Tensor::name);
  if (found != layer.tensors.end()) return *found;
  throw Error(fmt::format("{}: lacks the tensor {}; tune the model again", layer.path, quote(name)));
}

Tensor vector_named(const Input& layer, const std::string& name, const char* dtype, std::uint64_t size) {
  const Tensor& tensor = part_named(layer, name);
  if (tensor.dtype == dtype && tensor.shape == Shape{size}) return tensor;
  throw Error(fmt::format("{}: must be {} [{}]; tune the model again", place_of(tensor), dtype, size));
}

Tensor read_tuned_layer(const std::filesystem::path& folder, std::size_t index, const Json& entry,
                        const std::string& place) {
  const Input layer = read_file(InputFile::open(folder / "layers" / fmt::format("{:05}.safetensors", index)));
  const std::string name = text_at(entry, "name", place);
  Tensor weights = part_named(layer, name);
  if (!weights.encoding || weights.rank() != 2)
    throw Error(place_of(weights) + ": is no encoded matrix; tune the model again");
  const std::uint64_t depth = weights.shape[weights.encoding->axis];
  const Json& inputs = object_at(entry, "inputs", place);
  const Json g = inputs.value("global_scale", Json());
  if (!g.is_number() || !(g.get<float>() > 0))
    throw Error(fmt::format("{}: the global_scale of {} must be a positive number", place, quote(name)));
  Tuning tuning{parse_config(text_at(entry, "options", place)),
                static_cast<int>(number_at(inputs, "base", e8m0_nan, place)),
                g.get<float>(),
                vector_named(layer, name + ".mx_offset", "F32", depth),
                vector_named(layer, name + ".mx_gain", "U8", depth),
                vector_named(layer, name + ".mx_bias", "F32", weights.shape[1 - weights.encoding->axis]),
                name.ends_with(".weight") ? name.substr(0, name.rfind('.')) + ".bias" : name + ".bias"};
  weights.tuning = std::make_shared<Tuning>(std::move(tuning));
  return weights;
}

}  // namespace

bool is_tuned_folder(const std::filesystem::path& folder) {
  std::error_code missing;
  return std::filesystem::exists(folder / tuning_file, missing);
}

Input read_tuned_folder(const std::filesystem::path& folder) {
  const auto file = InputFile::open(folder / tuning_file);
  const Json document = read_object(*file);
  const std::uint64_t version = number_at(document, "version", std::numeric_limits<int>::max(), file->name());
  if (version > newest_tuning) {
    throw file->error(
        fmt::format("is a tuned folder of version {}, and this mxhw reads up to {}; upgrade mxhw", version,
                    newest_tuning));
  }
  const Json layers = document.value("layers", Json());
  if (!layers.is_array() || layers.empty())
    throw file->error("its tuning is not finished; run the same `mxhw tune` again");
  check_tensor_count(layers.size(), file->name());
  Input input;
  input.is_checkpoint = true;
  for (const Json& entry : layers)
    input.tensors.push_back(read_tuned_layer(folder, input.tensors.size(), entry, file->name()));
  return input;
}

TunedVectors::TunedVectors(const Tuning& tuning)
    : offsets(tuning.offset.size()), gains(tuning.gain.size()), bias(tuning.bias.size()) {
  read_stored(tuning.offset, 0, offsets.size(), offsets.data());
  tuning.gain.data.file->read(tuning.gain.data.offset, gains.data(), gains.size());
  read_stored(tuning.bias, 0, bias.size(), bias.data());
}

}  // namespace mxhw::io
