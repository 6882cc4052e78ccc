#include "checkpoint/conversion/decode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <mxhw/error.hpp>
#include <mxhw/tuning.hpp>
#include <utility>

#include "checkpoint/formats/npy.hpp"
#include "checkpoint/formats/safetensors_writer.hpp"
#include "checkpoint/formats/tuned_folder.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/stream.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::io {
namespace {

template <typename Value>
void write_chunk(support::OutputFile& file, std::uint64_t start, const BlockedTensor& tensor,
                 const Chunk& chunk, const std::vector<Value>& values) {
  const auto* bytes = reinterpret_cast<const char*>(values.data());
  for (const Chunk& run : runs_of(tensor, chunk)) {
    file.write_at(start + run.first_block(tensor, 1) * sizeof(Value), {bytes, run.size() * sizeof(Value)});
    bytes += run.size() * sizeof(Value);
  }
}

// The values are BF16 already, so nothing is rounded here.
std::vector<std::uint16_t> upper_halves(const std::vector<float>& values) {
  std::vector<std::uint16_t> halves(values.size());
  std::transform(values.begin(), values.end(), halves.begin(),
                 [](float value) { return std::bit_cast<std::uint32_t>(value) >> 16; });
  return halves;
}

void write_values(support::OutputFile& file, std::uint64_t start, const BlockedTensor& tensor,
                  const Chunk& chunk, FloatType type, const std::vector<float>& values) {
  if (type == FloatType::fp32) return write_chunk(file, start, tensor, chunk, values);
  write_chunk(file, start, tensor, chunk, upper_halves(values));
}

// A tuned layer as a plain one: its weights times their gains, and a bias that takes in the offsets.
void write_untuned(const Tensor& source, FloatType type, SafetensorsWriter& writer) {
  const TunedVectors vectors(*source.tuning);
  const bool has_rows_first = source.encoding->axis == 1;
  std::vector<float> gains(vectors.gains.size());
  std::ranges::transform(vectors.gains, gains.begin(), gain_value);
  std::vector<double> bias(vectors.bias.begin(), vectors.bias.end());
  Config rounding;
  rounding.in_type = type;

  const BlockedTensor tensor{source, 1};
  const Chunks chunks(tensor, 1);
  std::vector<float> values;
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    const Chunk chunk = chunks[index];
    read_values(tensor, chunk, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::uint64_t output = chunk.first_row + i / chunk.columns;
      std::uint64_t input = chunk.first_column + i % chunk.columns;
      if (!has_rows_first) std::swap(output, input);
      values[i] *= gains[input];
      bias[output] -= double{values[i]} * vectors.offsets[input];
    }
    adjust(rounding, values.data(), {1, values.size()}, nullptr, nullptr, values.data());
    write_values(writer.file(), writer.offset_of(source.name), tensor, chunk, type, values);
  }
  writer.write(source.tuning->bias_name, std::vector<float>(bias.begin(), bias.end()));
}

// Rows along the last axis are the order of the output, whichever axis the blocks run along.
void write_decoded(const Tensor& source, FloatType type, support::OutputFile& file, std::uint64_t start,
                   support::Progress& progress) {
  BlockedTensor tensor{source, std::max(source.rank() - 1, 0)};
  tensor.read_as = type;
  const Chunks chunks(tensor, 1, Cut::tiles_allowed);
  std::vector<std::vector<float>> buffers(reader_count());
  const auto decode_chunk = [&](std::size_t index, int worker) {
    const Chunk chunk = chunks[index];
    std::vector<float>& values = buffers[worker];
    read_values(tensor, chunk, values);
    write_values(file, start, tensor, chunk, type, values);
    progress.advance(chunk.size());
  };
  support::parallel_for(chunks.size(), decode_chunk, static_cast<int>(buffers.size()));
}

// One of GGUF's that has no values, and no type in safetensors.
bool is_other_block_type(const Tensor& tensor) {
  return !tensor.has_values() && dtype_bits(tensor.dtype) == 0;
}

void write_npy(const Input& input, const std::filesystem::path& output) {
  std::vector<Tensor> tensors;
  std::copy_if(input.tensors.begin(), input.tensors.end(), std::back_inserter(tensors),
               [](const Tensor& tensor) { return !tensor.is_companion && !is_other_block_type(tensor); });
  if (tensors.size() != 1) {
    throw Error(fmt::format("{}: holds {} tensors, and a .npy file holds one; decode it to .safetensors",
                            input.path, tensors.size()));
  }
  const Tensor& tensor = tensors.front();
  if (tensor.tuning)
    throw Error(input.path + ": a tuned layer has weights and a bias; decode it to .safetensors");
  const std::string header = npy_header(tensor.shape);
  support::OutputFile file(output);
  file.reserve(header.size() + tensor.size() * sizeof(float));
  file.write_at(0, header);
  support::Progress progress("Decoding", tensor.size());
  write_decoded(tensor, FloatType::fp32, file, header.size(), progress);
  file.commit();
}

void write_checkpoint(const Input& input, const std::filesystem::path& output, FloatType type) {
  std::vector<Tensor> outputs;
  std::vector<Tensor> unchanged;
  std::vector<std::string> converted;
  std::uint64_t encoded_values = 0;
  for (const Tensor& tensor : input.tensors) {
    if (is_other_block_type(tensor)) continue;
    outputs.push_back(tensor);
    if (tensor.is_quantised()) {
      outputs.back().dtype = std::string(type == FloatType::fp32 ? "F32" : "BF16");
      converted.push_back(tensor.name);
      encoded_values += tensor.size();
      if (tensor.tuning)
        outputs.push_back(planned_tensor(tensor.tuning->bias_name, "F32", tensor.tuning->bias.shape));
    } else {
      unchanged.push_back(tensor);
    }
  }
  SafetensorsWriter writer(output, outputs, metadata_without(input, converted));
  writer.copy(unchanged);
  support::Progress progress("Decoding", encoded_values);
  for (const Tensor& tensor : input.tensors) {
    if (tensor.tuning) {
      write_untuned(tensor, type, writer);
      progress.advance(tensor.size());
    } else if (tensor.is_quantised()) {
      write_decoded(tensor, type, writer.file(), writer.offset_of(tensor.name), progress);
    }
  }
  writer.file().commit();
}

}  // namespace

void check_decoded_name(const std::filesystem::path& output, FloatType type) {
  if (output.extension() == ".safetensors") return;
  if (output.extension() != ".npy")
    throw Error(fmt::format("-o {}: the name must end in .npy or .safetensors", output.string()));
  if (type == FloatType::bf16)
    throw Error("--out-type bf16 needs a .safetensors output, as .npy has no BF16");
}

std::string decode_input(const Input& input, const std::filesystem::path& output, FloatType type) {
  check_decoded_name(output, type);
  bool has_work = false;
  std::map<std::string, std::vector<std::string>> left_out;  // by type
  for (const Tensor& tensor : input.tensors) {
    if (!tensor.unreadable.empty())
      throw Error(
          fmt::format("{}: is stored in {}, which mxhw does not read", place_of(tensor), tensor.unreadable));
    if (is_other_block_type(tensor)) left_out[tensor.dtype].push_back(tensor.name);
    has_work =
        has_work || tensor.is_quantised() || (input.is_gguf && tensor.has_values() && !tensor.is_companion);
  }
  std::string note = input.note;
  for (const auto& [dtype, names] : left_out)
    add_sentence(note, fmt::format("Left out, of type {}: {}.", dtype, first_few(names)));
  if (!has_work) {
    throw Error(fmt::format(
        "{}: holds nothing to decode; name a file from `mxhw encode`, or an MX, NVFP4 or FP8 checkpoint{}",
        input.path, note.empty() ? "" : ". " + note));
  }
  if (output.extension() == ".npy") {
    write_npy(input, output);
  } else {
    write_checkpoint(input, output, type);
  }
  return note;
}

}  // namespace mxhw::io
