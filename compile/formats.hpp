// Which of an engine's formats each product takes.
#pragma once

#include <mxhw/config.hpp>
#include <optional>

#include "compile/trace.hpp"

namespace mxhw::compile {

// Indices in the engine's two lists.
struct FormatPair {
  int weights = 0, tokens = 0;

  bool operator==(const FormatPair&) const = default;
};

class Formats {
 public:
  // Each rule is PATTERN=OPTIONS. Throws Error for one that asks for what the engine lacks.
  explicit Formats(const Config& engine, const std::vector<std::string>& rules = {});

  const Config& engine() const { return engine_; }
  const std::vector<std::string>& patterns() const { return patterns_; }

  // By its rule. Otherwise a layer takes the first of each list, and the head and attention the widest.
  FormatPair of(const TracedStep& step, const TracedProduct& product) const;
  FormatPair of_rule(std::size_t rule) const { return chosen_[rule]; }
  FormatPair widest() const;

  // Those of a product that was tuned for this arithmetic. Throws Error if the engine lacks it.
  FormatPair as_tuned(const Config& tuned, const std::string& name) const;

  Config config(FormatPair pair) const;

 private:
  FormatPair read_rule(const std::string& options) const;

  Config engine_;
  std::vector<std::string> patterns_;
  std::vector<FormatPair> chosen_;
};

}  // namespace mxhw::compile
