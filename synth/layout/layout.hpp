// Takes a timed netlist through OpenROAD.
#pragma once

#include "support/output_folder.hpp"
#include "synth/flow/evaluate.hpp"

namespace mxhw::synth {

struct LayoutOptions {
  int utilisation_percent = 0;
  double wire_pf_per_um = 0;  // 0 takes each metal's from the LEF
  bool routes_in_detail = false;
};

class Layout {
 public:
  // Throws Error for a missing OpenROAD, or a file of the user's in the way, so that this comes before any
  // work.
  Layout(const Flow& flow, const LayoutOptions& options, const std::filesystem::path& folder);

  // The result must have kept its netlist. Fills the folder, and throws ToolError if a step fails or the
  // laid-out netlist differs from the model.
  LayoutFigures make(const Result& result);

 private:
  struct Step {
    const char* script;
    const char* doing;
  };

  std::vector<Step> steps() const;
  Files inputs_for(const Result& result) const;
  std::vector<std::string> outputs() const;

  const Flow& flow_;
  LayoutOptions options_;
  support::OutputFolder folder_;
  std::string version_;
};

}  // namespace mxhw::synth
