// What `mxhw compile` says of a model on an engine: as text, as JSON and as a page.
#pragma once

#include "compile/cost.hpp"
#include "synth/reports/report.hpp"

namespace mxhw::compile {

struct Measured {
  synth::Result engine;
  synth::Provenance provenance;
};

// One line of a phase's table.
struct Line {
  std::string key, words;
  Cost cost;
};

struct Phase {
  const char* key;
  std::string title;
  PassCost cost;

  // Each kind of layer that the model has, what lies between them, and the total.
  std::vector<Line> lines() const;
  double tokens() const { return cost.pass.tokens; }
};

struct Report {
  Report(const Compilation& compiled, std::string model_name, System beyond, int threads);

  std::string terminal() const;
  std::string json() const;
  std::string page() const;

  const Compilation& compilation;
  std::string model;
  System system;
  std::array<Phase, 2> phases;
  std::optional<Measured> measured;

 private:
  Price price(const Cost& cost) const { return price_of(cost, measured.value().engine, system); }
  std::string headline() const;
  support::Table table(const Phase& phase) const;
  std::vector<std::string> notes() const;
};

// The name with a * for each number, so that alike layers have one.
std::string name_pattern(const std::string& name);

}  // namespace mxhw::compile
