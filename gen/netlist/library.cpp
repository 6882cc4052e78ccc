#include "gen/netlist/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

namespace mxhw::gen {
namespace {

const std::map<std::string, std::string>& library_files() {
  static const std::map<std::string, std::string> files{
#include "library_files.inc"
  };
  return files;
}

// After the header comment, and undone at the end, so that none reaches the user's files.
std::string with_macros(std::string text, const Macros& macros) {
  std::string definitions;
  std::string ends;
  static const std::regex use(R"(`(\w+))");
  std::set<std::string> used;
  for (std::sregex_iterator match(text.begin(), text.end(), use), end; match != end; ++match)
    used.insert(match->str(1));
  for (const auto& [name, value] : macros) {
    if (!used.contains(name)) continue;
    definitions += fmt::format("`define {}{}{}\n", name, value.empty() ? "" : " ", value);
    ends += "`undef " + name + "\n";
  }
  if (!definitions.empty()) text.insert(text.find("\n\n") + 2, definitions + "\n");
  return text + ends;
}

}  // namespace

Macros reset_macros(const detail::ResetSpec& reset) {
  return {{"MXHW_OR_RESET", reset.is_asynchronous ? "or negedge rst_n" : ""}};
}

Expr active_low_reset(const Netlist& top) {
  const Expr reset = top.read(top.reset.port());
  return top.reset.is_active_low ? reset : ~reset;
}

std::string use_library_module(Hierarchy& modules, const std::string& top, const std::string& name,
                               const Macros& macros, const Variants& variants) {
  std::string own_name = top + "_" + name;
  if (std::ranges::count(modules, own_name, &Netlist::name) > 0) return own_name;
  const std::string file = variants.contains(name) ? variants.at(name) : name;
  const std::string text = with_macros(library_files().at("mx_" + file), macros);
  // It may instantiate others of the library, and name more in its comments.
  static const std::regex mention(R"(mx_(\w+)( #| u_)?)");
  std::string renamed;
  std::size_t done = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), mention), end; match != end; ++match) {
    const std::string other = match->str(1);
    if ((*match)[2].matched && other != file) use_library_module(modules, top, other, macros, variants);
    renamed += text.substr(done, match->position() - done) + top + "_" + (other == file ? name : other);
    done = match->position(1) + other.size();
  }
  // After the library's other modules, which include those that it uses, and before the generated ones.
  const auto place =
      std::ranges::find_if(modules, [](const Netlist& module) { return module.hand_written.empty(); });
  modules.insert(place, {.name = own_name, .description = "", .hand_written = renamed + text.substr(done)});
  return own_name;
}

}  // namespace mxhw::gen
