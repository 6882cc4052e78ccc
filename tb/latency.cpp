#include "tb/latency.hpp"

#include <fmt/format.h>

#include "tb/device.hpp"

namespace mxhw::tb {

void LatencyCheck::check(const Handshakes& streams) const {
  const auto& [in, out] = streams;
  const bool is_due = !due_.empty() && due_.front() == moves_;
  if (out.is_valid && !is_due)
    throw Mismatch(fmt::format("out_valid rose before the stated latency of {}", stages_));
  if (!out.is_valid && is_due)
    throw Mismatch(fmt::format("out_valid is still low at the stated latency of {}", stages_));

  const bool is_draining = moves_ < ready_from_;
  if (in.is_ready && out.stalls()) throw Mismatch("in_ready is high while a result waits for out_ready");
  if (in.is_ready && is_draining) throw Mismatch("in_ready is high while the array drains");
  if (!in.is_ready && !is_draining && !out.stalls())
    throw Mismatch("in_ready is low, though nothing holds the pipeline");
}

void LatencyCheck::tick(const Handshakes& streams, int answers) {
  if (streams.out.stalls()) return;
  if (streams.out.transfers()) due_.pop_front();
  for (int i = 0; i < answers; ++i) due_.push_back(moves_ + stages_ + i);
  if (streams.in.transfers()) ready_from_ = moves_ + answers;
  ++moves_;
}

}  // namespace mxhw::tb
