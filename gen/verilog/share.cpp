#include <algorithm>

#include "gen/verilog/print.hpp"

namespace mxhw::gen {
namespace {

// "top_a_decode" and "top_b_decode" give "top_decode".
std::string common_name(const std::string& a, const std::string& b, const std::string& top) {
  const auto differs = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first;
  const std::size_t start = a.find('_', a.rend() - differs);
  return start == std::string::npos ? a : top + a.substr(start);
}

}  // namespace

void share_equal_modules(Hierarchy& modules) {
  const std::string top = modules.back().name;
  const auto nameless = [&](Netlist netlist) {
    netlist.name.clear();
    return print_verilog(netlist, top);
  };
  for (std::size_t later = 1; later < modules.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (modules[earlier].description != modules[later].description ||
          nameless(modules[earlier]) != nameless(modules[later]))
        continue;
      const std::string first = modules[earlier].name;
      const std::string second = modules[later].name;
      modules.erase(modules.begin() + static_cast<std::ptrdiff_t>(later--));
      for (const std::string& old : {first, second})
        rename_module(modules, old, common_name(first, second, top));
      break;
    }
  }
}

}  // namespace mxhw::gen
