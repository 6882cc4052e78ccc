// The beats that a unit is tested on.
#pragma once

#include <functional>

#include "tb/pins.hpp"

namespace mxhw::tb {

// Adds the next batch of whole runs, or returns false at the end.
using Stimulus = std::function<bool(Beats&)>;

// The usual size of a batch. A reset falls between each two.
inline constexpr std::uint64_t batch_beats = 200;

// The length that the mutants measure; and a fifth of it, for when many designs are run at a time.
inline constexpr std::uint64_t default_vectors = 50000;
inline constexpr std::uint64_t brief_vectors = 10000;

// Directed cases, then every input if is_exhaustive(), then biased random runs up to `vectors` beats beyond
// the directed ones.
Stimulus standard_stimulus(Unit unit, const Config& config, std::uint64_t seed, std::uint64_t vectors);

// The biased random runs alone, for a device too slow for the rest.
Stimulus random_stimulus(Unit unit, const Config& config, std::uint64_t seed, std::uint64_t vectors);

// Whether a stateless unit has few enough inputs to try them all: at most 16 times `vectors`.
bool is_exhaustive(Unit unit, const Config& config, std::uint64_t vectors);

// Whether the directed cases go to --max-blocks and past it.
bool reaches_max_blocks(const Config& config, std::uint64_t vectors);

// Every combination of the bits of the data inputs.
Stimulus every_input(const Layout& layout);

// `count` beats, each filled in from its number.
Stimulus numbered_beats(std::uint64_t count, std::function<void(std::uint64_t number, Word* beat)> fill);

// A standard stimulus with the model's answers, for benches that run without the model.
struct Vectors {
  Beats inputs;
  Beats outputs;
  Beats specified;  // for each output beat, the bits that must match
};
Vectors make_vectors(Unit unit, const Config& config, std::uint64_t seed, std::uint64_t vectors);

}  // namespace mxhw::tb
