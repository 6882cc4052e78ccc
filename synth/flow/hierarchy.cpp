#include "synth/flow/hierarchy.hpp"

#include <algorithm>

#include "gen/verilog/print.hpp"

namespace mxhw::synth {
namespace {

// A hand-written module is only text, in which it instantiates others.
std::vector<std::string> children_of(const gen::Design& design, const gen::Netlist& netlist) {
  std::vector<std::string> children = netlist.children();
  for (const gen::Netlist& other : design.netlists) {
    const auto has = [&](const char* after) {
      return netlist.hand_written.find("  " + other.name + after) != std::string::npos;
    };
    if (has(" #") || has(" u_")) children.push_back(other.name);
  }
  return children;
}

// Comments name the whole configuration, which would keep two designs from sharing a module in the cache. A
// hand-written module is always mapped with its parent.
void add_module(Block& block, const gen::Design& design, const gen::Netlist& netlist, bool is_flattened) {
  if (block.sources.contains(netlist.name)) return;
  block.sources[netlist.name] = gen::print_verilog(netlist, design.name, gen::Detail::logic);
  for (const std::string& name : children_of(design, netlist)) {
    const gen::Netlist& child = *std::ranges::find(design.netlists, name, &gen::Netlist::name);
    if (is_flattened || !child.hand_written.empty()) {
      add_module(block, design, child, is_flattened);
    } else {
      block.black_boxes[name] = gen::print_verilog(child, design.name, gen::Detail::ports);
    }
  }
}

}  // namespace

Block whole_design(const gen::Design& design) {
  Block block{.top = design.name, .sources = {}, .mapping = design.config.mapping};
  for (const gen::Source& source : design.sources) block.sources[source.name] = source.text;
  return block;
}

std::vector<MappedBlock> map_by_module(const Tools& tools, const gen::Design& design, Cut cut,
                                       const MemoryMap& memories) {
  std::map<std::string, int> copies = {{design.name, 1}};
  std::vector<MappedBlock> blocks;
  const std::string tile = design.name + "_tile";
  // Backwards, every module comes after all that instantiate it.
  for (auto netlist = design.netlists.rbegin(); netlist != design.netlists.rend(); ++netlist) {
    const int count = copies[netlist->name];
    if (count == 0) continue;
    const bool is_in_tile = design.interface() == detail::Interface::bus && netlist->name.starts_with(tile);
    const bool is_flattened =
        cut == Cut::below_top && netlist->name != design.name && !(is_in_tile && netlist->name == tile);
    Block block{netlist->name, {}};
    add_module(block, design, *netlist, is_flattened);
    block.is_submodule = is_flattened;
    block.mapping = cut == Cut::below_top ? design.config.mapping : Mapping::area;
    if (block.sources.contains(design.name + "_ram")) {
      block.sources[design.name + "_ram"] = memories.wrapper_for_synthesis(design.name);
      block.preparation = memories.cutting_out(design.name);
      block.buffers_inputs = true;  // one register clears thousands of others
    }
    blocks.push_back({netlist->name, netlist->part, is_in_tile, count, map_block(tools, block)});
    for (const auto& [type, instances] : blocks.back().mapped.instances) copies[type] += count * instances;
  }
  return blocks;
}

}  // namespace mxhw::synth
