#include "tb/latency.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tb/device.hpp"

namespace mxhw::tb {

LatencyCheck::LatencyCheck(Unit unit, const Config& config)
    : stages_(config.stages),
      is_registered_(config.handshake == HandshakeStyle::registered),
      overlaps_drain_(detail::overlaps_drain(unit, config)),
      resets_at_once_(detail::reset_of(config).is_asynchronous) {}

void LatencyCheck::check(const Handshakes& streams) const {
  if (progress_.is_buffering) return;
  const auto& [in, out] = streams;
  const bool is_due = !progress_.due.empty() && progress_.due.front() == progress_.moves;
  if (out.is_valid && !is_due)
    throw Mismatch(fmt::format("out_valid rose before the stated latency of {}", stages_));
  if (!out.is_valid && is_due)
    throw Mismatch(fmt::format("out_valid is still low at the stated latency of {}", stages_));

  if (is_registered_ && progress_.moves == 0) {
    if (in.is_ready) throw Mismatch("in_ready is high before the first edge after a reset");
    return;
  }
  const bool is_draining = progress_.moves < progress_.ready_from;
  const bool is_held = !is_registered_ && out.stalls();
  if (in.is_ready && is_held) throw Mismatch("in_ready is high while a result waits for out_ready");
  if (in.is_ready && is_draining) throw Mismatch("in_ready is high while the array drains");
  if (!in.is_ready && !is_draining && !is_held)
    throw Mismatch("in_ready is low, though nothing holds the pipeline");
}

void LatencyCheck::check_reset(bool in_ready) const {
  if (in_ready && (resets_at_once_ || !is_registered_)) throw Mismatch("in_ready is high in reset");
}

void LatencyCheck::tick(const Handshakes& streams, int answers) {
  Progress& now = progress_;
  if (streams.out.stalls() && !is_registered_) return;
  if (streams.out.transfers()) now.due.pop_front();
  if (answers > 0) {
    const std::uint64_t start = std::max(now.moves, now.next_drain);
    for (int i = 0; i < answers; ++i) now.due.push_back(start + stages_ + i);
    now.next_drain = start + answers;
    now.ready_from = overlaps_drain_ ? start + 1 : now.next_drain;
  }
  ++now.moves;
  now.is_buffering = (now.is_buffering || streams.out.stalls()) && !now.due.empty();
}

}  // namespace mxhw::tb
