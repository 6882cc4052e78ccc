// Asks the Python package for whatever needs torch.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace mxhw::compile {

// Returns the answer's JSON. Progress and warnings go to standard error, and a refusal is thrown as Error.
std::string ask_torch(const nlohmann::json& request);

}  // namespace mxhw::compile
