#include "support/tool_version.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <mxhw/error.hpp>
#include <sstream>

namespace mxhw::support {
namespace {

using VersionNumbers = std::array<unsigned, 3>;

bool read_version(const std::string& word, VersionNumbers& numbers) {
  numbers = {};
  return std::sscanf(word.c_str(), "%9u.%9u.%9u", numbers.data(), &numbers[1], &numbers[2]) >= 2;
}

}  // namespace

void require_version(const LeastVersion& least, const std::string& printed) {
  VersionNumbers needed{};
  read_version(std::string(least.version), needed);
  std::istringstream words(printed);
  for (std::string word; words >> word;) {
    VersionNumbers found{};
    if (!read_version(word, found)) continue;
    if (found >= needed) return;
    throw Error(
        fmt::format("{0} {1} is too old: mxhw needs {0} {2} or later", least.tool, word, least.version));
  }
}

}  // namespace mxhw::support
