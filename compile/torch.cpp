#include "compile/torch.hpp"

#include <nlohmann/json.hpp>

#include "support/cache.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"
#include "support/python.hpp"

namespace mxhw::compile {

std::string ask_torch(const nlohmann::json& request) {
  const support::ScratchFolder scratch;
  const std::filesystem::path question = scratch.path() / "request", answer = scratch.path() / "answer";
  try {
    support::write_file(question, request.dump());
  } catch (const nlohmann::json::type_error&) {
    throw Error("a name or a pattern is not UTF-8, which the model's loader needs");
  }
  support::Command command{support::python_command("compile")};
  command.arguments.insert(command.arguments.end(), {question, answer});
  command.time_limit = std::chrono::weeks(1);
  command.shows_progress = true;
  support::run_own(command, "compile");
  return support::read_text(answer);
}

}  // namespace mxhw::compile
