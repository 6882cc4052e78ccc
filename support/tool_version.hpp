// The least version of each program that mxhw runs.
#pragma once

#include <string>
#include <string_view>

namespace mxhw::support {

struct LeastVersion {
  std::string_view tool;
  std::string_view version;
};

// Debian 12's, the oldest that the tests run with. docs/reference/build.md lists them.
inline constexpr LeastVersion least_verilator{"Verilator", "5.006"};
inline constexpr LeastVersion least_yosys{"Yosys", "0.23"};
inline constexpr LeastVersion least_opensta{"OpenSTA", "2.0.17"};

// Throws Error if the first dotted number in what the tool printed of its version is lower.
void require_version(const LeastVersion& least, const std::string& printed);

}  // namespace mxhw::support
