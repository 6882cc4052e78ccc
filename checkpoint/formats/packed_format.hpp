// The packed file's names and metadata, as docs/reference/packed-file.md defines them. Releases freeze them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

struct PackedEntry {
  BlockedTensor tensor;
  int base = 0;
  float global_scale = 1;

  // NVFP4 that is only repacked keeps the global scale that it has, in place of the one above.
  const GlobalScale* kept_scale() const { return tensor.encoding ? tensor.global_scale.get() : nullptr; }

  // NVFP4's g, or one for each expert: as multipliers, or as divisors. Those turned over are rounded.
  std::vector<float> global_scales(bool as_divisors = false) const;

  bool keeps_divisor() const { return kept_scale() != nullptr && kept_scale()->divides; }
};

// The tensors that store an entry, without their data.
struct PackedParts {
  Tensor elements;
  Tensor scales;
  std::optional<GlobalScale> global;
};

PackedParts packed_parts(const Config& config, const PackedEntry& entry);

// The source's metadata with the packed file's own added.
std::map<std::string, std::string> packed_metadata(std::map<std::string, std::string> metadata,
                                                   const Config& config,
                                                   const std::vector<PackedEntry>& entries);

bool is_packed(const Input& input);

// Replaces each tensor's parts with one tensor that has an encoding, and takes out our metadata.
void join_packed_pairs(Input& input);

}  // namespace mxhw::io
