#include "synth/reports/engine.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "model/spec/options.hpp"
#include "synth/reports/json.hpp"

namespace mxhw::synth {
namespace {

double tile_percent(const EngineFigures& figures) { return 100 * figures.tile.figures.area / figures.area(); }

}  // namespace

std::string describe(const Config& config, const EngineFigures& figures, const Provenance& provenance) {
  const auto part = [](const Figures& one) {
    return fmt::format("area {}, {} flip-flops, {:.2f} ns", metric("area").cell(one.area).shown,
                       support::grouped(one.flip_flops), one.path.delay_ns);
  };
  return fmt::format(
      "engine {}\n  Area of logic  {}, of which the tile is {:.0f}%\n  Tile           {}\n  The rest       "
      "{}\n"
      "  Its path       {} to {}\n  Memories       {}, with {} bits\n"
      "The memories have no area or delay here, and no path is followed into or out of them or the "
      "tile.\n\n{}",
      detail::option_string(Unit::engine, config), metric("area").cell(figures.area()).shown,
      tile_percent(figures), part(figures.tile.figures), part(figures.rest), figures.rest.path.from,
      figures.rest.path.to, figures.memories, support::grouped(figures.memory_bits),
      describe(figures.tile, provenance));
}

std::string json_text(const Config& config, const EngineFigures& figures, const Provenance& provenance) {
  const Figures& tile = figures.tile.figures;
  const Figures& rest = figures.rest;
  Json json{
      {"unit", "engine"},
      {"options", detail::option_string(Unit::engine, config)},
      {"area", figures.area()},
      {"flip_flops", tile.flip_flops + rest.flip_flops},
      {"delay_ns", std::max(tile.path.delay_ns, rest.path.delay_ns)},
      {"tile_percent", tile_percent(figures)},
      {"memories", figures.memories},
      {"memory_bits", figures.memory_bits},
      {"rest", {{"area", rest.area}, {"flip_flops", rest.flip_flops}, {"delay_ns", rest.path.delay_ns}}},
      {"tile", figures.tile}};
  json.update(Json(provenance));
  return json_text(json);
}

}  // namespace mxhw::synth
