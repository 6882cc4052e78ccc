// A design among others: its figures, and what only a comparison or a language model can add to them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "explore/quality.hpp"
#include "synth/flow/evaluate.hpp"

namespace mxhw::explore {

using synth::Flow;
using synth::Study;

struct Request : synth::Request {
  std::string label = {};  // of its section in a sweep's file
  bool by_module = false;  // whatever the study says
};

// A value that a report works out from several results, such as a ratio.
using Derived = std::variant<double, int, bool, std::string, std::vector<int>>;

struct Result : synth::Result {
  std::string label = {};
  std::optional<Quality> quality = {};
  std::map<std::string, Derived> derived = {};
  std::vector<std::string> warnings = {};  // about its figures
  std::optional<Service> service = {};

  // That builds it: an engine with the model that it serves.
  std::string command() const { return service ? service->command : point.gen_command(); }
};

// Each once, in the order of first use.
std::vector<std::string> distinct_arithmetics(const std::vector<Request>& requests);

// In the order asked, with progress on standard error.
std::vector<Result> evaluate_all(const Flow& flow, const std::vector<Request>& requests, const Study& study,
                                 int jobs);

// Whether two areas differ by no more than the larger of their spreads. False if either has none.
bool within_noise(const Result& a, const Result& b);

}  // namespace mxhw::explore
