// Measures points, one or many at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "synth/flow/flow.hpp"
#include "synth/flow/fpga.hpp"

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
};

// The least and greatest figures among a design and its equivalent reorderings.
struct Noise {
  double least_area = 0;
  double greatest_area = 0;
  double least_delay_ns = 0;
  double greatest_delay_ns = 0;
};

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
  std::optional<Noise> noise = {};
  std::vector<FpgaCounts> fpga = {};
  std::map<std::string, Derived> derived = {};

  bool failed() const { return !error.empty(); }
};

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
