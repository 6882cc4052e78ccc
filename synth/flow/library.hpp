// A standard-cell library in the liberty format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw::synth {

// The name of the cells in generic.lib, which stand for no real process.
inline constexpr std::string_view generic_library = "mxhw_generic";

// The cell that stands in for a buffer. No netlist keeps it.
inline constexpr const char* stand_in_name = "mxhw_two_inverters";

struct Library {
  std::string source;  // its first file, for messages
  std::string name;
  std::string text;  // one library, with the cells that synthesis must avoid marked dont_use
  std::string hash;  // of the text
  double time_unit_ns = 1;
  bool has_flip_flop = false;

  // ABC cannot work without a buffer. Where the library has none to use, the text has a stand-in, and this is
  // the Verilog that turns it into two inverters.
  std::string stand_in_buffer;
};

// Reads the files of one library, plain or gzipped. With none, it is Debian's osu018 where that is installed,
// and the generic library elsewhere. Throws Error for an unusable one.
Library load_library(const std::vector<std::filesystem::path>& files);

}  // namespace mxhw::synth
