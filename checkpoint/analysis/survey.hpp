// The scale statistics of one input's tensors, at each block size.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checkpoint/analysis/result.hpp"
#include "checkpoint/formats/bases_file.hpp"
#include "checkpoint/weights/selection.hpp"

namespace mxhw::analysis {

struct SurveyOptions {
  Config config;
  std::vector<int> block_sizes;
  bool is_activations = false;
  bool with_errors = false;

  // The analysed operand alone, with 8 scale bits.
  Config operand() const;
};

struct Survey {
  std::string path;
  io::Selection selection;
  SurveyOptions options;
  std::vector<Result> results;  // in the order of the block sizes

  const std::string& name(std::size_t tensor) const { return selection.taken[tensor].name; }

  // The result that recommendations rest on: that of the format's usual block size if it was asked for, or
  // else the first.
  const Result& main_result() const;

  // True of activations, but not of attention's operands, which have a row for each head too.
  bool has_row_a_token(std::size_t tensor) const;

  // 1, 2, 4, ... and last the most tokens of any tensor. Empty if no row is a token.
  std::vector<std::uint64_t> token_counts() const;

  // Other data may pass either end of a span, so the codes to spare are shared between the two.
  // NVFP4 has each tensor's g instead.
  io::Bases bases(int scale_bits) const;
};

Survey survey(std::string path, io::Selection selection, const SurveyOptions& options);

}  // namespace mxhw::analysis
