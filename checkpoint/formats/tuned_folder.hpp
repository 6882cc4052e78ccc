// The folder that `mxhw tune` writes, as docs/reference/tune.md defines it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

bool is_tuned_folder(const std::filesystem::path& folder);

// Its weights, each with an encoding and a tuning.
Input read_tuned_folder(const std::filesystem::path& folder);

struct TunedVectors {
  explicit TunedVectors(const Tuning& tuning);

  std::vector<float> offsets;
  std::vector<std::uint8_t> gains;
  std::vector<float> bias;
};

}  // namespace mxhw::io
