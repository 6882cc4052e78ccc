// A process's LEF files, which OpenROAD reads.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mxhw::synth {

// Their texts, with those that define the metals first. Throws Error if one is no LEF file, or if the metals
// or the cells are missing.
std::vector<std::string> load_lef(const std::vector<std::filesystem::path>& files);

}  // namespace mxhw::synth
