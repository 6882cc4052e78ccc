// The order in which the engine works through a job, as rtl/lib/mx_walker.v describes it.
#pragma once

#include <algorithm>

#include "model/engine/job.hpp"

namespace mxhw::detail {

class Runs {
 public:
  Runs(const Config& config, const Job& job);

  bool is_live() const { return group_ < tokens_; }
  void next();

  std::uint64_t first_row() const { return band_ + row_in_band_; }
  std::uint64_t first_token() const { return token_; }
  std::uint64_t rows() const {
    return std::min({panel_rows, band_rows_ - row_in_band_, all_rows_ - first_row()});
  }
  std::uint64_t cols() const { return std::min(panel_cols, tokens_ - token_); }
  bool ends_band() const { return first_row() + rows() == std::min(band_ + band_rows_, all_rows_); }

  bool is_last() const { return ends_band() && is_last_band() && token_ + panel_cols >= tokens_; }

  // Whether this is the first run, or the last, to use the panel that an operand's buffer holds.
  bool fetches(bool is_b) const;
  bool releases(bool is_b) const;

  const std::uint64_t panel_rows, panel_cols;
  const std::uint64_t blocks_in_a_beat;
  const std::uint64_t beats;  // in a row
  const std::uint64_t slots;

 private:
  bool ends_group() const { return token_ + panel_cols >= std::min(group_ + group_tokens_, tokens_); }
  bool is_last_band() const { return band_ + band_rows_ >= all_rows_; }

  std::uint64_t all_rows_, tokens_, band_rows_;
  bool keeps_a_, keeps_b_;
  std::uint64_t group_tokens_;
  std::uint64_t group_ = 0, band_ = 0, token_ = 0, row_in_band_ = 0;
};

}  // namespace mxhw::detail
