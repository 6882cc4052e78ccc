// What a pass of a compiled model takes: the engine's counts, the host's, and with a library time and energy.
#pragma once

#include "compile/compilation.hpp"
#include "synth/flow/evaluate.hpp"

namespace mxhw::compile {

struct Cost {
  program::Activity engine;
  double products = 0;       // that the model needs of the engine
  double operand_bytes = 0;  // of the weights and caches that they read, once each and with no padding
  double host_operations = 0;

  Cost& operator+=(const Cost& other);
};

struct PassCost {
  // Runs each distinct list on the timed model, and shows its progress.
  PassCost(const Compilation& compilation, program::Pass costed, int threads);

  Cost of(LayerKind kind) const;
  Cost total() const;

  program::Pass pass;
  std::vector<std::pair<const TracedStep*, Cost>> steps;  // those that a token reaches
  Cost between_steps;                                     // norms and the rest
};

// What lies beyond the engine.
struct System {
  double memory_pj_per_bit = 0;
  double host_gops = 1;
};

struct Price {
  double engine_s = 0, host_s = 0;  // they take turns
  double logic_j = 0, buffers_j = 0, leakage_j = 0, memory_j = 0;

  double seconds() const { return engine_s + host_s; }
  double joules() const { return logic_j + buffers_j + leakage_j + memory_j; }
};

// `engine` must have been measured with its rates.
Price price_of(const Cost& cost, const synth::Result& engine, const System& system);

}  // namespace mxhw::compile
