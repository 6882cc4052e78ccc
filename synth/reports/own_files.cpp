#include "synth/reports/own_files.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <string_view>

#include "support/cache.hpp"

namespace mxhw::synth {
namespace fs = std::filesystem;
namespace {

// Empty for what is too large to be ours, or no file.
std::string earlier_text(const fs::path& file) {
  constexpr std::uintmax_t most_bytes = std::uintmax_t{1} << 30;
  std::error_code error;
  return fs::is_regular_file(file, error) && fs::file_size(file, error) < most_bytes
             ? support::read_text(file)
             : "";
}

bool has_marks(std::string_view text, std::initializer_list<std::string_view> marks) {
  return std::ranges::all_of(marks, [&](std::string_view mark) { return text.find(mark) != text.npos; });
}

bool has_keys(const std::string& text, std::initializer_list<const char*> keys) {
  const nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
  return std::ranges::all_of(keys, [&](const char* key) { return json.contains(key); });
}

bool is_plan(const std::string& text) { return has_keys(text, {"mxhw", "tools", "library_hash", "points"}); }

bool is_job_list(const std::string& text) {
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string end = " " + std::to_string(++number);
    if (!line.starts_with("sh ") || !has_marks(line, {"/point.sh"}) || !line.ends_with(end)) return false;
  }
  return number > 0;
}

// The copy of a library is ours if the plan beside it names that library.
bool is_library_copy(const fs::path& file, const std::string& text) {
  const std::string plan = earlier_text(file.parent_path() / "plan.json");
  if (fs::is_symlink(file) || !is_plan(plan)) return false;
  const nlohmann::json name = nlohmann::json::parse(plan)["tools"]["library"];
  return name.is_string() && has_marks(text, {"library", "cell", name.get<std::string>()});
}

}  // namespace

bool is_our_report(const fs::path& file) {
  const std::string text = earlier_text(file);
  const std::string_view provenance = ", in its own unit of area; ";
  const fs::path kind = file.extension();
  if (kind == ".json") return has_keys(text, {"library", "yosys", "opensta", "points", "notes"});
  if (kind == ".csv")
    return has_marks(text.substr(0, text.find('\n')), {",Command,Error,", ",Yosys,OpenSTA"});
  if (kind == ".md") return text.starts_with('|') && has_marks(text, {provenance});
  if (kind == ".html") return has_marks(text, {"<title>Sweep of ", provenance});
  return kind == ".svg" && text.starts_with("<svg ") &&
         has_marks(text.substr(0, text.find('\n')), {"role=\"img\" aria-label=", "fill=\"#1f2933\""});
}

bool is_our_job_file(const fs::path& file) {
  const std::string text = earlier_text(file);
  const fs::path name = file.filename();
  if (name == "plan.json") return is_plan(text);
  if (name == "jobs.txt") return is_job_list(text);
  if (name == "point.sh") return has_marks(text, {" sweep --run \"$folder\" --point "});
  if (name == "slurm.sh") return has_marks(text, {"#SBATCH --job-name=mxhw-sweep\n"});
  return name.extension() == ".lib" && is_library_copy(file, text);
}

}  // namespace mxhw::synth
