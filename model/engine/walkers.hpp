// The two walks that ask for a job's operands. Each takes a clock to size a segment, and at least one to
// reserve its room, and then offers its runs.
#pragma once

#include "model/engine/plan.hpp"
#include "model/engine/runs.hpp"

namespace mxhw::detail {

class Walker {
 public:
  explicit Walker(const EngineShape& shape) : shape_(&shape) {}

  bool is_active() const { return step_ != Step::idle; }
  bool wants() const { return step_ == Step::asking; }
  // Its scales have been asked for, and their elements must come next. A walk learns of a grant a clock late.
  bool is_locked(bool is_granted) const {
    return wants() && (is_granted ? kind_ == ReadKind::a_scales || kind_ == ReadKind::b_scales
                                  : kind_ == ReadKind::a_elements || kind_ == ReadKind::b_elements);
  }

 protected:
  enum class Step { idle, sizing, reserving, asking };

  Run run_at(std::uint32_t base, std::uint64_t offset, std::uint64_t bytes) const {
    return {plan_->settings[base] + offset, static_cast<std::uint32_t>(bytes), kind_, panel_, beat_};
  }
  Run run_of_beats(const OperandShape& side, int bits, std::uint32_t base, std::uint32_t stride) const;

  const EngineShape* shape_;
  const Plan* plan_ = nullptr;
  Step step_ = Step::idle;
  ReadKind kind_ = ReadKind::entry;
  std::uint32_t panel_ = 0, beat_ = 0, beats_ = 0, slots_ = 0;
  bool is_starved_ = false;
};

class WeightsWalker : public Walker {
 public:
  using Walker::Walker;

  void start(const Plan& plan);
  bool is_urgent() const { return is_active() && !is_starved_; }
  Run run() const;
  // Returns the slots that it reserves.
  std::uint32_t tick(std::uint32_t room, bool is_granted);

 private:
  void move_on();
  bool has_bias() const { return beat_ == 0 && plan_->has(engine_mode::bias); }

  std::uint32_t tokens_left_ = 0;  // in panels
  int settling_ = 0;               // clocks until the group's size is known
};

class TokensWalker : public Walker {
 public:
  using Walker::Walker;

  void start(const Plan& plan);
  bool is_urgent() const { return is_active() && is_in_first_group_ && !is_starved_; }
  Run run() const;

  struct Reservation {
    std::uint32_t slots = 0;
    bool claims_quantiser = false;
  };
  Reservation tick(std::uint32_t room, bool may_quantise, bool is_granted);

 private:
  void follow_grant();
  void move_on();
  void go_to_floats();

  std::uint32_t repeat_ = 0, token_ = 0;
  bool is_in_first_group_ = true;
};

}  // namespace mxhw::detail
