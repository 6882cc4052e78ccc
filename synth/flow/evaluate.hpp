// Measures one point.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "synth/flow/energy.hpp"
#include "synth/flow/energy_rates.hpp"
#include "synth/flow/engine_job.hpp"
#include "synth/flow/fpga.hpp"
#include "synth/flow/layout_figures.hpp"

namespace mxhw::synth {

struct Request {
  Point point;
  std::optional<double> clock_mhz = {};  // chooses the point's stages
};

// What to find out about each point.
struct Study {
  // Co-simulates a design and returns how many vectors agreed. It throws if one did not.
  using Simulate = std::function<std::uint64_t(const gen::Design&)>;

  bool by_module = false;
  bool parts = false;
  bool fpga = false;
  int reorderings = 0;
  Simulate simulate = {};
  int run_length = usual_run_length;
  std::optional<tb::Activity> activity = {};  // to measure energy on
  bool splits_energy = false;
  bool keeps_netlist = false;
  bool rates = false;  // of an engine's energy, by which any work can be priced
};

struct Spread {
  double least = 0;
  double greatest = 0;
};

// Among a design and its equivalent reorderings, by each metric's key.
using Noise = std::map<std::string, Spread, std::less<>>;

struct Result {
  Point point;
  std::optional<double> clock_mhz = {};
  std::string error = {};  // why the point failed, on one line; it then has no figures
  std::string log = {};
  Figures figures = {};
  bool by_module = false;
  std::uint64_t vectors = 0;
  std::optional<Parts> parts = {};
  Noise noise = {};
  std::vector<FpgaCounts> fpga = {};
  int run_length = usual_run_length;
  std::optional<EngineJob> job = {};  // of an engine, whose rates are of this and not of runs
  std::optional<Energy> energy = {};
  std::optional<EnergyRates> rates = {};
  std::uint64_t netlist_vectors = 0;  // on which the netlist agreed with the model
  std::optional<LayoutFigures> layout = {};

  bool failed() const { return !error.empty(); }
  Throughput work() const { return job ? job->throughput() : throughput(point, run_length); }
  Request request() const { return {point, clock_mhz}; }
};

Result failure(const Request& request, std::string error, std::string log = "");

// A failure is recorded in the result.
Result evaluate(const Flow& flow, const Request& request, const Study& study);

// For a command about one design: it shows its steps on standard error, and throws Error for a failure.
Result evaluate_alone(Flow& flow, const Request& request, const Study& study = {});

}  // namespace mxhw::synth
