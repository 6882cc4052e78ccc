// What the JSON of `mxhw analyze` says about the designs of a sweep.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explore/metrics.hpp"

namespace mxhw::explore {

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
  int scale_mantissa = 0;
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

  // Empty unless that operand was analysed in the design's format, scale mantissa and block size.
  std::optional<Loss> loss(const Point& point, bool activations) const;

  // Of the designs that give the same values as E8M0 on everything analysed, the best by that metric, or
  // null.
  const Result* best_as_e8m0(const std::vector<Result>& results, const Metric& by) const;

  // Names those designs, or says why there is none, and what the choice does not cover.
  std::vector<std::string> advice(const std::vector<Result>& results) const;

 private:
  void add_file(const std::string& file);
  std::optional<bool> equals_e8m0(const Point& point) const;

  std::vector<Analysed> analysed_;
  std::vector<std::string> caveats_;
};

}  // namespace mxhw::explore
