// The results that a unit owes, in order, from the untimed model.
#pragma once

#include <deque>
#include <memory>

#include "model/cycle/beat_model.hpp"
#include "tb/pins.hpp"

namespace mxhw::tb {

class Scoreboard {
 public:
  Scoreboard(Unit unit, const Config& config, const Layout& layout);

  // Returns how many output beats answer this input beat.
  int accept(const Word* beat);
  // Throws Mismatch, calling it result `number`, unless this is the oldest one owed.
  void check(const Word* outputs, std::uint64_t number);
  void retire() { owed_.pop_front(); }
  void reset();

  bool owes_results() const { return !owed_.empty(); }
  bool is_in_run() const { return run_->length > 0; }

 private:
  // The last few beats of a run, to show with a wrong result.
  struct Cause {
    std::uint64_t length = 0;
    std::deque<Words> beats;
  };

  struct Owed {
    Words beat;
    std::shared_ptr<const Cause> cause;
  };

  Config config_;
  const Layout& layout_;
  SpecifiedBits specified_;
  std::unique_ptr<detail::BeatModel> model_;
  std::shared_ptr<Cause> run_ = std::make_shared<Cause>();
  std::deque<Owed> owed_;
};

}  // namespace mxhw::tb
