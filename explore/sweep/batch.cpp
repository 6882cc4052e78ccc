#include "explore/sweep/batch.hpp"

#include <fmt/format.h>

#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "explore/json.hpp"
#include "explore/sweep/choice.hpp"
#include "support/cache.hpp"
#include "support/output_folder.hpp"
#include "support/process.hpp"
#include "support/python.hpp"
#include "synth/flow/fingerprint.hpp"

namespace mxhw::explore {
namespace fs = std::filesystem;
namespace {

using support::shell_quote;

constexpr int plan_version = 6;                 // release 0.1.0 wrote 1 to 3
constexpr std::size_t most_array_tasks = 1000;  // Slurm's default MaxArraySize is 1001

constexpr const char* point_script = R"(#!/bin/sh
# Does the job whose number is given.
folder={folder}
mkdir -p "$folder/logs"
exec {program} sweep --run "$folder" --point "$1" >>"$folder/logs/$1.log" 2>&1
)";

// No path is in an #SBATCH line, which has its own quoting and patterns.
constexpr const char* slurm_script = R"(#!/bin/sh
#SBATCH --job-name=mxhw-sweep
#SBATCH --array=1-{tasks}
#SBATCH --output=/dev/null
status=0
for point in $(seq "$SLURM_ARRAY_TASK_ID" {tasks} {points}); do
  sh {point_script} "$point" || status=1
done
exit "$status"
)";

// With paths that hold from any folder.
Json activity_to_json(const tb::Activity& activity) {
  const auto anchored = [](const std::string& path) {
    return path.empty() ? path : fs::absolute(path).string();
  };
  return {{"data", activity.is_checkpoint() ? anchored(activity.data) : activity.data},
          {"activations", anchored(activity.activations)},
          {"include", activity.selection.include},
          {"exclude", activity.selection.exclude},
          {"axis", activity.selection.axis ? Json(*activity.selection.axis) : Json()}};
}

tb::Activity activity_from_json(const Json& json) {
  tb::Activity activity{
      json.at("data"), json.at("activations"), {json.at("include"), json.at("exclude"), {}}};
  if (!json.at("axis").is_null()) activity.selection.axis = json["axis"].get<int>();
  return activity;
}

// What a plan of release 0.1.0 has in place of Workload::hash().
std::string hash_by_sizes_and_times(const Workload& workload) {
  std::set<std::string> files;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(workload.model, no_folder)) {
    if (!entry.is_regular_file()) continue;
    files.insert(fmt::format("{} {} {}\n", entry.path().filename().string(), entry.file_size(),
                             entry.last_write_time().time_since_epoch().count()));
  }
  const std::string numbers = fmt::format("{} {}", workload.tokens, workload.context);
  const std::string words = support::read_text(workload.text);
  std::vector<std::string_view> parts = {workload.model, numbers, words};
  parts.insert(parts.end(), files.begin(), files.end());
  return support::content_hash(parts);
}

Json make_plan(const Flow& flow, const std::vector<Request>& requests, const Study& study,
               const std::optional<Workload>& workload) {
  Json plan = {{"version", plan_version},
               {"mxhw", version()},
               {"tools", Provenance::of(flow)},
               {"library_hash", flow.tools().library().hash},
               {"time_limit", flow.tools().time_limit().count()},
               {"by_module", study.by_module},
               {"parts", study.parts},
               {"fpga", study.fpga},
               {"noise", study.reorderings},
               {"points", requests}};
  for (const std::string& text : flow.tools().sram().texts)
    plan["sram_hashes"].push_back(support::content_hash({text}));
  if (workload) plan.update({{"workload", *workload}, {"workload_hash", workload->hash()}});
  if (workload && workload->serving) plan["workload"]["trace"] = workload->serving->trace;
  if (study.activity) plan["energy"] = activity_to_json(*study.activity);
  return plan;
}

}  // namespace

std::string emit_batch(const fs::path& folder, const Flow& flow, const std::vector<Request>& requests,
                       const Study& study, const std::optional<Workload>& workload) {
  const fs::path absolute = fs::absolute(folder);
  if (absolute.string().find('\n') != std::string::npos) {
    throw Error("--emit: GNU parallel reads one job a line, so the folder's path cannot hold a line break");
  }
  const std::string script = shell_quote((absolute / "point.sh").string());
  const std::size_t count = requests.size() + (workload ? distinct_arithmetics(requests).size() : 0);
  std::string jobs;
  for (std::size_t number = 1; number <= count; ++number) jobs += fmt::format("sh {} {}\n", script, number);
  std::map<std::string, std::string> files = {
      {"plan.json", json_text(make_plan(flow, requests, study, workload))},
      {"cells.lib", flow.tools().library().text},
      {"jobs.txt", jobs},
      {"point.sh", fmt::format(point_script, fmt::arg("folder", shell_quote(absolute.string())),
                               fmt::arg("program", shell_quote(support::own_program().string())))},
      {"slurm.sh", fmt::format(slurm_script, fmt::arg("tasks", std::min(count, most_array_tasks)),
                               fmt::arg("points", count), fmt::arg("point_script", script))}};
  for (const std::string& text : flow.tools().sram().texts)
    files[fmt::format("sram/{:04}.lib", &text - flow.tools().sram().texts.data())] = text;
  support::write_files(folder, "the jobs of a sweep", files, {"slurm.sh"});
  return fmt::format(
      "# Run the {} jobs with either of\nparallel < {}\nsbatch {}\n# and then\nmxhw sweep --collect {}\n",
      count, shell_quote((absolute / "jobs.txt").string()), shell_quote((absolute / "slurm.sh").string()),
      shell_quote(absolute.string()));
}

Batch::Batch(fs::path folder) : folder_(std::move(folder)) {
  const fs::path file = folder_ / "plan.json";
  const std::string text = support::read_text(file);
  plan_hash_ = synth::fingerprint(text);
  try {
    const Json plan = Json::parse(text);
    if (plan.at("version") > plan_version) throw Error("it is of a newer version");
    provenance_ = plan.at("tools");
    time_limit_ = std::chrono::seconds(plan.at("time_limit").get<int>());
    study_ = {plan.at("by_module"), plan.at("parts"), plan.at("fpga"), plan.at("noise")};
    if (plan.contains("energy")) study_.activity = activity_from_json(plan["energy"]);
    plan.at("points").get_to(requests_);
    if (plan.contains("workload")) {
      workload_ = plan["workload"].get<Workload>();
      workload_hash_ = plan.at("workload_hash");
      study_.rates = workload_->serving.has_value();
      arithmetics_ = distinct_arithmetics(requests_);
    }
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} is not a plan from this mxhw's --emit: {}", file.string(), error.what()));
  }
}

// Under the plan's hash, so that a folder which is used again never gives another sweep's results.
fs::path Batch::result_file(std::size_t number) const {
  return folder_ / "results" / plan_hash_ / fmt::format("{}.json", number);
}

fs::path Batch::log_file_of(std::size_t number) const {
  return folder_ / "logs" / fmt::format("{}.log", number);
}

std::string Batch::why_missing(std::size_t number) const {
  if (!fs::exists(log_file_of(number))) return "its job has not started";
  return fmt::format("its job is still running or was killed (log: {})", log_file_of(number).string());
}

void Batch::store(std::size_t number, const std::string& text) const {
  std::error_code reported_by_the_write;
  fs::create_directories(result_file(number).parent_path(), reported_by_the_write);
  support::write_file(result_file(number), text);
}

Result Batch::stored_result(std::size_t number) const {
  const Request& request = requests_.at(number - 1);
  try {
    const Json json = Json::parse(support::read_text(result_file(number)));
    Result result{json.get<synth::Result>(), request.label};
    if (!result.failed() && !json.contains("timed_area")) {
      result.warnings = {
          "mxhw 0.1.0 measured this design. It has no GOPS/mm2 unless it was mapped for timing, as that "
          "release left the buffers out of the area. Run the jobs again to measure it afresh."};
    }
    return result;
  } catch (const std::exception&) {
    const fs::path log = log_file_of(number);
    return {failure(request, why_missing(number), fs::exists(log) ? support::read_text(log) : ""),
            request.label};
  }
}

std::string Batch::run_point(std::size_t number, const Study::Simulate& simulate) const {
  const Result stored = stored_result(number);
  if (!stored.failed() && stored.warnings.empty()) return "";

  synth::Result result;
  const Request& request = requests_.at(number - 1);
  fmt::print(stderr, "Point {}: {}\n", number, request.point.arguments());
  try {
    const fs::path sram = folder_ / "sram";
    const Flow flow({synth::load_library({folder_ / "cells.lib"}),
                     synth::load_macros(fs::exists(sram) && !fs::is_empty(sram) ? std::vector{sram}
                                                                                : std::vector<fs::path>())},
                    time_limit_);
    if (const Provenance here = Provenance::of(flow); here != provenance_) {
      throw Error(fmt::format("this node's tools are not the plan's: {}; {}", here.yosys, here.opensta));
    }
    Study study = study_;
    study.simulate = simulate;
    result = evaluate(flow, request, study);
  } catch (const Error& error) {
    result = failure(request, error.what());
  }
  if (stored.failed() || !result.failed()) store(number, json_text(result));
  return result.error;
}

Quality Batch::stored_quality(std::size_t number) const {
  try {
    Quality quality = Json::parse(support::read_text(result_file(number)));
    if (quality.error.empty() && quality.revision.empty()) {
      quality.warnings = {
          "mxhw 0.1.0 measured this loss. It gave the model no start token, kept none of eval's warnings, "
          "and may have taken the figure of an earlier model from its cache. Run the jobs again to measure "
          "it afresh."};
    }
    return quality;
  } catch (const std::exception&) {
    return {.error = why_missing(number)};
  }
}

std::string Batch::run_quality(std::size_t number, const Workload& workload, int threads) const {
  const Quality stored = stored_quality(number);
  if (stored.error.empty() && !stored.revision.empty()) return "";

  const std::string& arithmetic = arithmetics_.at(number - requests_.size() - 1);
  Quality quality;
  try {
    const Workload now = workload.anchored();
    if ((workload.revision.empty() ? hash_by_sizes_and_times(workload) : now.hash()) != workload_hash_)
      throw Error("the model or the text has changed since --emit: emit the sweep again");
    quality = measure_qualities(now, {arithmetic}, threads).at(arithmetic);
  } catch (const Error& error) {
    quality.error = error.what();
  }
  if (!stored.error.empty() || quality.error.empty()) store(number, json_text(Json(quality)));
  return quality.error;
}

std::string Batch::run(std::size_t number, const Study::Simulate& simulate, int threads) const {
  return workload_ && number > requests_.size() ? run_quality(number, *workload_, threads)
                                                : run_point(number, simulate);
}

Report Batch::collect() const {
  Report report{provenance_, {}};
  std::size_t number = 1;
  for (; number <= requests_.size(); ++number) report.results.push_back(stored_result(number));
  Qualities qualities;
  for (const std::string& arithmetic : arithmetics_) qualities[arithmetic] = stored_quality(number++);
  if (workload_) add_qualities(report, *workload_, qualities);
  return report;
}

}  // namespace mxhw::explore
