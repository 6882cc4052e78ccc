#include "gen/netlist/library.hpp"

#include <algorithm>
#include <regex>

namespace mxhw::gen {
namespace {

const std::map<std::string, std::string>& library_files() {
  static const std::map<std::string, std::string> files{
#include "library_files.inc"
  };
  return files;
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

}  // namespace

std::string reset_event(const detail::ResetSpec& reset) {
  return reset.is_asynchronous ? (reset.is_active_low ? " or negedge " : " or posedge ") + reset.port() : "";
}

std::string reset_condition(const detail::ResetSpec& reset) {
  return (reset.is_active_low ? "!" : "") + reset.port();
}

std::string use_library_module(Hierarchy& modules, const std::string& top, const std::string& name,
                               const detail::ResetSpec& reset) {
  std::string own_name = top + "_" + name;
  if (std::ranges::count(modules, own_name, &Netlist::name) > 0) return own_name;
  const detail::ResetSpec stored;
  std::string text = library_files().at("mx_" + name);
  replace_all(text, reset_event(stored), reset_event(reset));
  replace_all(text, reset_condition(stored), reset_condition(reset));
  replace_all(text, stored.description(), reset.description());
  replace_all(text, " " + stored.port() + ",",
              " " + (reset.port() + ",  ").substr(0, stored.port().size() + 1));
  replace_all(text, stored.port(), reset.port());
  // It may instantiate others of the library, and name more in its comments.
  static const std::regex mention(R"(mx_(\w+)( #)?)");
  std::string renamed;
  std::size_t done = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), mention), end; match != end; ++match) {
    const std::string other = match->str(1);
    if ((*match)[2].matched && other != name) use_library_module(modules, top, other, reset);
    renamed += text.substr(done, match->position() - done) + top;
    done = match->position() + 2;
  }
  // After the library's other modules, which include those that it uses, and before the generated ones.
  const auto place =
      std::ranges::find_if(modules, [](const Netlist& module) { return module.hand_written.empty(); });
  modules.insert(place, {.name = own_name, .description = "", .hand_written = renamed + text.substr(done)});
  return own_name;
}

}  // namespace mxhw::gen
