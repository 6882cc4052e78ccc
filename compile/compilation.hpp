// A traced model, planned for one engine.
#pragma once

#include "compile/tuned_model.hpp"

namespace mxhw::compile {

// What the model is costed on.
struct Usage {
  std::uint32_t context = 0;  // the tokens before a new one
  std::uint32_t prompt_tokens = 1;
  std::uint64_t latency = 0;  // of the memory, in clocks
};

struct Compilation {
  // Without a tuning, the plan has the right shapes and formats, and no bases. Throws Error, naming any
  // product that the engine cannot take.
  Compilation(const Formats& formats, const Trace& traced, Usage used, const TunedModel* tuned = nullptr,
              std::vector<program::Region> host_regions = {});

  Config config_of(const program::Product& product) const;
  // Of the linear layers and experts on the engine, with their scales. Empty if there are none.
  std::optional<double> bits_per_weight() const;

  Config engine;
  const Trace& trace;
  Usage usage;
  program::Network network;
  std::vector<const TracedStep*> sources;  // of the network's steps
  program::Program program;
};

}  // namespace mxhw::compile
