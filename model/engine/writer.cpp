#include "model/engine/writer.hpp"

#include <utility>

namespace mxhw::detail {

Writer::Events Writer::tick(const Run* entering, Piece piece, std::uint64_t clock) {
  Events events;
  const bool asks = pipe_.has_burst() && next_.bytes == 0 && unanswered_ < EngineShape::writes_in_flight;
  const bool is_taken = takes_piece();
  if (places()) {
    const std::uint32_t reach = cursor_ + piece_.bytes;
    const bool ends_word = reach >= word_bytes_ || piece_.ends_run;
    cursor_ = ends_word ? 0 : reach;
    piece_.bytes = reach - std::min(reach, word_bytes_);
    events.offers = ends_word && --words_left_ == 0;
    if (events.offers) offer(clock);
  }
  if (is_taken) waiting_ = piece;
  if (piece_.bytes == 0) piece_ = std::exchange(waiting_, Piece{});
  if (open_.bytes == 0 && next_.bytes != 0) {
    open_ = std::exchange(next_, Run{});
    cursor_ = open_.address & (word_bytes_ - 1);
    words_left_ = (cursor_ + open_.bytes - 1) / word_bytes_ + 1;
  }
  if (asks) {
    next_ = pipe_.burst();
    ++unanswered_;
  }
  pipe_.tick(entering, asks);
  if (!answers_.empty()) {
    events.has_error = answers_.front();
    answers_.pop_front();
    --unanswered_;
  }
  return events;
}

void Writer::offer(std::uint64_t clock) {
  offered_ = Burst{next_id_, clock + 1, true, open_.address, open_.bytes, {}};
  next_id_ += 2;
  if (!output.empty()) {
    offered_->bytes.assign(output.data() + given_, output.data() + given_ + open_.bytes);
    given_ += open_.bytes;
  }
  if (given_ == output.size()) {
    output.clear();
    given_ = 0;
  }
  open_ = {};
}

void Writer::abandon() {
  pipe_.clear();
  next_ = open_ = {};
  piece_ = waiting_ = {};
  output.clear();
  given_ = 0;
  unanswered_ = taken_.size() + answers_.size() + (offered_ ? 1 : 0);
}

std::optional<Burst> Writer::take_burst() {
  if (offered_) taken_.insert(offered_->id);
  return std::exchange(offered_, std::nullopt);
}

bool Writer::answer(std::uint64_t id, bool is_error) {
  if (taken_.erase(id) == 0) return false;
  answers_.push_back(is_error);
  return true;
}

}  // namespace mxhw::detail
