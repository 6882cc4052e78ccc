#include "gen/netlist/library.hpp"

#include <algorithm>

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
  replace_all(text, stored.port() + ",", (reset.port() + ",  ").substr(0, stored.port().size() + 1));
  replace_all(text, "mx_" + name, own_name);
  modules.insert(modules.begin(), {.name = own_name, .description = "", .hand_written = text});
  return own_name;
}

}  // namespace mxhw::gen
