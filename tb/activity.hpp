// The beats that a unit's energy is measured on: what it meets at work, not the corners that test it.
#pragma once

#include <string>

#include "checkpoint/weights/selection.hpp"
#include "tb/pins.hpp"

namespace mxhw::tb {

struct Activity {
  std::string data;              // gaussian, idle, zeros, or a checkpoint's path
  std::string activations = {};  // a path, beside a checkpoint; without it they are Gaussian
  io::SelectionOptions selection = {};

  bool is_idle() const { return data == "idle"; }
  bool is_checkpoint() const { return data != "gaussian" && data != "zeros" && !is_idle(); }
};

// Whole runs, of `run_length` values or of a checkpoint's rows, in the first format of any list. The first
// run only fills the pipeline.
struct Work {
  Beats beats;
  std::size_t warm_up = 0;  // its beats
};

// Throws Error if the files cannot be read, or do not fit each other.
Work typical_work(Unit unit, const Config& config, const Activity& activity, int run_length);

}  // namespace mxhw::tb
