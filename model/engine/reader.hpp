// The read side of the bus: bursts go out, and their words are taken in order, a chunk at a time.
#pragma once

#include <deque>
#include <mxhw/engine.hpp>

#include "model/engine/plan.hpp"
#include "model/engine/runs.hpp"

namespace mxhw::detail {

class Reader {
 public:
  explicit Reader(const EngineShape& shape) : pipe_(shape), word_bytes_(shape.word_bytes) {}

  bool has_room() const { return pipe_.has_room(); }
  bool is_quiet() const { return asked_.empty(); }

  // The chunk that is offered, if any: its run, and whether a chunk of that size ends the run.
  const Run* run() const { return has_chunk_ ? &run_ : nullptr; }
  bool ends_run(std::uint32_t chunk) const { return is_last_word_ && cursor_ + chunk > limit_; }
  // All of that run's bytes, once its last word has come.
  const std::uint8_t* bytes() const { return bytes_.data(); }

  struct Events {
    bool offers = false;  // a new burst
    bool has_word = false;
    bool has_error = false;
  };
  // `taken` is the size of the chunk that is taken, or 0. While it is stopping, it asks for nothing.
  Events tick(const Run* entering, std::uint32_t taken, bool is_stopping, std::uint64_t clock);

  std::optional<Burst> take_burst();
  // False if no read awaits that answer.
  bool answer(std::uint64_t id, const std::uint8_t* bytes, bool is_error, bool keeps_operands);

 private:
  struct Asked {
    Run part;
    bool is_final = false;
    std::uint32_t words = 0, words_taken = 0;
    bool is_answered = false, is_error = false;
    std::vector<std::uint8_t> bytes{};
  };

  bool take_word();

  RunPipe pipe_;
  std::uint32_t word_bytes_;
  std::deque<Asked> asked_;
  std::uint64_t first_id_ = 0;  // of asked_, halved: a read's ID is even
  std::optional<Burst> offered_;
  bool is_offering_ = false;  // as arvalid, which stays for the clock in which the burst is taken

  bool has_chunk_ = false, is_last_word_ = true;
  Run run_;
  std::vector<std::uint8_t> bytes_;
  std::uint32_t cursor_ = 0, limit_ = 0;
};

}  // namespace mxhw::detail
