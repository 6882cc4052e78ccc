#pragma once

#include "synth/flow/library.hpp"
#include "synth/flow/macros.hpp"

namespace mxhw::synth {

// What a process gives the flow.
struct Platform {
  Library cells = load_library();
  MacroLibrary sram{};
  // The texts that a layout needs.
  std::vector<std::string> lef{};
  std::string extraction_rules{};
};

}  // namespace mxhw::synth
