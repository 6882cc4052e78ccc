// A sweep as a folder of independent jobs, for GNU parallel or Slurm to run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "synth/reports/report.hpp"

namespace mxhw::synth {

// Writes the plan, a copy of the library and the engines' job files. Returns the commands to go on with.
std::string emit_batch(const std::filesystem::path& folder, const Flow& flow,
                       const std::vector<Request>& requests, const Study& study);

class Batch {
 public:
  // Throws Error if emit_batch did not write the folder.
  explicit Batch(std::filesystem::path folder);

  std::size_t size() const { return requests_.size(); }

  // Evaluates a point, counted from 1, unless it has succeeded before. Any number of these may run at once.
  Result run(std::size_t number, const Study::Simulate& simulate) const;

  // Every point. One whose job left no result has failed. This needs no tools.
  Report collect() const;

 private:
  std::filesystem::path result_file(std::size_t number) const;
  Result stored_result(std::size_t number) const;

  std::filesystem::path folder_;
  std::string plan_hash_;
  Provenance provenance_;
  std::chrono::seconds time_limit_{};
  Study study_;
  std::vector<Request> requests_;
};

}  // namespace mxhw::synth
