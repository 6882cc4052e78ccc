// Runs Yosys and OpenSTA on files held in memory, and remembers what came of it.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/progress.hpp"
#include "synth/flow/platform.hpp"

namespace mxhw::synth {

// Texts by file name.
using Files = std::map<std::string, std::string>;

// Scripts reach the library by this name, and find their other files in the folder they run in. So no path of
// the user's, which might hold any character, is ever part of a script.
inline constexpr const char* library_file = "/proc/self/cwd/cells.lib";

// Among a job's results: what the tool printed.
inline constexpr const char* log_file = "log";

struct Job {
  std::string script;
  Files inputs;
  std::vector<std::string> outputs;
};

class Tools {
 public:
  // Throws Error if a tool is missing.
  Tools(Platform platform, std::chrono::seconds time_limit);

  const Platform& platform() const { return platform_; }
  const Library& library() const { return platform_.cells; }
  const gates::CellLibrary& cells() const { return platform_.cells.model; }
  const MacroLibrary& sram() const { return platform_.sram; }
  std::chrono::seconds time_limit() const { return time_limit_; }
  const std::string& yosys_version() const { return yosys_version_; }
  const std::string& sta_version() const { return sta_version_; }

  // Each step of the flow is named there from now on, or nowhere if it is null.
  void show_steps_in(support::Progress* progress) { progress_ = progress; }
  void begin_step(std::string step) const {
    if (progress_ != nullptr) progress_->begin_step(std::move(step));
  }

  // Turns a job's outputs into the text to remember, and throws if they are unusable.
  using Reader = std::function<std::string(const Files&)>;

  // Each returns what the reader made of the job's outputs, from the cache if the same script, inputs,
  // library and tool have been seen before. They throw ToolError if the tool fails or an output is missing.
  std::string yosys(const Job& job, const Reader& read) const;
  std::string sta(const Job& job, const Reader& read) const;

 private:
  std::string cached(const std::vector<std::string>& arguments, const std::string& version, const Job& job,
                     const Reader& read) const;
  Files run(const std::vector<std::string>& arguments, const Job& job) const;

  Platform platform_;
  std::chrono::seconds time_limit_;
  std::string yosys_version_;
  std::string sta_version_;
  support::Progress* progress_ = nullptr;
};

// The number after the last `label` in one of a job's outputs, or with no label its first. Throws ToolError
// if there is none.
double number_after(const Files& outputs, const std::string& file, std::string_view label);

}  // namespace mxhw::synth
