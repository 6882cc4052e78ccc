#include "support/python.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <mxhw/error.hpp>

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

constexpr const char* python_script = "run_command.py";

std::string find_python() {
  const char* chosen = std::getenv("MXHW_PYTHON");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  const fs::path set_up = own_program().parent_path() / "eval-env/bin/python";
  return fs::exists(set_up) ? set_up.string() : "python3";
}

}  // namespace

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

// In a build's folder, or in an installation.
fs::path python_folder(const std::string& command) {
  const fs::path folder = own_program().parent_path();
  for (const char* place : {"python", "../lib/mxhw/python"}) {
    if (fs::exists(folder / place / python_script)) return (folder / place).lexically_normal();
  }
  throw Error(
      fmt::format("{1} needs its Python package, which is neither in {0}/python nor in {0}/../lib/mxhw; "
                  "run `make build`, or install mxhw with `cmake --install`",
                  folder.string(), command));
}

std::vector<std::string> python_command(const std::string& module) {
  return {find_python(), python_folder(module) / python_script, module};
}

}  // namespace mxhw::support
