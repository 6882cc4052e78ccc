#include "tb/simulate.hpp"

#include <fmt/format.h>

#include <fstream>
#include <optional>

#include "support/output_file.hpp"
#include "tb/engine/jobs.hpp"

namespace mxhw::tb {
namespace {

void copy_into(const std::filesystem::path& source, support::OutputFile& target) {
  std::ifstream stream(source, std::ios::binary);
  std::string buffer(1 << 20, '\0');
  while (stream.read(buffer.data(), static_cast<std::streamsize>(buffer.size())).gcount() > 0) {
    target.write(std::string_view(buffer).substr(0, stream.gcount()));
  }
  target.commit();
}

Result run_jobs(Device& device, const Config& config, const SimOptions& options) {
  return with_host(device, config, options.seed, [&](EngineHost& host, Result& result) {
    result.jobs = run_random_jobs(host, config, options.seed, options.jobs);
    result.counts.vectors = options.jobs;
  });
}

}  // namespace

Result with_host(Device& device, const Config& config, std::uint64_t seed,
                 const std::function<void(EngineHost&, Result&)>& use) {
  Result result;
  try {
    EngineHost host(device, config, seed);
    use(host, result);
    result.counts.clocks = host.clocks();
  } catch (const Mismatch& mismatch) {
    result.mismatch = mismatch.what();
  }
  return result;
}

void with_device(const gen::Design& design, const SimOptions& options, bool is_long,
                 const std::function<void(Device&)>& use) {
  std::optional<support::OutputFile> trace;
  if (!options.trace.empty()) trace.emplace(options.trace);

  BuildOptions build = options.build;
  build.is_optimised = is_long;
  build.has_trace = trace.has_value();
  VerilatedDevice device(design, build, options.seed);
  use(device);
  device.close();
  if (trace) copy_into(device.trace_file(), *trace);
}

Result simulate(const gen::Design& design, const SimOptions& options) {
  Result result;
  const bool has_bus = design.interface() == detail::Interface::bus;
  with_device(
      design, options, has_bus ? options.jobs > 100 : is_worth_optimising(options.vectors),
      [&](Device& device) {
        result = has_bus
                     ? run_jobs(device, design.config, options)
                     : Bench(device, design.unit, design.config, options.seed, Pace::stress, options.timing)
                           .run(standard_stimulus(design.unit, design.config, options.seed, options.vectors));
      });
  return result;
}

std::string repeat_command(const std::string& words, const SimOptions& options) {
  std::string command = "mxhw sim " + words;
  for (const std::filesystem::path& file : options.build.verilog) {
    command += fmt::format(" --verilog {}", support::shell_quote(file.string()));
  }
  if (options.timing == Timing::any) command += " --any-latency";
  if (options.vectors != default_vectors) command += fmt::format(" --vectors {}", options.vectors);
  return fmt::format("{} --seed {}", command, options.seed);
}

}  // namespace mxhw::tb
