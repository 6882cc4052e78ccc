#pragma once

#include <mxhw/config.hpp>

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

Hierarchy build_engine(const Config& config, const std::string& name);

}  // namespace mxhw::gen
