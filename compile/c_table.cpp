#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compile/folder.hpp"
#include "export/parts.hpp"
#include "model/spec/engine.hpp"

namespace mxhw::compile {
namespace {

// A model's names are its author's, so only plain characters stand for themselves.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    const bool is_plain =
        std::isalnum(letter) != 0 ||
        std::string_view(" _.,'-").find(static_cast<char>(letter)) != std::string_view::npos;
    literal += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return literal + '"';
}

// The initialisers of model.c's arrays, by the template's keys.
class Tables {
 public:
  template <typename... Values>
  void add(const std::string& table, fmt::format_string<Values...> row, Values&&... values) {
    rows[table] += fmt::format("    {{{}}},\n", fmt::format(row, std::forward<Values>(values)...));
  }

  std::string view(const program::View& view) {
    std::string text =
        fmt::format("{{addresses + {}, {}, {}}}", addresses_, view.token_stride, view.value_stride);
    if (!view.addresses.empty())
      rows["addresses"] += fmt::format("    {:#x},\n", fmt::join(view.addresses, ", "));
    addresses_ += view.addresses.size();
    return text;
  }

  std::string list(const program::List& list) {
    const std::string input = view(list.input), output = view(list.output);
    std::string text = fmt::format("{{{:#x}, {}, {}, patches + {}, {}, {}}}", list.address, list.jobs,
                                   list.patches.size(), patches_, input, output);
    for (const program::Patch& patch : list.patches) {
      std::string count = program::count_names.at(static_cast<std::size_t>(patch.count));
      std::ranges::transform(count, count.begin(), [](unsigned char letter) { return std::toupper(letter); });
      add("patches", "{:#x}, MODEL_{}, {:#x}, {}", patch.address, count, patch.constant, patch.factor);
    }
    patches_ += list.patches.size();
    return text;
  }

  std::map<std::string, std::string> rows{{"settings", ""}};

 private:
  std::size_t addresses_ = 0, patches_ = 0;
};

void add_steps(Tables& tables, const Compilation& compilation) {
  for (std::size_t number = 0; number < compilation.sources.size(); ++number) {
    const program::Step& step = compilation.network.steps[number];
    const program::PlannedStep& planned = compilation.program.steps[number];
    const std::string one = tables.list(planned.one);
    const std::string many = planned.many.address == planned.one.address ? one : tables.list(planned.many);
    tables.add("steps", "{}, {}, {}, {},\n     {},\n     {},\n     {}, {}", step.depth, step.heads,
               step.cache_heads, compilation.network.most_tokens_of(step), one, many,
               tables.view(planned.open), planned.unit);
    for (std::size_t index = 0; index < step.products.size(); ++index)
      tables.add("products", "{}, steps + {}, {}, {}", c_string(step.products[index].name), number, index,
                 step.products[index].rows);
  }
}

void add_host(Tables& tables, const Compilation& compilation, const HostParts& host) {
  const std::vector<program::Region> regions = host_regions(compilation);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    tables.add("tensors", "{}, {}, {:#x}, {}", c_string(host.tensors[index].name),
               c_string(host.tensors[index].type), regions[index].address, regions[index].size);
  }
  for (const auto& [name, value] : host.settings) {
    const std::string* text = std::get_if<std::string>(&value);
    tables.add("settings", "{}, {}, {}", c_string(name), c_string(text != nullptr ? *text : ""),
               text != nullptr ? 0.0 : std::get<double>(value));
  }
}

}  // namespace

std::map<std::string, std::string> c_table(const Compilation& compilation, const HostParts& host,
                                           const gen::Design& engine) {
  const program::Program& program = compilation.program;
  Tables tables;
  add_steps(tables, compilation);
  add_host(tables, compilation, host);
  for (const program::Region& region : program.regions)
    tables.add("map", "{}, {:#x}, {}", c_string(region.name), region.address, region.size);
  std::vector<std::uint32_t> address_registers;
  for (const detail::RegisterInfo& one : detail::all_engine_registers()) {
    if (one.access == detail::Access::address && one.offset != engine_register::list)
      address_registers.push_back(one.offset);
  }
  tables.rows.insert({{"address_registers", fmt::format("{:#x}", fmt::join(address_registers, ", "))},
                      {"image_bytes", std::to_string(program.image_bytes())},
                      {"memory_bytes", std::to_string(program.memory_bytes)},
                      {"lists_address", std::to_string(program.lists_address)},
                      {"capacity", std::to_string(compilation.network.capacity)}});
  std::map<std::string, std::string> files{
#include "table_templates.inc"
  };
  for (auto& [name, text] : files) text = package::fill(text, engine, tables.rows);
  return files;
}

}  // namespace mxhw::compile
