#include "model/engine/feeder.hpp"

namespace mxhw::detail {

void Feeder::start(const Plan& plan, std::uint64_t clock) {
  plan_ = &plan;
  first_b_panel_ = 0;
  is_at_bias_ = plan.has(engine_mode::bias);
  start_group(clock);
}

void Feeder::start_group(std::uint64_t clock) {
  constexpr int clocks_to_size = 3;
  panel_ = 0;
  passes_ = group_size(plan_->b_panels - first_b_panel_, plan_->most_passes);
  group_from_ = clock + clocks_to_size;
}

void Feeder::move_bias(std::uint64_t clock) {
  if (!bias_spent_at_.empty() && bias_spent_at_.front() == clock) {
    bias_spent_at_.pop_front();
    bias_is_in_use_ = false;
  }
  if (bias_is_coming_ && !bias_is_in_use_ && clock >= bias_waits_from_) {
    bias_is_coming_ = false;
    bias_is_in_use_ = true;
  }
}

bool Feeder::tick(const BeatBuffer& weights, const BeatBuffer& tokens, BufferUse& a, BufferUse& b,
                  Pages& pages, std::uint64_t clock) {
  const bool bias_has_room = !bias_is_coming_;
  move_bias(clock);
  if (plan_ == nullptr || !weights.has_slot(a.writes)) return false;
  const bool is_last_turn = turn_ + 1 == static_cast<std::uint32_t>(shape_->turns);
  if (is_at_bias_) {
    if (turn_ == 0 && !bias_has_room) return false;
    a.reads = a.releases = bias_is_coming_ = true;
    bias_waits_from_ = is_last_turn ? clock + EngineShape::read_clocks + 1 : ~std::uint64_t{0};
    is_at_bias_ = !is_last_turn;
    turn_ = is_last_turn ? 0 : turn_ + 1;
    return false;
  }

  const bool is_last_beat = beat_ + 1 == plan_->beats;
  const bool ends_run = is_last_beat && is_last_turn;
  const bool may_end = clock >= drained_from_ && (!needs_page_ || pages.size() < 2);
  if (clock < group_from_ || (turn_ == 0 && !tokens.has_slot(b.writes)) || (ends_run && !may_end))
    return false;
  a.reads = true;
  a.releases = pass_ + 1 == passes_;
  a.rewinds = ends_run && !a.releases;
  b.reads = turn_ == 0;
  b.releases = panel_ + 1 == plan_->a_panels || !plan_->keeps_b;
  b.rewinds = is_last_beat && a.releases && !b.releases;
  turn_ = is_last_turn ? 0 : turn_ + 1;
  if (is_last_turn) beat_ = is_last_beat ? 0 : beat_ + 1;
  if (ends_run) end_pass(pages, clock);
  return true;
}

void Feeder::end_pass(Pages& pages, std::uint64_t clock) {
  const std::uint32_t band = shape_->band_rows;
  const std::uint32_t lanes = shape_->b.lanes;
  if (needs_page_) {
    const std::uint32_t row = panel_ * shape_->panel_rows;
    const std::uint32_t token = first_b_panel_ * lanes;
    const bool ends_group = plan_->rows - row <= band;
    pages.push_back(
        {{row, std::min(band, plan_->rows - row), token, std::min(passes_ * lanes, plan_->tokens - token),
          ends_group, ends_group && first_b_panel_ + passes_ == plan_->b_panels}});
  }
  needs_page_ = false;
  drained_from_ = clock + shape_->drain_clocks() + 1;
  if (++pass_ < passes_) return;

  pass_ = 0;
  is_at_bias_ = plan_->has(engine_mode::bias);
  const std::uint64_t last_sums =
      clock + EngineShape::read_clocks + tile_stages_ + shape_->drain_clocks() - 1;
  if (is_at_bias_) bias_spent_at_.push_back(last_sums);
  needs_page_ = ++panel_ == plan_->a_panels || panel_ * shape_->panel_rows % band == 0;
  if (needs_page_) pages.back().full_from = last_sums + 1 + shape_->finish_stages + 1;
  if (panel_ < plan_->a_panels) return;
  first_b_panel_ += passes_;
  if (first_b_panel_ < plan_->b_panels) return start_group(clock);
  plan_ = nullptr;
}

}  // namespace mxhw::detail
