#include "checkpoint/conversion/decode.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"

namespace mxhw::cli::decode_command {
namespace {

int run(const Arguments& arguments) {
  const FloatType type = arguments.config().out_type;
  io::check_decoded_name(arguments.text("output"), type);
  const std::string note =
      io::decode_input(io::open_input(arguments.text("IN")), arguments.text("output"), type);
  if (!note.empty()) fmt::print(stderr, "{}\n", note);
  return exit_done;
}

void declare(Command& command) {
  command.name = "decode";
  command.summary = "Turn a packed file or a quantised checkpoint back into floats";
  command.example =
      "mxhw decode packed.safetensors -o model.safetensors --out-type bf16\n"
      "mxhw decode packed.safetensors -o weights.npy";
  command.run = run;
  command.positional(
      "IN", "A file from `mxhw encode`, a folder from `mxhw tune`, or an MX, NVFP4, FP8 or GGUF checkpoint");
  command.option("output", "OUT", "The .npy or .safetensors file to write").required();
  command.config_options({"out-type"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::decode_command
