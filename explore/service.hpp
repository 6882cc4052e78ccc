// What an engine makes of a model: the pace and the energy of a reply to a prompt.
#pragma once

#include "compile/cost.hpp"

namespace mxhw::explore {

// A prompt and its reply, on the system round an engine.
struct Serving {
  compile::Usage usage;  // its context is not used
  std::uint32_t reply_tokens = 1;
  compile::System system;
  std::string trace;  // the model's, as compile::trace_text() gives it
};

// For each token of the reply, which bears its share of the prompt.
struct Service {
  double tokens_per_s = 0;
  double energy_mj = 0;
  std::string command;  // that compiles the model for this engine
};

// The reply's tokens are costed as its middle one. Throws Error if the engine cannot take the model.
Service serve(const Serving& serving, const synth::Result& engine, int threads);

}  // namespace mxhw::explore
