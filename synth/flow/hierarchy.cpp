#include "synth/flow/hierarchy.hpp"

#include <set>
#include <sstream>

namespace mxhw::synth {
namespace {

// Comments name the whole configuration, which would keep two designs from sharing a module in the cache.
std::string without_comments(const std::string& verilog) {
  std::istringstream lines(verilog);
  std::string code;
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find("//"));
    if (!line.empty()) code += line + '\n';
  }
  return code;
}

class Hierarchy {
 public:
  explicit Hierarchy(const gen::Design& design) {
    for (const gen::Source& source : design.sources) modules_[source.name] = without_comments(source.text);
  }

  // The generator starts each instance on a new line, with its module's name.
  std::set<std::string> children(const std::string& parent) const {
    std::set<std::string> found;
    std::istringstream lines(modules_.at(parent));
    for (std::string word, rest; lines >> word && std::getline(lines, rest);) {
      if (word != parent && modules_.contains(word)) found.insert(word);
    }
    return found;
  }

  Block alone(const std::string& name) const {
    Block block{name, {{name, modules_.at(name)}}};
    for (const std::string& child : children(name)) block.black_boxes[child] = ports_only(child);
    return block;
  }

  Block flattened(const std::string& name) const {
    Block block{name, {{name, modules_.at(name)}}};
    for (const std::string& child : children(name)) block.sources.merge(flattened(child).sources);
    return block;
  }

 private:
  std::string ports_only(const std::string& name) const {
    const std::string& text = modules_.at(name);
    return text.substr(0, text.find(");")) + ");\nendmodule\n";
  }

  Modules modules_;
};

}  // namespace

Block whole_design(const gen::Design& design) {
  Block block{design.name, {}};
  for (const gen::Source& source : design.sources) block.sources[source.name] = source.text;
  return block;
}

std::vector<MappedBlock> map_by_module(const Tools& tools, const gen::Design& design, Cut cut) {
  const Hierarchy hierarchy(design);
  std::map<std::string, int> copies = {{design.name, 1}};
  std::vector<MappedBlock> blocks;
  // Backwards, every module comes after all that instantiate it.
  for (auto source = design.sources.rbegin(); source != design.sources.rend(); ++source) {
    const int count = copies[source->name];
    if (count == 0) continue;
    const bool alone = cut == Cut::every_module || source->name == design.name;
    Block block = alone ? hierarchy.alone(source->name) : hierarchy.flattened(source->name);
    block.is_submodule = !alone;
    blocks.push_back({source->part, count, map_block(tools, block)});
    for (const auto& [type, instances] : blocks.back().mapped.instances) copies[type] += count * instances;
  }
  return blocks;
}

}  // namespace mxhw::synth
