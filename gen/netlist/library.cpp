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

}  // namespace

std::string use_library_module(Hierarchy& modules, const std::string& top, const std::string& name) {
  const std::string stored_name = "mx_" + name;
  std::string own_name = top + "_" + name;
  if (std::ranges::count(modules, own_name, &Netlist::name) > 0) return own_name;
  std::string text = library_files().at(stored_name);
  for (std::size_t at = 0; (at = text.find(stored_name, at)) != std::string::npos; at += own_name.size()) {
    text.replace(at, stored_name.size(), own_name);
  }
  modules.insert(modules.begin(), {.name = own_name, .description = "", .hand_written = text});
  return own_name;
}

}  // namespace mxhw::gen
