// Named values that cross a module's boundary together.
#pragma once

#include <map>
#include <string>

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

using Bundle = std::map<std::string, Expr>;

inline Bundle inputs(Module& module, const std::string& prefix, Bundle bundle) {
  for (auto& [name, value] : bundle) value = module.input(prefix + name, value);
  return bundle;
}

inline Bundle input_items(Module& module, const std::string& prefix, Bundle bundle,
                          Instance::Item which = Instance::Item::own) {
  for (auto& [name, value] : bundle) value = module.input_item(prefix + name, value, which);
  return bundle;
}

inline Bundle outputs(Module& module, Bundle bundle) {
  for (auto& [name, value] : bundle) value = module.output(name, value);
  return bundle;
}

}  // namespace mxhw::gen
