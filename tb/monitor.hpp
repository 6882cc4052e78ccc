// The rules that a unit's two streams keep, whatever its timing.
#pragma once

#include "tb/pins.hpp"

namespace mxhw::tb {

// One stream, just before an edge.
struct Handshake {
  bool is_valid = false;
  bool is_ready = false;

  bool transfers() const { return is_valid && is_ready; }
  bool stalls() const { return is_valid && !is_ready; }
};

struct Handshakes {
  Handshake in, out;
};

class StreamMonitor {
 public:
  // The clocks for which a unit may hold back a result that it owes, or refuse a beat while it offers none.
  static constexpr int patience = 1000;

  explicit StreamMonitor(const Layout& layout) : layout_(layout), specified_(layout) {}

  // Call one of these on every clock. Both throw Mismatch.
  Handshakes observe(const Word* inputs, const Word* outputs, bool owes_results);
  void observe_reset(const Word* outputs);

 private:
  void check_held(const Handshake& out, const Word* outputs);
  void check_progress(const Handshakes& streams, bool owes_results);

  const Layout& layout_;
  SpecifiedBits specified_;
  Words waiting_;  // the result that the last edge did not take, if any
  int clocks_stuck_ = 0;
};

}  // namespace mxhw::tb
