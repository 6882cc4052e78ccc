// Measures points, one or many at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "synth/flow/energy.hpp"
#include "synth/flow/fpga.hpp"
#include "synth/flow/quality.hpp"
#include "synth/flow/throughput.hpp"

namespace mxhw::synth {

struct Request {
  Point point;
  std::optional<double> clock_mhz = {};  // chooses the point's stages
  std::string label = {};                // of its section in a sweep's file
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
  Mapping mapping = Mapping::area;  // of points that come as no Request
};

struct Spread {
  double least = 0;
  double greatest = 0;
};

// Among a design and its equivalent reorderings, by each metric's key.
using Noise = std::map<std::string, Spread, std::less<>>;

// A value that a report works out from several results, such as a ratio.
using Derived = std::variant<double, int, bool, std::string, std::vector<int>>;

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
  std::map<std::string, Derived> derived = {};
  std::string label = {};
  int run_length = usual_run_length;
  std::optional<Quality> quality = {};
  std::optional<Energy> energy = {};
  std::uint64_t netlist_vectors = 0;  // on which the netlist agreed with the model

  bool failed() const { return !error.empty(); }
  Request request() const { return {point, clock_mhz, label}; }
};

Result failure(const Request& request, std::string error, std::string log = "");

// Each once, in the order of first use.
std::vector<std::string> distinct_arithmetics(const std::vector<Request>& requests);

// A failure is recorded in the result.
Result evaluate(const Flow& flow, const Request& request, const Study& study);

// In the order asked, with progress on standard error.
std::vector<Result> evaluate_all(const Flow& flow, const std::vector<Request>& requests, const Study& study,
                                 int jobs);
std::vector<Result> evaluate_all(const Flow& flow, const std::vector<Point>& points, const Study& study,
                                 int jobs);

// Whether two areas differ by no more than the larger of their spreads. False if either has none.
bool within_noise(const Result& a, const Result& b);

}  // namespace mxhw::synth
