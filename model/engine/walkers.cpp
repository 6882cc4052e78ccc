#include "model/engine/walkers.hpp"

namespace mxhw::detail {
namespace {

namespace at = engine_register;

constexpr int group_clocks = 2;

}  // namespace

Run Walker::run_of_beats(const OperandShape& side, int bits, std::uint32_t base, std::uint32_t stride) const {
  const bool is_scales = kind_ == ReadKind::a_scales || kind_ == ReadKind::b_scales;
  const std::uint64_t pitch = is_scales ? side.scale_pitch() : side.element_pitch(bits);
  return run_at(base, panel_ * plan_->settings[stride] + beat_ * pitch, beats_ * pitch);
}

void WeightsWalker::start(const Plan& plan) {
  *this = WeightsWalker(*shape_);
  plan_ = &plan;
  step_ = Step::sizing;
  tokens_left_ = plan.b_panels;
  settling_ = group_clocks;
}

Run WeightsWalker::run() const {
  const std::uint64_t bias_bytes = std::uint64_t{4} * shape_->panel_rows;
  if (kind_ == ReadKind::bias) return run_at(at::bias, panel_ * bias_bytes, bias_bytes);
  return run_of_beats(shape_->a, plan_->a_bits, kind_ == ReadKind::a_scales ? at::a_scales : at::a_elements,
                      at::a_stride);
}

std::uint32_t WeightsWalker::tick(std::uint32_t room, bool is_granted) {
  switch (step_) {
    case Step::sizing:
      if (settling_-- > 0) break;
      beats_ = std::min<std::uint32_t>(shape_->a.segment(), plan_->blocks * shape_->turns - beat_);
      slots_ = (plan_->is_paired ? (beats_ + 1) / 2 : beats_) + (has_bias() ? shape_->turns : 0);
      step_ = Step::reserving;
      break;
    case Step::reserving:
      is_starved_ = room < slots_;
      if (is_starved_) break;
      step_ = Step::asking;
      kind_ = has_bias() ? ReadKind::bias : ReadKind::a_scales;
      return slots_;
    case Step::asking:
      if (!is_granted) break;
      if (kind_ == ReadKind::a_elements) move_on();
      kind_ = kind_ == ReadKind::bias ? ReadKind::a_scales : ReadKind::a_elements;
      break;
    case Step::idle:
      break;
  }
  return 0;
}

void WeightsWalker::move_on() {
  step_ = Step::sizing;
  settling_ = 0;
  if ((beat_ += beats_) < plan_->blocks * shape_->turns) return;
  beat_ = 0;
  if (++panel_ < plan_->a_panels) return;
  panel_ = 0;
  settling_ = group_clocks;
  if ((tokens_left_ -= group_size(tokens_left_, plan_->most_passes)) == 0) step_ = Step::idle;
}

void TokensWalker::start(const Plan& plan) {
  *this = TokensWalker(*shape_);
  plan_ = &plan;
  step_ = Step::sizing;
}

Run TokensWalker::run() const {
  const std::uint64_t size = shape_->block_size;
  if (kind_ == ReadKind::offsets)
    return run_at(at::offsets, beat_ * size * shape_->value_bytes, size * shape_->value_bytes);
  if (kind_ == ReadKind::gains) return run_at(at::gains, beat_ * size, size);
  if (!plan_->loads_floats())
    return run_of_beats(shape_->b, plan_->b_bits, kind_ == ReadKind::b_scales ? at::b_scales : at::b_elements,
                        at::b_stride);
  const std::uint64_t bytes = size * plan_->float_bytes();
  Run floats = run_at(at::b_elements, token_ * plan_->settings[at::b_stride] + beat_ * bytes, bytes);
  floats.panel = token_;
  return floats;
}

TokensWalker::Reservation TokensWalker::tick(std::uint32_t room, bool may_quantise, bool is_granted) {
  if (step_ == Step::sizing) {
    beats_ = plan_->loads_floats() ? 1 : std::min<std::uint32_t>(shape_->b.segment(), plan_->blocks - beat_);
    slots_ = plan_->has(engine_mode::quantise) ? 0 : plan_->is_paired ? (beats_ + 1) / 2 : beats_;
    is_in_first_group_ = panel_ < plan_->most_passes;
    step_ = Step::reserving;
  } else if (step_ == Step::reserving) {
    is_starved_ = room < slots_ || (plan_->loads_floats() && !may_quantise);
    if (is_starved_) return {};
    step_ = Step::asking;
    token_ = panel_ * plan_->made_shape.lanes;
    kind_ = plan_->loads_floats() ? ReadKind::offsets : ReadKind::b_scales;
    if (plan_->loads_floats() && !plan_->has(engine_mode::adjust)) go_to_floats();
    return {slots_, plan_->loads_floats()};
  } else if (is_granted) {
    follow_grant();
  }
  return {};
}

void TokensWalker::follow_grant() {
  if (kind_ == ReadKind::b_elements || kind_ == ReadKind::last_floats) return move_on();
  if (kind_ == ReadKind::floats) ++token_;
  if (kind_ == ReadKind::floats || kind_ == ReadKind::gains) return go_to_floats();
  kind_ = kind_ == ReadKind::offsets ? ReadKind::gains : ReadKind::b_elements;
}

void TokensWalker::go_to_floats() {
  const bool is_last = (token_ + 1) % plan_->made_shape.lanes == 0 || token_ + 1 == plan_->tokens;
  kind_ = is_last ? ReadKind::last_floats : ReadKind::floats;
}

void TokensWalker::move_on() {
  step_ = Step::sizing;
  if ((beat_ += beats_) < plan_->blocks) return;
  beat_ = 0;
  if (!plan_->keeps_b && ++repeat_ < plan_->a_panels) return;
  repeat_ = 0;
  if (++panel_ == plan_->b_panels) step_ = Step::idle;
}

}  // namespace mxhw::detail
