#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace mxhw::cli {

// A sentence for each typed option that changes nothing. None if the options are bad: the command says why.
std::vector<std::string> idle_options(const Command& command, const Arguments& arguments);

}  // namespace mxhw::cli
