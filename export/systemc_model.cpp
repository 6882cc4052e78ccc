#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "export/parts.hpp"
#include "model/spec/options.hpp"

namespace mxhw::package {
namespace {

constexpr std::string_view header =
    R"(// The model of @name@, with the ports that `verilator --sc` gives its RTL. Link mxhw::systemc.
// @origin@
#pragma once

#include <mxhw/systemc/pin_model.hpp>

class @name@_model : public mxhw::systemc::PinModel {
 public:
@members@
  explicit @name@_model(const sc_core::sc_module_name& name)
      : PinModel(name, mxhw::parse_unit("@unit@"), mxhw::parse_config("@options@")) {
    attach(@ports@);
  }
};
)";

}  // namespace

std::string systemc_model(const gen::Design& design) {
  if (has_bus(design))
    throw Error("--systemc cannot be used with engine, whose SystemC model is mxhw::systemc::MatmulTarget");
  std::string members;
  std::string names;
  for (const Port& port : design.ports()) {
    members += fmt::format("  sc_core::sc_{0}<mxhw::systemc::Pin<{1}>> {2}{{\"{2}\"}};\n",
                           port.is_input ? "in" : "out", port.width, port.name);
    names += (names.empty() ? "" : ", ") + port.name;
  }
  return fill(header, design,
              {{"members", members},
               {"ports", names},
               {"unit", std::string(unit_name(design.unit))},
               {"options", detail::option_string(design.unit, design.config)}});
}

}  // namespace mxhw::package
