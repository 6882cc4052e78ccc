// What the host needs of a model: the tensors that are not the engine's, its settings and its tokenizer.
#pragma once

#include <variant>

#include "compile/tuned_model.hpp"
#include "support/process.hpp"

namespace mxhw::compile {

struct HostTensor {
  std::string name;
  std::string type;  // as torch names it
  std::vector<std::uint64_t> shape;
  std::filesystem::path file;  // of its bytes
};

class HostParts {
 public:
  // Loads the float model that was tuned.
  HostParts(const std::filesystem::path& tuned, const Trace& trace);

  std::vector<program::Region> regions() const;
  // With the model's configuration and tokenizer.
  std::filesystem::path model_folder() const { return scratch_.path() / "model"; }

  std::vector<HostTensor> tensors;
  std::map<std::string, std::variant<double, std::string>> settings;
  std::map<std::string, Calibration> attention;
  TuningText calibration;

 private:
  support::ScratchFolder scratch_;
};

}  // namespace mxhw::compile
