#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace mxhw::synth {

// For names that users keep, of long designs and of a batch's results. Unlike the cache's hash it may never
// change: it is 128-bit FNV-1a of the text's length, a colon and the text.
inline std::string fingerprint(std::string_view text) {
  constexpr __uint128_t prime = (__uint128_t{1} << 88) + 0x13b;
  __uint128_t hash = (__uint128_t{0x6c62272e07bb0142} << 64) + 0x62b821756295c58d;
  for (const unsigned char byte : fmt::format("{}:{}", text.size(), text)) hash = (hash ^ byte) * prime;
  return fmt::format("{:032x}", hash);
}

}  // namespace mxhw::synth
