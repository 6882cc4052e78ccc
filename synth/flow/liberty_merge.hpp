// Makes one library, in one set of units and one form, of the files that a library is shipped in.
#pragma once

#include <string>
#include <vector>

#include "synth/gates/liberty.hpp"

namespace mxhw::synth::liberty {

struct File {
  std::string name;
  Statement library;
};

struct Units {
  double time_ns, capacitance_pf, energy_pj, leakage_nw;
};

Units units_of(const File& file);

// The result is in ns, pF, V, kilohms and nW, with transitions measured as the first file measures them.
// Each cell has its own file's defaults written into it, and each pin and arc has a group of its own. The
// first file gives the name. Throws Error for a number that cannot be read, and for files of two corners.
Statement merge(std::vector<File> files);

}  // namespace mxhw::synth::liberty
