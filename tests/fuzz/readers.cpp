#include "tests/fuzz/readers.hpp"

#include <sys/mman.h>

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "checkpoint/conversion/decode.hpp"
#include "checkpoint/conversion/encode_report.hpp"
#include "checkpoint/tensors/input_file.hpp"
#include "explore/sweep/axes.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"

namespace mxhw::fuzz {
namespace {

const std::filesystem::path& scratch() {
  static const support::ScratchFolder folder;
  return folder.path();
}

std::shared_ptr<io::InputFile> in_memory(const std::string& name, std::string_view bytes) {
  auto file = std::make_shared<io::InputFile>(name, ::memfd_create("input", 0));
  file->append(bytes.data(), bytes.size());
  return file;
}

// Whatever mxhw packs, it must read again.
void decode_own_file(const std::filesystem::path& packed) {
  try {
    io::decode_input(io::read_file(io::InputFile::open(packed)), scratch() / "decoded.safetensors",
                     FloatType::bf16);
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

void use_tensors(const std::string& name, std::string_view bytes) {
  const io::Input input = io::read_file(in_memory(name, bytes));
  io::SelectionOptions choice;
  if (!input.is_checkpoint && bytes.size() % 2 == 1) choice.axis = 0;
  const io::Selection selection = io::select_tensors(input, choice);

  io::EncodeOptions options;
  const std::optional<io::Encoding>& stored = selection.taken.front().encoding;
  options.config = stored ? stored->config : parse_config("--block-size 7");
  options.config.scale_nan = true;
  options.fewest_scale_bits = !options.config.format.has_float_scale();
  options.packed_file = scratch() / "packed.safetensors";
  io::encode_report(selection, io::encode_input(input, selection, options));
  decode_own_file(*options.packed_file);
}

// Input that starts with a header's line gets its length put before it, so that mutations may change that
// length.
void use_safetensors(std::string_view bytes) {
  const std::uint64_t length = bytes.find('\n') + 1;
  std::string framed(reinterpret_cast<const char*>(&length), bytes.starts_with('{') ? sizeof length : 0);
  use_tensors("input.safetensors", framed.append(bytes));
}

void use_model_config(std::string_view bytes) {
  support::write_file(scratch() / "config.json", bytes);
  const io::ModelConfig config = io::read_model_config(scratch());
  config.element_type_of("layer.weight");
  io::with_quantisation(config, {});
}

void use_sweep(std::string_view bytes) {
  explore::expand(Unit::mac, explore::read_sweep_text(bytes, "input.sweep"));
}

const std::map<std::string, void (*)(std::string_view)> readers{
    {"npy", [](std::string_view bytes) { use_tensors("input.npy", bytes); }},
    {"text", [](std::string_view bytes) { use_tensors("input.csv", bytes); }},
    {"safetensors", use_safetensors},
    {"gguf", [](std::string_view bytes) { use_tensors("input.gguf", bytes); }},
    {"config", use_model_config},
    {"packed", use_safetensors},
    {"bases", [](std::string_view bytes) { io::read_bases(*in_memory("bases.json", bytes)); }},
    {"sweep", use_sweep},
};

}  // namespace

bool feed(const std::string& reader, std::string_view bytes) {
  try {
    readers.at(reader)(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace mxhw::fuzz
