// The write side of the bus: runs become bursts, and pieces of their bytes become words.
#pragma once

#include <deque>
#include <mxhw/engine.hpp>
#include <set>

#include "model/engine/runs.hpp"

namespace mxhw::detail {

struct Piece {
  std::uint32_t bytes = 0;  // 0 for none
  bool ends_run = false;
};

class Writer {
 public:
  explicit Writer(const EngineShape& shape) : pipe_(shape), word_bytes_(shape.word_bytes) {}

  bool has_room() const { return pipe_.has_room(); }
  bool takes_piece() const { return waiting_.bytes == 0; }
  bool is_quiet() const { return pipe_.is_empty() && unanswered_ == 0; }

  struct Events {
    bool offers = false;  // a new burst
    bool has_error = false;
  };
  // The piece is taken only if takes_piece().
  Events tick(const Run* entering, Piece piece, std::uint64_t clock);
  // Forgets whatever memory has not been offered.
  void abandon();

  std::optional<Burst> take_burst();
  // False if no write awaits that answer.
  bool answer(std::uint64_t id, bool is_error);

  // The bytes of the runs, in order. It stays empty if the engine only keeps time.
  std::vector<std::uint8_t> output;

 private:
  bool places() const { return open_.bytes != 0 && !offered_ && piece_.bytes != 0; }
  void offer(std::uint64_t clock);

  RunPipe pipe_;
  std::uint32_t word_bytes_;
  Run next_, open_;  // bursts, with no bytes for none
  std::uint32_t cursor_ = 0, words_left_ = 0;
  Piece piece_, waiting_;
  std::size_t given_ = 0;  // of `output`
  std::optional<Burst> offered_;
  std::uint64_t next_id_ = 1;  // a write's is odd
  std::set<std::uint64_t> taken_;
  std::deque<bool> answers_;  // whether each is an error
  std::size_t unanswered_ = 0;
};

}  // namespace mxhw::detail
