// The `ignore` of a compressed-tensors configuration: the layers that a loader must not expect to be packed.
#pragma once

#include <set>
#include <string>

namespace mxhw::io {

// Takes the layers' names in the checkpoint. A loader matches its own modules' names, which may have gained
// or lost outer parts, and it has tied heads that the checkpoint lacks. So expressions follow the plain
// names.
std::set<std::string> ignore_list(const std::set<std::string>& packed, const std::set<std::string>& floats);

}  // namespace mxhw::io
