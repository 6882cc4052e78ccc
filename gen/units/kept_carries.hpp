// A wide sum that is added in short segments, each of whose carries waits for the next beat.
#pragma once

#include "gen/pipeline/bundle.hpp"

namespace mxhw::gen {

inline constexpr const char* total_meaning = "the run's sum, in fixed point and two's complement";

// Whether the target wants a sum of this width in segments.
bool keeps_carries(const Target& target, int width);

// Returns the state: "total", and what it still lacks.
Bundle add_in_segments(Module& module, const Expr& term, int width, const Expr& is_first);

// The sum that such a state stands for, or the "total" of any other.
Expr settled_total(Module& module, const Bundle& state);

}  // namespace mxhw::gen
