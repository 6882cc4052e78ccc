// The walk that takes a job's output from the pages, or from the quantiser, to the bus.
#pragma once

#include "model/engine/feeder.hpp"
#include "model/engine/writer.hpp"

namespace mxhw::detail {

// Reads a patch of floats along its rows, in a pipeline of two stages that moves when the bus takes a piece.
class PatchReader {
 public:
  explicit PatchReader(const EngineShape& shape) : shape_(&shape) {}

  void start(const Plan& plan, const Patch& patch);
  bool is_busy() const { return row_ < patch_.rows || settling_.bytes != 0 || arriving_.bytes != 0; }
  Piece piece() const { return arriving_; }
  void advance();

 private:
  const EngineShape* shape_;
  const Plan* plan_ = nullptr;
  Patch patch_;
  std::uint32_t row_ = 0, token_ = 0, last_bank_ = 0;
  Piece settling_, arriving_;
};

class Store {
 public:
  Store(const EngineShape& shape, bool computes) : shape_(&shape), computes_(computes), reader_(shape) {}

  void start(Job& job);
  bool is_idle() const { return step_ == Step::idle; }
  bool claims_quantiser() const { return step_ >= Step::claiming && !quantises(); }

  struct Quantiser {
    bool has_floats = false;  // on their way through it
    bool has_beat = false;    // of floats, in its outbox
  };
  struct Events {
    std::optional<Run> run;
    Piece piece;
    bool has_sent_floats = false;  // the quantiser's beat of them
    bool is_stored = false;
  };
  // It sees the writer as it is before this clock.
  Events tick(Pages& pages, Writer& writer, Quantiser quantiser, std::uint64_t clock);

 private:
  enum class Step {
    idle,
    waiting,
    sizing,
    rows,
    draining,
    finishing,
    claiming,
    filling,
    elements,
    scales,
    sending,
    moving
  };

  bool quantises() const { return job_->plan.has(engine_mode::quantise); }
  void store_floats(Pages& pages, Writer& writer, Events& events);
  void store_blocks(Pages& pages, Writer& writer, Quantiser quantiser, std::uint64_t clock, Events& events);
  Run run_of_beat(bool is_of_scales) const;
  void move_on(Pages& pages);

  const EngineShape* shape_;
  bool computes_;
  PatchReader reader_;
  Job* job_ = nullptr;
  Step step_ = Step::idle;
  Patch patch_;
  std::uint32_t row_ = 0, token_ = 0;  // within the patch; for a job that only quantises, within its tokens
  std::uint32_t factor_ = 0;           // a run's length takes a clock for each of its bits
  std::uint32_t unsent_ = 0;           // bytes of the beat
  std::uint64_t beat_from_ = 0;        // the clock
};

}  // namespace mxhw::detail
