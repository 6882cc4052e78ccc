#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <future>
#include <map>
#include <sstream>

#include "support/cache.hpp"
#include "support/output_file.hpp"

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& overrides) {
  std::vector<std::string> all = overrides;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto has_name = [&](const std::string& other) { return other.starts_with(name); };
    if (std::none_of(overrides.begin(), overrides.end(), has_name)) all.emplace_back(*entry);
  }
  return all;
}

// Starts the command in a process group, or as the leader of a new one if that is 0. An input of -1 is empty.
pid_t spawn(const Command& command, pid_t group, int input, const fs::path& output) {
  const fs::path program = find_tool(command.arguments.at(0));
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_with(command.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input < 0) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  } else {
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  }
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
  if (!command.shows_progress) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);

  pid_t pid = 0;
  const int error = posix_spawn(&pid, program.c_str(), &actions, &attributes, c_strings(arguments).data(),
                                c_strings(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error(fmt::format("cannot start {}: {}", program.string(), std::strerror(error)));
  return pid;
}

// A tool that is killed cannot remove its own temporary files.
Command with_temporary_folder(Command command, const fs::path& folder) {
  const auto sets_it = [](const std::string& entry) { return entry.starts_with("TMPDIR="); };
  if (std::ranges::none_of(command.environment, sets_it))
    command.environment.push_back("TMPDIR=" + folder.string());
  return command;
}

int wait_for(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) throw Error(fmt::format("lost track of a tool: {}", std::strerror(errno)));
  }
  return status;
}

std::string how_to_get(const std::string& program) {
  if (program == "openroad") return "Debian has no package of it, so install it as its makers' manual says";
  static const std::map<std::string, std::string> packages = {
      {"sta", "opensta"},  {"yosys-abc", "yosys"},     {"verilator_coverage", "verilator"},
      {"vvp", "iverilog"}, {"yosys-smtbmc", "yosys"},  {"c++", "g++"},
      {"ar", "binutils"},  {"sbatch", "slurm-client"}, {"squeue", "slurm-client"}};
  const auto found = packages.find(program);
  return "install the package " + (found == packages.end() ? program : found->second);
}

// The first line that speaks of an error, or else the last one.
std::string telling_line(const std::string& log) {
  std::istringstream lines(log);
  std::string last;
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) last = line.substr(0, 200);
    if (strcasestr(line.c_str(), "error") != nullptr) break;
  }
  return last;
}

std::string with_log(std::string_view problem, const std::string& log) {
  if (log.empty()) return fmt::format("{}, and printed nothing", problem);
  const std::string message = fmt::format("{}: {}", problem, telling_line(log));
  try {
    const fs::path kept = cache_folder("logs") / (content_hash({log}) + ".log");
    write_file(kept, log);
    return fmt::format("{} (log: {})", message, kept.string());
  } catch (const Error& error) {
    return fmt::format("{} (log not kept: {})", message, error.what());
  }
}

}  // namespace

// Leads a process group, and runs a fixed clean-up script if this program dies first. It learns of that from
// a pipe, which unlike a signal handler works after SIGKILL too. Destroying it kills the group.
class Guard {
 public:
  explicit Guard(const std::string& script, const std::string& argument = "") {
    if (pipe2(pipe_.data(), O_CLOEXEC) != 0) throw Error(fmt::format("no pipe: {}", std::strerror(errno)));
    const Command command{{"/bin/sh", "-c", "read _; PATH=/usr/bin:/bin; " + script, "mxhw-guard", argument}};
    pid_ = spawn(command, 0, pipe_[0], "/dev/null");
  }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard() {
    kill_group();
    waitpid(pid_, nullptr, 0);
    for (const int end : pipe_) close(end);
  }

  pid_t group() const { return pid_; }
  void kill_group() const { kill(-pid_, SIGKILL); }

 private:
  std::array<int, 2> pipe_{};
  pid_t pid_ = 0;
};

ToolError::ToolError(std::string_view problem, std::string log)
    : Error(with_log(problem, log)), log_(std::move(log)) {}

fs::path find_tool(const std::string& program) {
  if (program.find('/') != std::string::npos) return fs::absolute(program);
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path candidate = fs::path(folder) / program;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) return fs::absolute(candidate);
  }
  throw Error(fmt::format("{} is not on the PATH: {}", program, how_to_get(program)));
}

Outcome run(const Command& command) {
  const ScratchFolder scratch;
  const fs::path log = scratch.path() / "log";
  const Guard guard("kill -s KILL 0");
  std::future<int> ending =
      std::async(std::launch::async, wait_for,
                 spawn(with_temporary_folder(command, scratch.path()), guard.group(), -1, log));
  const bool timed_out = ending.wait_for(command.time_limit) == std::future_status::timeout;
  guard.kill_group();
  const int status = ending.get();
  if (timed_out) return {Outcome::End::timed_out, 0, read_text(log)};
  if (WIFSIGNALED(status)) return {Outcome::End::crashed, WTERMSIG(status), read_text(log)};
  return {Outcome::End::exited, WEXITSTATUS(status), read_text(log)};
}

std::string run_checked(const Command& command) {
  const Outcome outcome = run(command);
  if (outcome.succeeded()) return outcome.log;
  std::string problem = fmt::format("failed with status {}", outcome.code);
  if (outcome.end == Outcome::End::crashed) problem = fmt::format("crashed ({})", strsignal(outcome.code));
  if (outcome.end == Outcome::End::timed_out) {
    problem = fmt::format("was stopped at its time limit of {} s", command.time_limit.count());
  }
  throw ToolError(command.arguments[0] + " " + problem, outcome.log);
}

void run_own(const Command& command, std::string_view name) {
  const Outcome outcome = run(command);
  if (outcome.succeeded()) return;
  std::string_view line = outcome.log;
  line = line.substr(0, line.find_last_not_of('\n') + 1);
  line.remove_prefix(line.rfind('\n') + 1);
  if (line.starts_with("mxhw: ")) line.remove_prefix(6);
  if (outcome.end == Outcome::End::exited && outcome.code == 2 && !line.empty())
    throw Error(std::string(line));
  throw ToolError(fmt::format("mxhw {} failed", name), outcome.log);
}

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+.,/:@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string shell_join(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(shell_quote(word));
  return line;
}

ScratchFolder::ScratchFolder() : ScratchFolder(folder_from("TMPDIR").value_or("/tmp")) {}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = (fs::absolute(parent) / "mxhw-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw Error(fmt::format("cannot make a folder in {}: {}", parent.string(), std::strerror(errno)));
  }
  path_ = name;
  // A tool that is being killed may still add a file during the first attempt.
  guard_ = std::make_unique<Guard>(R"(rm -rf "$1" || rm -rf "$1")", name);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace mxhw::support
