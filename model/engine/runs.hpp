// Runs of bytes on their way to the bus: three clocks to add up an address, and then a cut into bursts.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/spec/engine_shape.hpp"

namespace mxhw::detail {

struct Run {
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  // Of a read:
  ReadKind kind = ReadKind::entry;
  std::uint32_t panel = 0;  // or the token, of floats
  std::uint32_t beat = 0;   // its first
};

class RunPipe {
 public:
  explicit RunPipe(const EngineShape& shape) : cut_(shape.burst_bytes()) {}

  bool has_room() const { return (valid_ & 1) == 0; }
  bool is_empty() const { return valid_ == 0; }
  bool has_burst() const { return (valid_ & 8) != 0; }
  // That burst's part of its run.
  Run burst() const {
    Run part = runs_[3];
    part.bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(part.bytes, cut_ - part.address % cut_));
    return part;
  }
  bool is_final() const { return burst().bytes == runs_[3].bytes; }
  void clear() { valid_ = 0; }

  // A clock, in which a run may enter and the burst may be taken. A stage takes a run only when it is empty.
  void tick(const Run* entering, bool is_taken) {
    const unsigned moving = valid_ & ~(valid_ >> 1) & 7;
    if (is_taken) {
      const std::uint32_t taken = burst().bytes;
      runs_[3].address += taken;
      if ((runs_[3].bytes -= taken) == 0) valid_ &= 7;
    }
    for (unsigned stage = 0; moving >> stage != 0; ++stage) {
      if ((moving >> stage & 1) != 0) runs_[stage + 1] = runs_[stage];
    }
    valid_ = (valid_ & ~moving) | moving << 1 | (entering != nullptr ? 1 : 0);
    if (entering != nullptr) runs_[0] = *entering;
  }

 private:
  std::uint64_t cut_;
  std::array<Run, 4> runs_{};
  unsigned valid_ = 0;
};

}  // namespace mxhw::detail
