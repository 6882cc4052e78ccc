// A MAC's run in progress as bytes, for the adapters' checkpoints.
#pragma once

#include <mxhw/mac.hpp>
#include <string>
#include <string_view>

namespace mxhw::detail {

// Only the same build reads the bytes, into a MAC of the same configuration.
struct MacBytes {
  static std::string save(const Mac& mac);
  // Throws Error for a wrong size.
  static void restore(Mac& mac, std::string_view saved);
};

}  // namespace mxhw::detail
