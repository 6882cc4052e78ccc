// A standard-cell library in the liberty format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "synth/flow/flip_flops.hpp"
#include "synth/gates/cell_library.hpp"

namespace mxhw::synth {

// The name of the cells in generic.lib, which stand for no real process.
inline constexpr std::string_view generic_library = "mxhw_generic";

// The cell that stands in for a buffer. No netlist keeps it, but the library in a folder of jobs does.
inline constexpr const char* stand_in_name = "mxhw_two_inverters";

struct Library {
  std::string source;  // its first file, for messages
  std::string name;
  std::string text;          // for the tools: one library, of only the cells that the flow may use
  std::string hash;          // of the text
  gates::CellLibrary model;  // of the same cells
  double time_unit_ns = 1;   // of its first file
  FlipFlops flip_flops;

  // ABC cannot work without a buffer. Where the library has none to use, the text has a stand-in, and this is
  // the Verilog that turns it into two inverters.
  std::string stand_in_buffer;
};

// A liberty file, or another of the process's, plain or gzipped.
std::string read_process_text(const std::filesystem::path& path);

// Reads the files of one library, plain or gzipped. With none, it is Debian's osu018 where that is installed,
// and the generic library elsewhere. Throws Error for an unusable one.
Library load_library(const std::vector<std::filesystem::path>& files = {});

}  // namespace mxhw::synth
