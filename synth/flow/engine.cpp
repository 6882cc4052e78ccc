#include "synth/flow/engine.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>
#include <sstream>

#include "gen/verilog/print.hpp"
#include "model/spec/engine.hpp"
#include "synth/flow/hierarchy.hpp"

namespace mxhw::synth {
namespace {

// Before `synth` would turn the memories into flip-flops, they and the tile are cut out.
// Their pins become ports, and OpenSTA loses a port with a generate loop's brackets in its name.
constexpr const char* cutting_out = R"(hierarchy -top {top}
proc
flatten
tee -q -o memories stat {top}
opt
memory -nomap
rename -hide t:$mem_v2
rename -enumerate -pattern memory_% t:$mem_v2
expose -evert t:$mem_v2 t:{top}_tile
)";

}  // namespace

EngineFigures measure_engine(const Flow& flow, const Config& config, const Study& study) {
  const gen::Design design = gen::generate(Unit::engine, config, "mx");
  EngineFigures figures{evaluate(flow, {{Unit::array, detail::engine_tile(config)}}, study), {}};
  if (figures.tile.failed()) throw Error(figures.tile.error);

  Block block = whole_design(design);
  const std::string tile = design.name + "_tile";
  std::erase_if(block.sources, [&](const auto& source) { return source.first.starts_with(tile); });
  block.black_boxes[tile] = gen::print_verilog(*std::ranges::find(design.netlists, tile, &gen::Netlist::name),
                                               tile, gen::Detail::ports);
  block.preparation = fmt::format(cutting_out, fmt::arg("top", design.name));
  block.buffers_inputs = true;  // one register clears thousands of others
  figures.rest = flow.measure(block);

  Job count{fmt::format("read_verilog -lib *.box\nread_verilog *.v\n{}", block.preparation),
            {{"tile.box", block.black_boxes[tile]}},
            {"memories"}};
  for (const auto& [name, text] : block.sources) count.inputs[name + ".v"] = text;
  std::istringstream(flow.tools().yosys(
      count,
      [](const Files& outputs) {
        return fmt::format("{:.0f} {:.0f}", number_after(outputs, "memories", "Number of memories:"),
                           number_after(outputs, "memories", "Number of memory bits:"));
      })) >>
      figures.memories >> figures.memory_bits;
  return figures;
}

}  // namespace mxhw::synth
