// The timing of a lock-step pipeline, known here without the cycle-level model: all its stages move together,
// on every edge at which no result waits.
#pragma once

#include <deque>

#include "tb/monitor.hpp"

namespace mxhw::tb {

class LatencyCheck {
 public:
  explicit LatencyCheck(int stages) : stages_(stages) {}

  // Throws Mismatch.
  void check(const Handshakes& streams) const;
  // The edge, at which a beat may be taken that `answers` results answer.
  void tick(const Handshakes& streams, int answers);
  void reset() { *this = LatencyCheck(stages_); }

 private:
  int stages_;
  std::uint64_t moves_ = 0;  // edges on which the pipeline moved, in which the others are counted
  std::uint64_t ready_from_ = 0;
  std::deque<std::uint64_t> due_;
};

}  // namespace mxhw::tb
