// Takes the chunks that are read: beats go to the buffers, and floats through the quantiser.
#pragma once

#include <algorithm>
#include <deque>

#include "model/engine/buffer.hpp"
#include "model/engine/reader.hpp"

namespace mxhw::detail {

class Loader {
 public:
  explicit Loader(const EngineShape& shape) : shape_(&shape) {}

  // For the operands that come from now on.
  void start(const Plan& plan);

  struct Taken {
    std::uint32_t chunk = 0;  // its bytes, or 0 for none
    bool ends_run = false;
  };
  // Fills in the writes of `a` and `b`.
  Taken take(const Reader& reader, const BeatBuffer& weights, const BeatBuffer& tokens, BufferUse& a,
             BufferUse& b, std::uint64_t clock);

  // The beats of floats that the quantiser has been claimed for.
  bool has_floats() const { return claimed_ > 0; }
  // Of those that go back to memory, the quantiser and its outbox can each hold one.
  bool has_room_to_store() const { return claimed_ < 2; }
  bool has_beat(std::uint64_t clock) const { return !beats_from_.empty() && clock >= beats_from_.front(); }
  bool has_outgoing(std::uint64_t clock) const {
    return !beats_from_.empty() &&
           clock >= std::max(beats_from_.front(), outbox_free_from_) + EngineShape::outbox_clocks;
  }
  // The end of a clock, in which it may be claimed for another, and its beat may start for the tokens' buffer
  // or have gone to memory.
  void tick(bool is_claimed, bool is_buffered, bool is_sent, std::uint64_t clock);
  bool is_buffering() const { return is_buffering_; }

 private:
  const EngineShape* shape_;
  std::array<std::uint32_t, static_cast<std::size_t>(ReadKind::entry) + 1> chunks_{}, slot_bytes_{};
  std::uint32_t place_ = 0;
  std::uint64_t floats_from_ = 0, outbox_free_from_ = 0;  // clocks
  std::deque<std::uint64_t> beats_from_;
  int claimed_ = 0;
  bool is_buffering_ = false;
};

}  // namespace mxhw::detail
