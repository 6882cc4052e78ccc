// One design's figures, as the cells of a row and in words.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/table.hpp"
#include "synth/flow/evaluate.hpp"
#include "synth/flow/metrics.hpp"

namespace mxhw::synth {

// What the figures were measured with.
struct Provenance {
  std::string library;
  std::string yosys;
  std::string opensta;

  static Provenance of(const Flow& flow);
  std::string sentence() const;
  bool operator==(const Provenance&) const = default;
};

// A table's row, as its cells under their headings. The table has every heading that any row uses.
using Row = std::vector<std::pair<std::string, support::Cell>>;

// The cells of a result's area, gate equivalents, flip-flops, delay and any energy; or of its failure.
void add_figures(Row& row, const Result& result);

// The cells of the metrics of one group that it has.
void add_metrics(Row& row, const Result& result, Metric::Group group);

// What the metrics of work mean for its unit.
std::vector<std::string> work_sentences(const Result& result);

// What a figure of energy rests on.
std::string energy_sentence(const Energy& energy);

// The cells of its noise and FPGA counts, if it has any.
void add_extras(Row& row, const Result& result);

// One design in full, for the terminal.
std::string describe(const Result& result, const Provenance& provenance);

// In the order of the datapath.
inline constexpr std::array<std::pair<const char*, double Parts::*>, 9> part_names{
    {{"tile", &Parts::tile},
     {"multipliers", &Parts::multipliers},
     {"tree", &Parts::tree},
     {"scale path", &Parts::scale_path},
     {"accumulator", &Parts::accumulator},
     {"conversion", &Parts::conversion},
     {"control", &Parts::control},
     {"registers", &Parts::registers},
     {"memory", &Parts::memory}}};

// Those of them that its kind of design has.
std::vector<std::pair<std::string, double>> named_parts(const Parts& parts);

}  // namespace mxhw::synth
