// Area and delay of an engine, in its three parts: the tile, the logic round it, and the memories.
#pragma once

#include "synth/flow/evaluate.hpp"

namespace mxhw::synth {

struct EngineFigures {
  Result tile;
  Figures rest;               // with the tile's and the memories' pins as its own ports
  long long memory_bits = 0;  // as Yosys infers them; they have no area here
  int memories = 0;

  double area() const { return tile.figures.area + rest.area; }
};

// The study is of the tile. Throws Error if either part fails.
EngineFigures measure_engine(const Flow& flow, const Config& config, const Study& study);

}  // namespace mxhw::synth
