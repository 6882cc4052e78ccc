// What the JSON of `mxhw analyze` says about the designs of a sweep.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "synth/flow/evaluate.hpp"

namespace mxhw::synth {

struct AnalysedTensor {
  int span = 0;
  bool has_non_finite_block = false;
  std::int64_t row_length = 0;  // along the blocked axis
};

// One operand's tensors, in one format and block size.
struct Analysed {
  bool is_activations = false;
  Format format;
  std::string scale_rule;
  int block_size = 0;
  std::vector<AnalysedTensor> tensors;
  std::map<int, double> sqnr_db;  // by scale width, where the errors were measured and are not nil
};

// What a design does to one operand.
struct Loss {
  int truncated_tensors = 0;  // or with a NaN that the scale cannot hold
  bool has_too_long_row = false;
  std::optional<double> sqnr_db;
};

class Analysis {
 public:
  // Throws Error for a file that `mxhw analyze --json` did not write.
  explicit Analysis(const std::vector<std::string>& files);

  bool empty() const { return analysed_.empty(); }
  bool covers(bool activations) const;

  // Empty unless that operand was analysed in the design's format and block size.
  std::optional<Loss> loss(const Point& point, bool activations) const;

  // The smallest design that truncates no block of anything analysed, or null.
  const Result* cheapest_lossless(const std::vector<Result>& results) const;

  // Names that design, or says why there is none, and what the choice does not cover.
  std::vector<std::string> advice(const std::vector<Result>& results) const;

 private:
  std::optional<bool> is_lossless(const Point& point) const;

  std::vector<Analysed> analysed_;
};

}  // namespace mxhw::synth
