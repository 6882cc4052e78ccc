// The folder that `mxhw gen` writes: a design's Verilog and what surrounds it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "gen/generate.hpp"

namespace mxhw::package {

// What --clock-mhz asked for, and what it measured.
struct Clock {
  double mhz = 0;
  double time_unit_ns = 1;  // of the cell library, in which constraints are read
  std::string library{};
  double area = 0;
  double delay_ns = 0;
};

struct Extras {
  bool for_chip = false;  // constraints, FuseSoC core, AXI4-Stream wrapper, bench and data sheet
  bool systemc = false;
  std::optional<Clock> clock;
};

// Contents by path, relative to the folder.
using Files = std::map<std::string, std::string>;

std::string manifest_name(const std::string& design_name);

// Includes the manifest, which lists every file.
Files make_files(const gen::Design& design, const Extras& extras);

// Replaces the files of an earlier design of this name, and leaves all others. Throws Error, and changes
// nothing, if that would lose a file or an edit of the user's.
void write_folder(const std::filesystem::path& folder, const std::string& design_name, const Files& files);

}  // namespace mxhw::package
