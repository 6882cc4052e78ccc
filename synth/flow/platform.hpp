#pragma once

#include "synth/flow/library.hpp"

namespace mxhw::synth {

// What a process gives the flow.
struct Platform {
  Library cells = load_library();
};

}  // namespace mxhw::synth
