// What a design's arithmetic does to a language model, from `mxhw eval`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explore/service.hpp"
#include "synth/flow/point.hpp"

namespace mxhw::explore {

using synth::Point;

struct Workload {
  std::string model;  // a folder, or a name on the hub
  std::string text;   // a file
  int tokens = 0;
  int context = 0;
  std::string revision = {};     // the hub's commit, or a hash of what the folder holds
  std::string tuning_text = {};  // a file to tune each arithmetic on, if any
  int tuning_tokens = 0;
  std::optional<Serving> serving = {};  // for engines, whose model is compiled

  // With paths that hold from any folder, and the model's present revision. Throws Error unless the text is a
  // file that can be read, and the model can be found.
  Workload anchored() const;

  // Changes with the texts, the numbers, and the model's name and revision.
  std::string hash() const;

  // For people: a folder in the hub's cache has the name that it was fetched by.
  std::string model_name() const;
};

// A figure is empty where it is not finite, or cannot be known.
struct Quality {
  std::optional<double> reference_perplexity = {};
  std::optional<double> perplexity = {};
  std::optional<double> perplexity_error = {};
  std::optional<double> kl = {};
  std::optional<double> bits_per_weight = {};
  // Where the figures above are of a tuned model.
  std::optional<double> untuned_perplexity = {};
  std::optional<double> untuned_kl = {};
  int tokens = 0;             // that were used, which may be fewer than were asked for
  std::string revision = {};  // of the model; empty in what release 0.1.0 stored
  std::vector<std::string> warnings = {};
  std::string error = {};  // why there are no figures
};

// The options that decide a design's results, in one spelling for each arithmetic. Only an engine keeps a
// list of formats. Empty where `eval` cannot tell: for a unit that is impossible or does not accumulate, and
// behind --scale-adapter narrow.
std::optional<std::string> arithmetic_of(const Point& point);

using Qualities = std::map<std::string, Quality>;

// Runs what the cache lacks, on an anchored workload. Throws Error for a failure that is not of one
// arithmetic alone.
Qualities measure_qualities(const Workload& workload, const std::vector<std::string>& arithmetics,
                            int threads);

}  // namespace mxhw::explore
