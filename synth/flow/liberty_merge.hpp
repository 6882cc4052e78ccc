// Makes one library, in units that the tools know, of the files that a library is shipped in.
#pragma once

#include <string>
#include <vector>

namespace mxhw::synth::liberty {

struct File {
  std::string name;
  std::string text;
};

struct Merged {
  std::string text;
  double time_unit_ns = 1;  // of the first file
};

// The first file gives the name, the units and every default that it sets. Throws Error if a file is no
// liberty file, or if two different ones define one cell.
Merged merge(const std::vector<File>& files);

}  // namespace mxhw::synth::liberty
