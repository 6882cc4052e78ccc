#include "model/engine/loader.hpp"

namespace mxhw::detail {

void Loader::start(const Plan& plan) {
  const EngineShape& shape = *shape_;
  const auto set = [&](ReadKind kind, int chunk, int slot_bytes = 0) {
    chunks_[static_cast<std::size_t>(kind)] = chunk;
    slot_bytes_[static_cast<std::size_t>(kind)] = slot_bytes;
  };
  const int beats_in_slot = plan.is_paired ? 2 : 1;
  set(ReadKind::a_scales, shape.a.scale_chunk());
  set(ReadKind::a_elements, shape.a.element_chunk(), beats_in_slot * shape.a.element_pitch(plan.a_bits));
  set(ReadKind::b_scales, shape.b.scale_chunk());
  set(ReadKind::b_elements, shape.b.element_chunk(), beats_in_slot * shape.b.element_pitch(plan.b_bits));
  set(ReadKind::bias, shape.bias_chunk(), 4 * shape.a.lanes);
  set(ReadKind::offsets, shape.offset_chunk());
  set(ReadKind::gains, shape.gain_chunk());
  set(ReadKind::floats, shape.quant_lanes * plan.float_bytes());
  set(ReadKind::last_floats, shape.quant_lanes * plan.float_bytes());
}

Loader::Taken Loader::take(const Reader& reader, const BeatBuffer& weights, const BeatBuffer& tokens,
                           BufferUse& a, BufferUse& b, std::uint64_t clock) {
  constexpr int rest_clocks = 3;  // after a beat of floats
  const Run* run = reader.run();
  if (run == nullptr) return {};
  const auto kind = static_cast<std::size_t>(run->kind);
  const std::uint32_t chunk = run->kind == ReadKind::entry ? shape_->entry_chunk() : chunks_[kind];
  const bool ends_run = reader.ends_run(chunk);
  if (slot_bytes_[kind] != 0) {
    const bool is_for_b = run->kind == ReadKind::b_elements;
    const bool ends_slot = ends_run || place_ + chunk == slot_bytes_[kind];
    if (ends_slot && !(is_for_b ? tokens : weights).is_free()) return {};
    (is_for_b ? b : a).writes = ends_slot;
    place_ = ends_slot ? 0 : place_ + chunk;
  } else if (run->kind == ReadKind::floats || run->kind == ReadKind::last_floats) {
    if (clock < floats_from_) return {};
    if (ends_run && run->kind == ReadKind::last_floats) {
      floats_from_ = clock + 1 + rest_clocks;
      beats_from_.push_back(clock + 1 + shape_->adjust_stages + shape_->quant_clocks + 1);
    }
  }
  return {chunk, ends_run};
}

void Loader::tick(bool is_claimed, bool is_buffered, bool is_sent, std::uint64_t clock) {
  if (is_sent) outbox_free_from_ = clock + 1;
  if (is_buffering_ || is_sent) {
    beats_from_.pop_front();
    --claimed_;
  }
  if (is_claimed) ++claimed_;
  is_buffering_ = is_buffered;
}

}  // namespace mxhw::detail
