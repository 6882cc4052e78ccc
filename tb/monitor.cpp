#include "tb/monitor.hpp"

#include <fmt/format.h>

#include "tb/device.hpp"

namespace mxhw::tb {

Handshakes StreamMonitor::observe(const Word* inputs, const Word* outputs, bool owes_results) {
  const Handshakes streams{{layout_.in_valid.get(inputs) != 0, layout_.in_ready.get(outputs) != 0},
                           {layout_.out_valid.get(outputs) != 0, layout_.out_ready.get(inputs) != 0}};
  if (streams.out.is_valid && !owes_results) throw Mismatch("out_valid is high, but no result is owed");
  check_held(streams.out, outputs);
  check_progress(streams, owes_results);
  return streams;
}

void StreamMonitor::observe_reset(const Word* outputs) {
  const detail::ResetSpec& reset = layout_.reset_kind;
  if (reset.is_asynchronous && layout_.out_valid.get(outputs) != 0) {
    throw Mismatch(fmt::format("out_valid is high while {} is {}; reset must not wait for an edge",
                               reset.port(), reset.is_active_low ? "low" : "high"));
  }
  waiting_.clear();
  clocks_stuck_ = 0;
}

void StreamMonitor::check_held(const Handshake& out, const Word* outputs) {
  if (!waiting_.empty()) {
    if (!out.is_valid) throw Mismatch("out_valid fell before out_ready took the result");
    if (!agree(outputs, waiting_.data(), specified_.of_beat(waiting_.data()), waiting_.size()))
      throw Mismatch("the result changed while it waited for out_ready");
  }
  waiting_.assign(outputs, outputs + (out.stalls() ? layout_.output_beat_words : 0));
}

void StreamMonitor::check_progress(const Handshakes& streams, bool owes_results) {
  const bool is_stuck = !streams.out.is_valid && (owes_results || streams.in.stalls());
  clocks_stuck_ = is_stuck ? clocks_stuck_ + 1 : 0;
  if (clocks_stuck_ < patience) return;
  throw Mismatch(fmt::format("{} for {} clocks",
                             owes_results ? "a result has been owed, and not offered,"
                                          : "in_ready has been low, with no result owed,",
                             patience));
}

}  // namespace mxhw::tb
