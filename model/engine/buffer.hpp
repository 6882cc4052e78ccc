// The bookkeeping of an operand's ring of beats, whose banks each take two clocks for an access.
#pragma once

#include <cstdint>

#include "model/spec/engine_shape.hpp"

namespace mxhw::detail {

// What is done to a buffer in one clock.
struct BufferUse {
  std::uint32_t reserves = 0;
  bool writes = false;
  bool reads = false;
  bool releases = false;
  bool rewinds = false;
};

class BeatBuffer {
 public:
  explicit BeatBuffer(const OperandShape& shape) : last_bank_(shape.banks - 1), free_(shape.slots) {}

  std::uint32_t room() const { return free_; }
  // With four banks the writer keeps out of the way of a reader that is running, and can go on.
  bool is_free() const {
    return !is_busy(written_) && !(last_bank_ > 1 && reading_ != 0 && can_read() && lead() < 2);
  }
  bool has_slot(bool writes) const { return can_read() && !(writes && lead() == 0); }

  void tick(const BufferUse& use) {
    free_ += (has_released_ ? 1 : 0) - use.reserves;
    has_released_ = use.reads && use.releases;
    writing_ = use.writes ? bank_of(written_++) : 0;
    reading_ = use.reads ? bank_of(next_) : 0;
    if (has_released_) oldest_ = next_ + 1;
    if (use.reads) next_ = use.rewinds ? oldest_ : next_ + 1;
  }

 private:
  std::uint32_t bank_of(std::uint32_t slot) const { return 1U << (slot & last_bank_); }
  bool is_busy(std::uint32_t slot) const { return ((writing_ | reading_) & bank_of(slot)) != 0; }
  bool can_read() const { return next_ != written_ && !is_busy(next_); }
  std::uint32_t lead() const { return (written_ - next_) & last_bank_; }

  std::uint32_t last_bank_;
  std::uint32_t free_;
  std::uint32_t written_ = 0, next_ = 0, oldest_ = 0;
  std::uint32_t writing_ = 0, reading_ = 0;  // one-hot: the banks that were accessed on the last clock
  bool has_released_ = false;
};

}  // namespace mxhw::detail
