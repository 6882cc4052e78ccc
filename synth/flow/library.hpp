// A standard-cell library in the liberty format.
#pragma once

#include <filesystem>
#include <string>

namespace mxhw::synth {

struct Library {
  std::filesystem::path file;
  std::string name;
  std::string text;  // with the cells that synthesis must avoid marked dont_use
  std::string hash;  // of the text
};

// Reads the file, or Debian's osu018 library if the path is empty. Throws Error if it is no liberty file.
Library load_library(const std::filesystem::path& file);

}  // namespace mxhw::synth
