// Calibrated bases: written by `analyze`, applied by `encode --bases`.
#pragma once

#include <filesystem>
#include <map>
#include <mxhw/config.hpp>
#include <string>

#include "checkpoint/tensors/input_file.hpp"

namespace mxhw::io {

struct Bases {
  Config config;                                    // they hold for its format, block size and scale options
  std::map<std::string, int> bases;                 // by tensor name
  std::map<std::string, float> global_scales = {};  // NVFP4 has these in their place
};

void write_bases(const std::filesystem::path& path, const Bases& bases);
Bases read_bases(const InputFile& file);

}  // namespace mxhw::io
