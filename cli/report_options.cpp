#include "cli/report_options.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "support/output_folder.hpp"
#include "support/parallel.hpp"

namespace mxhw::cli {
namespace {

std::string report_set(const std::string& stem) { return "the report " + stem; }

}  // namespace

void add_report_options(Command& command) {
  command.option("jobs", "N", "Designs to work on at once, if not one for each core");
  command.option("output", "DIR", "Also write the report there, in every format");
  command.json();
  command.flag("csv", "Print the table as CSV");
  command.flag("markdown", "Print the table as Markdown");
}

int read_jobs(const Arguments& arguments) {
  return arguments.has("jobs") ? static_cast<int>(arguments.integer("jobs", 1, 1024)) : support::core_count();
}

void check_report_options(const Arguments& arguments, const std::string& stem,
                          std::vector<std::string> other_files) {
  if (int{arguments.has("json")} + int{arguments.has("csv")} + int{arguments.has("markdown")} > 1) {
    throw Error("choose one of --json, --csv and --markdown; -o DIR writes them all");
  }
  if (arguments.has("output")) {
    const support::OutputFolder folder(arguments.text("output"));
    for (const char* kind : {".json", ".csv", ".md"}) other_files.push_back(stem + kind);
    for (const std::string& name : other_files) folder.check(report_set(stem), name);
    const support::OutputFile never_committed(std::filesystem::path(arguments.text("output")) /
                                              other_files.back());
  }
}

int deliver(const Arguments& arguments, const explore::Report& report, const std::string& stem,
            std::map<std::string, std::string> other_files) {
  if (arguments.has("output")) {
    other_files[stem + ".json"] = report.json();
    other_files[stem + ".csv"] = report.csv();
    other_files[stem + ".md"] = report.markdown();
    support::write_files(arguments.text("output"), report_set(stem), other_files);
  }
  if (arguments.has("json")) {
    fmt::print("{}", report.json());
  } else if (arguments.has("csv")) {
    fmt::print("{}", report.csv());
  } else {
    fmt::print("{}", arguments.has("markdown") ? report.markdown() : report.terminal());
  }
  return report.any_failed() ? exit_check_failed : exit_done;
}

}  // namespace mxhw::cli
