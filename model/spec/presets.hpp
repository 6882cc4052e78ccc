// Named lists of options, for --preset.
#pragma once

#include <mxhw/unit.hpp>
#include <string_view>
#include <vector>

namespace mxhw::detail {

struct Preset {
  std::string_view name;
  Unit unit;  // which a command takes where none is typed
  std::string_view options;
  std::string_view purpose;
  bool is_ready_made = false;  // rtl/ has its Verilog, in a folder of its name
};

const std::vector<Preset>& presets();

// Throws Error for an unknown name.
const Preset& find_preset(std::string_view name);

}  // namespace mxhw::detail
