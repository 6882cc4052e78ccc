#include "cli/system_options.hpp"

namespace mxhw::cli {

void add_system_options(Command& command) {
  command.option("prompt-tokens", "N", "The tokens of a prompt that an engine reads", "128");
  command.option("latency", "L", "Memory answers each of its bursts after so many clocks", "100");
  command.option("memory-pj-per-bit", "PJ", "The energy of a bit to or from that memory", "5");
  command.option("host-gops", "G", "The host's rate, in billions of operations a second", "2");
}

compile::System read_system(const Arguments& arguments) {
  return {arguments.at_least_zero("memory-pj-per-bit"), arguments.positive("host-gops")};
}

compile::Usage read_usage(const Arguments& arguments) {
  return {0, static_cast<std::uint32_t>(arguments.integer("prompt-tokens", 1, most_model_tokens)),
          static_cast<std::uint64_t>(arguments.integer("latency", 0, 100'000))};
}

}  // namespace mxhw::cli
