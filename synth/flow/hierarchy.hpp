// Cuts a design into blocks that are mapped one by one, each once however often it is instantiated.
#pragma once

#include <vector>

#include "gen/generate.hpp"
#include "synth/flow/mapping.hpp"
#include "synth/flow/memories.hpp"

namespace mxhw::synth {

Block whole_design(const gen::Design& design);

struct MappedBlock {
  std::string name;
  gen::Part part = gen::Part::control;
  bool is_in_tile = false;  // of an engine
  int copies = 0;
  Mapped mapped;
};

enum class Cut {
  below_top,     // the top module, and each module that it instantiates, flattened; an engine's tile is cut
                 // likewise
  every_module,  // always for area
};

// The top's block comes first.
std::vector<MappedBlock> map_by_module(const Tools& tools, const gen::Design& design, Cut cut,
                                       const MemoryMap& memories = {});

}  // namespace mxhw::synth
