// --format F[,F...], for the commands that show formats side by side.
#pragma once

#include <string>
#include <vector>

#include "model/spec/options.hpp"

namespace mxhw::cli {

// One validated configuration for each of the formats, or `start`'s alone if `formats` is empty. `typed` may
// hold a "format", which is passed over. Scale options are for the MX formats of a list that has NVFP4 too.
std::vector<Config> listed_configs(const std::vector<std::string>& formats, detail::TypedOptions typed,
                                   const Config& start = {});

}  // namespace mxhw::cli
