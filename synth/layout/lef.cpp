#include "synth/layout/lef.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <sstream>

#include "synth/flow/library.hpp"

namespace mxhw::synth {
namespace {

// Whether a line starts with these words. An empty second one stands for any.
bool has_statement(const std::string& text, std::string_view first, std::string_view second = "") {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::string keyword;
    std::string value;
    if (std::istringstream(line) >> keyword >> value && keyword == first && value.starts_with(second))
      return true;
  }
  return false;
}

bool defines_metals(const std::string& text) { return has_statement(text, "TYPE", "ROUTING"); }
bool defines_cells(const std::string& text) { return has_statement(text, "MACRO"); }

}  // namespace

std::vector<std::string> load_lef(const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> texts;
  for (const std::filesystem::path& file : files) {
    std::string text = read_process_text(file);
    if (!defines_metals(text) && !defines_cells(text))
      throw Error(fmt::format("{} is not a LEF file in plain ASCII: it has no routing layer and no MACRO",
                              file.string()));
    if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  if (std::stable_partition(texts.begin(), texts.end(), defines_metals) == texts.begin())
    throw Error("no --lef has the routing layers: also give the process's technology LEF");
  if (std::ranges::none_of(texts, defines_cells))
    throw Error("no --lef has any cell: also give the library's LEF");
  return texts;
}

}  // namespace mxhw::synth
