// When a clocked unit takes beats and offers results. The results themselves come from its BeatModel.
#pragma once

#include <algorithm>
#include <vector>

#include "model/cycle/beat_model.hpp"
#include "model/spec/timing.hpp"

namespace mxhw::detail {

// Results are computed as their beat is accepted. They start one a clock, ride a shift register of `stages`
// slots, and then pass the buffer, if there is one.
class Pipeline {
 public:
  Pipeline(Unit unit, const Config& config, std::size_t beat_words);

  // A registered in_ready falls when the reset takes effect, and any other as soon as it is applied.
  bool is_ready(bool out_ready, bool is_in_reset = false) const {
    return may_start(out_ready) && !is_busy() && !(is_in_reset && buffer_.kind == BufferKind::none);
  }
  bool is_offering() const { return buffered_.count > 0 || stages_[leaving_].is_valid; }
  const std::vector<Word>& offered() const {
    return buffered_.count > 0 ? buffered_.front() : stages_[leaving_].beat;
  }

  // One edge. `beat` is the input that is offered, or null.
  void tick(BeatModel& model, const Word* beat, bool out_ready);
  void reset();
  void visit_state(StateVisitor& visitor);

 private:
  struct Slot {
    bool is_valid;
    std::vector<Word> beat;
  };

  struct Queue {
    std::vector<std::vector<Word>> ring;
    std::size_t head = 0;
    std::size_t count = 0;

    const std::vector<Word>& front() const { return ring[head]; }
    void push(const Word* beat) {
      std::vector<Word>& back = ring[(head + count++) % ring.size()];
      std::copy_n(beat, back.size(), back.begin());
    }
    void pop() {
      head = (head + 1) % ring.size();
      --count;
    }
  };

  bool may_start(bool out_ready) const {
    return buffer_.kind == BufferKind::none ? !is_offering() || out_ready : has_room_;
  }
  // A double-buffered array is busy only once a second run's results wait whole.
  bool is_busy() const { return overlaps_ ? unstarted_.count >= result_beats_ : unstarted_.count > 0; }

  BufferSpec buffer_;
  bool overlaps_;
  std::size_t result_beats_;
  Queue unstarted_;
  std::vector<Slot> stages_;  // a ring
  std::size_t leaving_ = 0;
  Queue buffered_;
  int started_ = 0;        // and not yet taken
  bool has_room_ = false;  // a register, so it is low for one clock after a reset
};

}  // namespace mxhw::detail
