#include <fmt/format.h>

#include <algorithm>

#include "compile/report.hpp"
#include "model/spec/options.hpp"
#include "support/html.hpp"
#include "support/plot.hpp"

namespace mxhw::compile {
namespace {

namespace html = support::html;

// Layers that read one input run as one list, so they are one point. So are the same layers of every block.
std::vector<std::pair<std::string, Cost>> alike_layers(const PassCost& pass, LayerKind kind) {
  std::vector<std::pair<std::string, Cost>> all;
  for (const auto& [step, cost] : pass.steps) {
    if (step->kind != kind || !step->on_engine) continue;
    std::string name = name_pattern(step->products[0].layer);
    for (std::size_t index = 1; index < step->products.size(); ++index) {
      const std::string other = name_pattern(step->products[index].layer);
      name += ", " + other.substr(other.rfind('.') + 1);
    }
    const auto found = std::ranges::find(all, name, &std::pair<std::string, Cost>::first);
    (found == all.end() ? all.emplace_back(name, Cost{}) : *found).second += cost;
  }
  return all;
}

std::string roofline(const Phase& phase, const Config& engine) {
  const double peak = 1.0 * engine.rows * engine.cols * engine.block_size, word = engine.bus_bits / 8.0;
  support::Plot plot{phase.title + ": the roofline",
                     {.label = "Products for a byte on the bus", .logarithmic = true},
                     {.label = "Products a clock", .logarithmic = true}};
  double least = peak / word, greatest = least;
  for (const KindName& kind : kind_names) {
    support::Series series{kind.words, {}, support::Style::scatter};
    for (const auto& [name, cost] : alike_layers(phase.cost, kind.kind)) {
      const double for_a_byte = cost.products / static_cast<double>(cost.engine.bytes());
      const double in_a_clock = cost.products / static_cast<double>(cost.engine.cycles);
      series.points.push_back(
          {for_a_byte, in_a_clock,
           fmt::format("{}\n{:.3g} products a byte, and {:.4g} a clock", name, for_a_byte, in_a_clock)});
      least = std::min(least, for_a_byte);
      greatest = std::max(greatest, for_a_byte);
    }
    if (!series.points.empty()) plot.series.push_back(series);
  }
  plot.series.push_back({"The limits of the bus and the tile",
                         {{least / 2, least / 2 * word}, {peak / word, peak}, {2 * greatest, peak}},
                         support::Style::guide});
  return plot.svg();
}

template <typename Values>
std::string bars(support::BarPlot plot, const Phase& phase, const Values& values_of) {
  for (const Line& line : phase.lines()) {
    if (line.key == "total") continue;
    support::Bar& bar = plot.bars.emplace_back(support::Bar{line.words, values_of(line.cost)});
    for (double& value : bar.values) value /= phase.tokens();
  }
  return plot.svg();
}

}  // namespace

std::string Report::page() const {
  const auto cycles = [](const Cost& cost) {
    const auto busy = static_cast<double>(cost.engine.compute_cycles);
    return std::vector{busy, static_cast<double>(cost.engine.cycles) - busy};
  };
  const auto time = [&](const Cost& cost) {
    return std::vector{1e3 * price(cost).engine_s, 1e3 * price(cost).host_s};
  };
  const auto energy = [&](const Cost& cost) {
    const Price own = price(cost);
    return std::vector{1e3 * own.logic_j, 1e3 * own.buffers_j, 1e3 * own.leakage_j, 1e3 * own.memory_j};
  };
  std::string body =
      html::answer(headline()) + html::code(detail::design_words(Unit::engine, compilation.engine));
  for (const Phase& phase : phases) {
    std::vector<std::string> plots{
        measured ? bars({"Where the time goes", "ms a token", {"engine", "host"}}, phase, time)
                 : bars({"Where the engine's time goes", "Cycles a token", {"tile busy", "tile waiting"}},
                        phase, cycles)};
    if (measured)
      plots.push_back(bars({"Where the energy goes", "mJ a token", {"logic", "buffers", "leakage", "memory"}},
                           phase, energy));
    plots.push_back(roofline(phase, compilation.engine));
    body += html::heading(phase.title) + html::wrapped(table(phase).html()) + html::figures(plots);
  }
  body += html::heading("What this rests on");
  for (const std::string& note : notes()) body += html::paragraph(note);
  return html::page(model + " on an engine", body);
}

}  // namespace mxhw::compile
