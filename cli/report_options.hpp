// Options of the commands that report on many designs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "explore/report.hpp"

namespace mxhw::cli {

// --jobs, --output and the formats of a table.
void add_report_options(Command& command);
int read_jobs(const Arguments& arguments);

// Throws before any work is done if the report could not be printed or written.
void check_report_options(const Arguments& arguments, const std::string& stem,
                          std::vector<std::string> other_files = {});

// Prints the report, and writes it with the other files to --output, if given. Returns the exit status.
int deliver(const Arguments& arguments, const explore::Report& report, const std::string& stem,
            std::map<std::string, std::string> other_files = {});

}  // namespace mxhw::cli
