#include "model/engine/runs.hpp"

#include "model/spec/engine.hpp"

namespace mxhw::detail {

Runs::Runs(const Config& config, const Job& job)
    : panel_rows(config.rows * config.interleave),
      panel_cols(config.cols),
      blocks_in_a_beat(job.has_pairs ? 2 : 1),
      beats((blocks_per_row(job.pair, job.a.shape.cols) + blocks_in_a_beat - 1) / blocks_in_a_beat),
      slots(buffer_slots(config)),
      all_rows_(job.a.shape.rows),
      tokens_(job.b.shape.rows),
      band_rows_(job.stores(engine_mode::mx) ? job.pair.block_size : panel_rows),
      keeps_a_((band_rows_ + panel_rows - 1) / panel_rows * beats <= slots),
      keeps_b_(beats <= slots),
      group_tokens_(keeps_b_ ? slots / beats * panel_cols : tokens_) {}

void Runs::next() {
  const bool leaves_column = ends_band();
  row_in_band_ = leaves_column ? 0 : row_in_band_ + panel_rows;
  if (!leaves_column) return;
  if (!ends_group()) {
    token_ += panel_cols;
    return;
  }
  if (is_last_band()) group_ += group_tokens_;
  band_ = is_last_band() ? 0 : band_ + band_rows_;
  token_ = group_;
}

bool Runs::fetches(bool is_b) const {
  return is_b ? !keeps_b_ || first_row() == 0 : !keeps_a_ || token_ == group_;
}

bool Runs::releases(bool is_b) const {
  return is_b ? !keeps_b_ || (is_last_band() && ends_band()) : !keeps_a_ || ends_group();
}

}  // namespace mxhw::detail
