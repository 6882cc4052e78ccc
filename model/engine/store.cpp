#include "model/engine/store.hpp"

#include <utility>

namespace mxhw::detail {

namespace at = engine_register;

void PatchReader::start(const Plan& plan, const Patch& patch) {
  plan_ = &plan;
  patch_ = patch;
  row_ = token_ = 0;
}

void PatchReader::advance() {
  const bool was_reading = settling_.bytes != 0;
  arriving_ = std::exchange(settling_, Piece{});
  if (row_ == patch_.rows) return;
  const std::uint32_t lanes = shape_->result_lanes;
  const std::uint32_t bank = (token_ / lanes + row_ * (shape_->b.lanes / lanes)) % 2;
  if (std::exchange(last_bank_, bank) == bank && was_reading) return;
  const bool ends_row = token_ + lanes >= patch_.tokens;
  settling_ = {std::min(lanes, patch_.tokens - token_) * plan_->result_bytes(),
               ends_row && (!plan_->is_dense || row_ + 1 == patch_.rows)};
  token_ = ends_row ? 0 : token_ + lanes;
  if (ends_row) ++row_;
}

void Store::start(Job& job) {
  job_ = &job;
  step_ = Step::waiting;
  patch_ = {};
  row_ = token_ = 0;
}

Store::Events Store::tick(Pages& pages, Writer& writer, Quantiser quantiser, std::uint64_t clock) {
  Events events;
  if (step_ >= Step::claiming) {
    store_blocks(pages, writer, quantiser, clock, events);
  } else if (step_ == Step::finishing) {
    events.is_stored = writer.is_quiet();
    if (events.is_stored) step_ = Step::idle;
  } else if (step_ > Step::waiting) {
    store_floats(pages, writer, events);
  } else if (step_ == Step::waiting && quantises()) {
    step_ = Step::filling;
  } else if (step_ == Step::waiting && !pages.empty() && clock >= pages.front().full_from) {
    patch_ = pages.front().patch;
    row_ = token_ = 0;
    factor_ = job_->plan.is_dense ? patch_.tokens : 1;
    if (computes_) job_->compute(patch_);
    step_ = job_->plan.has(engine_mode::mx) ? Step::claiming : Step::sizing;
  }
  return events;
}

void Store::store_floats(Pages& pages, Writer& writer, Events& events) {
  const Plan& plan = job_->plan;
  if (step_ == Step::sizing) {
    if ((factor_ /= 2) != 0) return;
    reader_.start(plan, patch_);
    if (computes_) job_->give_floats(writer.output);
    step_ = Step::rows;
    return;
  }
  if (step_ == Step::draining && !reader_.is_busy()) {
    pages.pop_front();
    step_ = patch_.ends_job ? Step::finishing : Step::waiting;
  } else if (step_ == Step::rows && writer.has_room()) {
    const std::uint32_t rows = plan.is_dense ? patch_.rows : 1;
    const std::uint64_t offset = (patch_.first_row + row_) * plan.settings[at::out_stride] +
                                 std::uint64_t{patch_.first_token} * plan.result_bytes();
    events.run = Run{plan.settings[at::output] + offset, rows * patch_.tokens * plan.result_bytes()};
    if ((row_ += rows) == patch_.rows) step_ = Step::draining;
  }
  events.piece = reader_.piece();
  if (writer.takes_piece()) reader_.advance();
}

Run Store::run_of_beat(bool is_of_scales) const {
  const Plan& plan = job_->plan;
  const OperandShape& side = plan.made_shape;
  const std::uint64_t panel = (patch_.first_token + token_) / side.lanes;
  const std::uint64_t block = (patch_.first_row + row_) / shape_->block_size;
  const int bits = plan.made.format.bits;
  return {plan.settings[is_of_scales ? at::out_scales : at::output] + panel * plan.settings[at::out_stride] +
              block * (is_of_scales ? side.scale_pitch() : side.element_pitch(bits)),
          static_cast<std::uint32_t>(is_of_scales ? side.scale_bytes() : side.element_bytes(bits))};
}

void Store::store_blocks(Pages& pages, Writer& writer, Quantiser quantiser, std::uint64_t clock,
                         Events& events) {
  const OperandShape& side = job_->plan.made_shape;
  switch (step_) {
    case Step::claiming: {
      if (quantiser.has_floats) return;
      // A read on every second clock, and three more for the last one's values to reach the quantiser.
      const std::uint64_t tokens = std::min<std::uint32_t>(side.lanes, patch_.tokens - token_);
      const std::uint64_t reads =
          tokens * shape_->block_size / std::min(shape_->result_lanes, shape_->quant_lanes);
      beat_from_ = clock + 2 * reads + 3 + shape_->quant_clocks + EngineShape::outbox_clocks;
      step_ = Step::filling;
      return;
    }
    case Step::filling:
      if (quantises() ? !quantiser.has_beat : clock < beat_from_) return;
      if (computes_ && quantises())
        job_->give_beat_of_tokens(token_ / side.lanes, row_ / shape_->block_size, writer.output);
      if (computes_ && !quantises()) job_->give_beat_of_results(row_, token_, writer.output);
      unsent_ = run_of_beat(false).bytes + side.scale_bytes();
      step_ = Step::elements;
      return;
    case Step::elements:
    case Step::scales:
      if (!writer.has_room()) return;
      events.run = run_of_beat(step_ == Step::scales);
      step_ = step_ == Step::elements ? Step::scales : Step::sending;
      return;
    case Step::sending: {
      const std::uint32_t of_scales = side.scale_bytes();
      const std::uint32_t in_run = unsent_ > of_scales ? unsent_ - of_scales : unsent_;
      const std::uint32_t bytes = std::min<std::uint32_t>(in_run, 4 * shape_->result_lanes);
      events.piece = {bytes, bytes == in_run};
      if (!writer.takes_piece() || (unsent_ -= bytes) != 0) return;
      step_ = Step::moving;
      return;
    }
    default:
      events.has_sent_floats = quantises();
      return move_on(pages);
  }
}

void Store::move_on(Pages& pages) {
  const Plan& plan = job_->plan;
  if (quantises()) {
    step_ = Step::filling;
    if ((row_ += shape_->block_size) < plan.depth) return;
    row_ = 0;
    step_ = (token_ += plan.made_shape.lanes) < plan.tokens ? Step::waiting : Step::finishing;
    return;
  }
  step_ = Step::claiming;
  if ((token_ += plan.made_shape.lanes) < patch_.tokens) return;
  token_ = 0;
  if ((row_ += shape_->block_size) < patch_.rows) return;
  pages.pop_front();
  step_ = patch_.ends_job ? Step::finishing : Step::waiting;
}

}  // namespace mxhw::detail
