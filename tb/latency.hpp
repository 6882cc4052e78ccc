// A unit's stated timing, known here without the cycle-level model. In lock step all its stages move
// together, on every edge at which no result waits. A registered handshake keeps that timing as long as no
// result has to wait.
#pragma once

#include <deque>

#include "tb/monitor.hpp"

namespace mxhw::tb {

class LatencyCheck {
 public:
  LatencyCheck(Unit unit, const Config& config);

  // Both throw Mismatch.
  void check(const Handshakes& streams) const;
  void check_reset(bool in_ready) const;
  // The edge, at which a beat may be taken that `answers` results answer.
  void tick(const Handshakes& streams, int answers);
  void reset() { progress_ = {}; }

 private:
  struct Progress {
    std::uint64_t moves = 0;  // edges on which the pipeline moved, in which the others are counted
    std::uint64_t ready_from = 0;
    std::uint64_t next_drain = 0;
    std::deque<std::uint64_t> due{};
    bool is_buffering = false;  // a result has waited, and some are still owed
  };

  int stages_;
  bool is_registered_;
  bool overlaps_drain_;
  bool resets_at_once_;
  Progress progress_;
};

}  // namespace mxhw::tb
