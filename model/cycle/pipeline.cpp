#include "model/cycle/pipeline.hpp"

namespace mxhw::detail {

Pipeline::Pipeline(Unit unit, const Config& config, std::size_t beat_words)
    : buffer_(buffer_of(unit, config)),
      overlaps_(overlaps_drain(unit, config)),
      result_beats_(result_beats(unit, config)),
      unstarted_{{(overlaps_ ? 2 : 1) * result_beats_, std::vector<Word>(beat_words)}},
      stages_(config.stages, Slot{false, std::vector<Word>(beat_words)}),
      buffered_{{std::max<std::size_t>(buffer_.depth, 1), std::vector<Word>(beat_words)}} {}

void Pipeline::tick(BeatModel& model, const Word* beat, bool out_ready) {
  const bool starts = may_start(out_ready);
  const bool moves = starts || buffer_.kind == BufferKind::credits;
  const bool is_taken = is_offering() && out_ready;
  if (beat != nullptr && is_ready(out_ready)) {
    for (int index = 0, answers = model.accept(beat); index < answers; ++index)
      unstarted_.push(model.answer(index));
  }

  Slot& slot = stages_[leaving_];
  if (moves && slot.is_valid) buffered_.push(slot.beat.data());
  if (is_taken) {
    buffered_.pop();
    --started_;
  }
  if (moves) {
    slot.is_valid = starts && unstarted_.count > 0;
    if (slot.is_valid) {
      slot.beat = unstarted_.front();
      unstarted_.pop();
      ++started_;
    }
    leaving_ = (leaving_ + 1) % stages_.size();
  }
  has_room_ = buffer_.kind == BufferKind::credits ? started_ < buffer_.depth : buffered_.count == 0;
}

void Pipeline::reset() {
  unstarted_.count = buffered_.count = 0;
  for (Slot& slot : stages_) slot.is_valid = false;
  started_ = 0;
  has_room_ = false;
}

void Pipeline::visit_state(StateVisitor& visitor) {
  for (Queue* queue : {&unstarted_, &buffered_}) {
    visitor.visit(queue->ring);
    visitor.visit(queue->head);
    visitor.visit(queue->count);
  }
  for (Slot& slot : stages_) {
    visitor.visit(slot.is_valid);
    visitor.visit(slot.beat);
  }
  visitor.visit(leaving_);
  visitor.visit(started_);
  visitor.visit(has_room_);
}

}  // namespace mxhw::detail
