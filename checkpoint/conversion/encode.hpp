// Encodes the selected tensors of an input, in bounded memory.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "checkpoint/formats/bases_file.hpp"
#include "checkpoint/formats/packed_format.hpp"
#include "checkpoint/weights/selection.hpp"

namespace mxhw::io {

struct EncodeOptions {
  Config config;
  bool fewest_scale_bits = false;  // use the input's b_min in place of config.scale_bits
  std::optional<int> base;
  std::optional<float> global_scale;
  std::optional<Bases> bases;
  std::optional<std::filesystem::path> packed_file;
  std::optional<std::filesystem::path> memh_folder;
  std::optional<std::filesystem::path> compressed_tensors_folder;
};

struct Clamped {
  std::uint64_t up = 0;
  std::uint64_t down = 0;

  std::uint64_t total() const { return up + down; }
};

struct Encoded {
  Config config;
  std::vector<PackedEntry> entries;
  std::vector<Clamped> clamped;  // for each entry
};

Encoded encode_input(const Input& input, const Selection& selection, const EncodeOptions& options);

}  // namespace mxhw::io
