#include "synth/flow/library.hpp"

#include <fmt/core.h>

#include <mxhw/error.hpp>
#include <optional>

#include "support/cache.hpp"

namespace mxhw::synth {
namespace {

constexpr const char* default_file = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
constexpr std::size_t most_liberty_mebibytes = 512;
constexpr const char* spaces = " \t\r\n";

struct Group {
  std::string name;
  std::size_t body = 0;  // just after the opening brace
};

// The next `keyword (name) {` from that place on.
std::optional<Group> find_group(const std::string& text, std::string_view keyword, std::size_t from) {
  for (auto at = text.find(keyword, from); at != std::string::npos; at = text.find(keyword, at + 1)) {
    if (at > 0 && text[at - 1] == '_') continue;
    const std::size_t open = text.find_first_not_of(spaces, at + keyword.size());
    if (open == std::string::npos || text[open] != '(') continue;
    const std::size_t close = text.find(')', open);
    if (close == std::string::npos) break;
    const std::size_t brace = text.find_first_not_of(spaces, close + 1);
    if (brace == std::string::npos || text[brace] != '{') continue;
    std::string name = text.substr(open + 1, close - open - 1);
    std::erase_if(name, [](unsigned char c) { return c <= ' ' || c > '~' || c == '"'; });
    return Group{name, brace + 1};
  }
  return std::nullopt;
}

// Yosys never returns from a file that ends inside a string or a comment.
bool is_whole(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = text.find('"', at + 1);
    } else if (text.substr(at).starts_with("/*")) {
      at = text.find("*/", at + 2);
      if (at != std::string::npos) ++at;
    } else if (text.substr(at).starts_with("//")) {
      at = std::min(text.find('\n', at), text.size());
    } else {
      depth += int{text[at] == '{'} - int{text[at] == '}'};
    }
    if (at == std::string::npos) return false;
  }
  return depth <= 0;
}

// sky130 leaves its power-gating and probe cells usable, and ABC would build logic from them.
void avoid_special_cells(std::string& text) {
  for (auto cell = find_group(text, "cell", 0); cell; cell = find_group(text, "cell", cell->body)) {
    if (cell->name.find("lpflow") != std::string::npos || cell->name.find("probe") != std::string::npos) {
      text.insert(cell->body, " dont_use : true;");
    }
  }
}

}  // namespace

Library load_library(const std::filesystem::path& file) {
  if (file.empty() && !std::filesystem::exists(default_file)) {
    throw Error(
        "the default cell library is missing: install the package qflow-tech-osu018, or give --liberty FILE");
  }
  Library library;
  library.file = file.empty() ? default_file : file;
  library.text = support::read_text(library.file, most_liberty_mebibytes);
  if (library.text.starts_with("\xEF\xBB\xBF")) library.text.erase(0, 3);
  const auto group = find_group(library.text, "library", 0);
  if (!group || !find_group(library.text, "cell", group->body)) {
    throw Error(
        fmt::format("{} is no liberty file: it has no library with cells (unpack it if it is compressed)",
                    library.file.string()));
  }
  if (!is_whole(library.text)) {
    throw Error(
        fmt::format("{} is cut short: it ends inside a group, a string or a comment", library.file.string()));
  }
  library.name = group->name;
  avoid_special_cells(library.text);
  library.hash = support::content_hash({library.text});
  return library;
}

}  // namespace mxhw::synth
