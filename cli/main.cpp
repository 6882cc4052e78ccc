#include <cstdio>
#include <iostream>
#include <mxhw/error.hpp>

#include "cli/idle_options.hpp"
#include "cli/parser.hpp"
#include "cli/paths.hpp"

namespace mxhw::cli {
namespace {

void finish_output() {
  if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

// A message may quote a name with a line break or an escape sequence in it.
std::string one_line(std::string message) {
  for (char& letter : message) {
    if (static_cast<unsigned char>(letter) < ' ') letter = ' ';
  }
  return message;
}

int run(const Command& command, const Arguments& arguments) {
  support::FileGuard guard;
  guard_paths(command, arguments, guard);
  for (const std::string& sentence : idle_options(command, arguments))
    std::cerr << "mxhw: warning: " << sentence << '\n';
  return command.run(arguments);
}

int run(const std::vector<std::string>& words) {
  const std::vector<Command> known = commands();
  const std::optional<Invocation> invocation = parse(known, words);
  const int status = invocation ? run(*invocation->command, invocation->arguments) : exit_done;
  finish_output();
  return status;
}

}  // namespace
}  // namespace mxhw::cli

int main(int argc, char** argv) {
  try {
    return mxhw::cli::run({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    std::cerr << "mxhw: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "mxhw: " << mxhw::cli::one_line(error.what()) << '\n';
  }
  return mxhw::cli::exit_bad_usage;
}
