// The scale statistics of one input's tensors, at each block size.
#pragma once

#include <string>
#include <vector>

#include "checkpoint/analysis/scale_statistics.hpp"
#include "checkpoint/analysis/width_error.hpp"
#include "checkpoint/bases_file.hpp"
#include "checkpoint/selection.hpp"

namespace mxhw::analysis {

struct TensorResult {
  ScaleStatistics scales;
  bool has_stored_scales = false;  // it is MX already, in this format and block size
  SpanGrowth growth;               // of activations only
  std::vector<WidthError> errors;  // of 1 to 8 scale bits, if they were asked for
};

// All the tensors at one block size.
struct Result {
  Config config;
  std::vector<TensorResult> tensors;  // in the order of the selection

  int b_min() const;
  int b_min(std::size_t tensor) const { return tensors[tensor].scales.span().b_min(config); }
  int span(std::size_t tensor) const { return tensors[tensor].scales.span().size(); }
  std::vector<std::size_t> widest_first() const;
  std::vector<std::size_t> setting_b_min() const;  // widest first
  ScaleStatistics pooled() const;

  // Sums over the tensors. Bytes count elements, scales and bases, with no bit spare inside a tensor.
  std::uint64_t truncated(int scale_bits) const;
  std::uint64_t bytes(int scale_bits) const;
  WidthError error(int scale_bits) const;

  // The most SQNR that any one tensor loses against E8M0, which a sum over all of them can hide.
  double worst_loss_db(int scale_bits) const;

  // Of the tensors' first rows: the widest span, and the mean S.
  Span widest_of_first(std::uint64_t rows) const;
  double mean_span_of_first(std::uint64_t rows) const;
};

struct SurveyOptions {
  Config config;
  std::vector<int> block_sizes;
  bool is_activations = false;
  bool with_errors = false;

  Config operand() const { return is_activations ? config.operand_b() : config; }
};

struct Survey {
  std::string path;
  io::Selection selection;
  SurveyOptions options;
  std::vector<Result> results;  // in the order of the block sizes

  const std::string& name(std::size_t tensor) const { return selection.taken[tensor].name; }

  // The result that recommendations rest on: that of OCP's block size if it was asked for, or else the first.
  const Result& main_result() const;

  // 1, 2, 4, ... and last the most rows of any tensor.
  std::vector<std::uint64_t> token_counts() const;

  // Other data may pass either end of a span, so the codes to spare are shared between the two.
  io::Bases bases(int scale_bits) const;
};

Survey survey(std::string path, io::Selection selection, const SurveyOptions& options);

}  // namespace mxhw::analysis
