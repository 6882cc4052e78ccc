#include "model/engine/reader.hpp"

#include <utility>

namespace mxhw::detail {

Reader::Events Reader::tick(const Run* entering, std::uint32_t taken, bool is_stopping, std::uint64_t clock) {
  Events events;
  events.offers =
      pipe_.has_burst() && !is_offering_ && asked_.size() < EngineShape::reads_in_flight && !is_stopping;
  cursor_ += taken;
  has_chunk_ = has_chunk_ && cursor_ <= limit_;
  events.has_word = !has_chunk_ && !asked_.empty() && asked_.front().is_answered;
  if (events.has_word) events.has_error = !take_word();
  if (events.offers) {
    const Run part = pipe_.burst();
    const std::uint64_t first = part.address / word_bytes_;
    const auto words = static_cast<std::uint32_t>((part.address + part.bytes - 1) / word_bytes_ - first + 1);
    offered_ = Burst{2 * (first_id_ + asked_.size()),  clock + 1, false, first * word_bytes_,
                     std::size_t{words} * word_bytes_, {}};
    asked_.push_back({part, pipe_.is_final(), words});
  }
  is_offering_ = offered_.has_value();
  pipe_.tick(entering, events.offers);
  if (is_stopping) {
    pipe_.clear();
    has_chunk_ = false;
    is_last_word_ = true;
  }
  return events;
}

bool Reader::take_word() {
  Asked& head = asked_.front();
  const bool is_first = head.words_taken++ == 0;
  const bool is_last = head.words_taken == head.words;
  if (is_first && is_last_word_) {
    run_ = head.part;
    bytes_.swap(head.bytes);
  } else if (is_first) {
    run_.bytes += head.part.bytes;
    bytes_.insert(bytes_.end(), head.bytes.begin(), head.bytes.end());
  }
  has_chunk_ = true;
  is_last_word_ = is_last && head.is_final;
  cursor_ = is_first ? head.part.address & (word_bytes_ - 1) : 0;
  limit_ = (is_last ? head.part.address + head.part.bytes - 1 : ~std::uint64_t{0}) & (word_bytes_ - 1);
  const bool is_good = !head.is_error;
  if (is_last) {
    asked_.pop_front();
    ++first_id_;
  }
  return is_good;
}

std::optional<Burst> Reader::take_burst() { return std::exchange(offered_, std::nullopt); }

bool Reader::answer(std::uint64_t id, const std::uint8_t* bytes, bool is_error, bool keeps_operands) {
  const std::uint64_t index = id / 2 - first_id_;
  if (index >= asked_.size() - (offered_ ? 1 : 0) || asked_[index].is_answered) return false;
  Asked& read = asked_[index];
  if (!is_error && (keeps_operands || read.part.kind == ReadKind::entry)) {
    if (bytes == nullptr) throw Error("the answer to that read needs its bytes");
    bytes += read.part.address % word_bytes_;
    read.bytes.assign(bytes, bytes + read.part.bytes);
  }
  read.is_answered = true;
  read.is_error = is_error;
  return true;
}

}  // namespace mxhw::detail
