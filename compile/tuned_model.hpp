// A tuned model's bits, as an engine takes them.
#pragma once

#include <filesystem>
#include <map>
#include <mxhw/program.hpp>

#include "checkpoint/formats/tuned_folder.hpp"
#include "compile/formats.hpp"
#include "model/spec/options.hpp"

namespace mxhw::compile {

// Of one of attention's operands.
struct Calibration {
  Config config;  // of the product, as it was calibrated
  int base = 0;
  float global_scale = 1;
};

class TunedModel {
 public:
  explicit TunedModel(const std::filesystem::path& folder);

  // Of an engine that has the formats of all its matrices.
  detail::TypedOptions options() const;

  // Its formats, and its bases or global scales. Attention has its own only once `attention` is filled.
  program::Product product(const Formats& formats, const TracedStep& step, const TracedProduct& traced) const;

  const io::Tensor& weights(const std::string& name) const;
  // The quantiser takes the tokens' global scale as 1, so the gains include it.
  io::TunedVectors vectors(const program::Product& layer) const;

  const std::filesystem::path folder;
  std::optional<std::map<std::string, Calibration>> attention;  // by the operand's name

 private:
  program::Encoding operand(const Formats& formats, const std::string& name, FormatPair pair,
                            bool is_cache) const;

  std::vector<io::Tensor> layers_;
  std::map<std::string, std::size_t> numbers_;
};

struct TuningText {
  std::string file;
  int tokens = 0;
};

// Tunes the traced float model for these formats, in the cache, where an interrupted tuning goes on and a
// finished one serves any other tile or bus. Returns its folder.
std::filesystem::path tune_for(const Formats& formats, const Trace& trace,
                               const std::vector<std::string>& exclude, const TuningText& text, int threads);

}  // namespace mxhw::compile
