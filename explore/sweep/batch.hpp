// A sweep as a folder of independent jobs, for GNU parallel or Slurm to run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "explore/report.hpp"

namespace mxhw::explore {

// Writes the plan, a copy of the library and the engines' job files. Returns the commands to go on with.
std::string emit_batch(const std::filesystem::path& folder, const Flow& flow,
                       const std::vector<Request>& requests, const Study& study,
                       const std::optional<Workload>& workload);

// Its jobs are counted from 1: the points, and then the arithmetics to evaluate.
class Batch {
 public:
  // Throws Error if emit_batch did not write the folder.
  explicit Batch(std::filesystem::path folder);

  std::size_t size() const { return requests_.size() + arithmetics_.size(); }
  bool has_workload() const { return workload_.has_value(); }
  bool is_of_engines() const { return study_.rates; }
  bool has_energy() const { return study_.activity.has_value(); }

  // Does a job, unless it has succeeded before, and returns its error or "". Any number may run at once. What
  // release 0.1.0 measured is measured again, and replaced only if that succeeds.
  std::string run(std::size_t number, const Study::Simulate& simulate, int threads) const;

  // Every point. One whose job left no result has failed. This needs no tools.
  Report collect() const;

 private:
  std::filesystem::path result_file(std::size_t number) const;
  std::filesystem::path log_file_of(std::size_t number) const;
  std::string why_missing(std::size_t number) const;
  void store(std::size_t number, const std::string& text) const;

  Result stored_result(std::size_t number) const;
  std::string run_point(std::size_t number, const Study::Simulate& simulate) const;
  Quality stored_quality(std::size_t number) const;
  std::string run_quality(std::size_t number, const Workload& workload, int threads) const;

  std::filesystem::path folder_;
  std::string plan_hash_;
  Provenance provenance_;
  std::chrono::seconds time_limit_{};
  Study study_;
  std::vector<Request> requests_;
  std::optional<Workload> workload_;
  std::string workload_hash_;
  std::vector<std::string> arithmetics_;
};

}  // namespace mxhw::explore
