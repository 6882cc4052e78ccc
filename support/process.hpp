// Runs outside tools. None outlives its time limit or this program, however the program ends.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <mxhw/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw::support {

struct Command {
  std::vector<std::string> arguments;  // the program first; no shell reads them
  std::filesystem::path folder = {};   // to run in; ours if empty
  std::chrono::seconds time_limit = std::chrono::hours(1);
  std::vector<std::string> environment = {};  // NAME=value, on top of ours
  bool shows_progress = false;                // its standard error is ours, and no part of the log
};

struct Outcome {
  enum class End { exited, crashed, timed_out };
  End end = End::exited;
  int code = 0;     // the exit status, or the signal of a crash
  std::string log;  // standard output and standard error together

  bool succeeded() const { return end == End::exited && code == 0; }
};

// A tool that failed, crashed, hung or gave no usable answer. The message is one line; it names a kept copy
// of the log.
class ToolError : public Error {
 public:
  ToolError(std::string_view problem, std::string log);
  const std::string& log() const { return log_; }

 private:
  std::string log_;
};

// The program's place on the PATH. Throws Error, naming the package to install, if it is missing.
std::filesystem::path find_tool(const std::string& program);

// The tool's TMPDIR is a scratch folder, unless the command sets one. Throws only if the tool cannot be
// started. Safe to call from many threads.
Outcome run(const Command& command);

// Returns the log of a tool that succeeded, and throws ToolError for any other.
std::string run_checked(const Command& command);

// For a command of mxhw's own. Its refusal, with status 2, becomes an Error with the same message.
void run_own(const Command& command, std::string_view name);

// Text that a POSIX shell reads back as this one word, or as these words.
std::string shell_quote(std::string_view word);
std::string shell_join(const std::vector<std::string>& words);

// A new empty folder, removed with this object or when the program is killed.
class ScratchFolder {
 public:
  ScratchFolder();
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::unique_ptr<class Guard> guard_;
};

}  // namespace mxhw::support
