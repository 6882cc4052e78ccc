#pragma once

#include <string>
#include <vector>

#include "gen/generate.hpp"

namespace mxhw::package {

// One line a beat, with each data port's value in hexadecimal, in the ports' order.
struct Vectors {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;  // from the model
};

// The same design always gets the same vectors.
Vectors make_vectors(const gen::Design& design);

}  // namespace mxhw::package
