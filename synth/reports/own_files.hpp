// How the files of an earlier run are told from the user's. They are known by what they hold, since the first
// release left no list of them: whoever changes a report's form keeps these marks in it.
#pragma once

#include <filesystem>

namespace mxhw::synth {

// A table, plot or page that `sweep -o` or `compare -o` wrote.
bool is_our_report(const std::filesystem::path& file);

// A file that `sweep --emit` wrote.
bool is_our_job_file(const std::filesystem::path& file);

}  // namespace mxhw::synth
