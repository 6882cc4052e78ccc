// The names and metadata of the packed file, which docs/packed-file.md defines. Version 1 is frozen.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checkpoint/input.hpp"

namespace mxhw::io {

struct PackedEntry {
  BlockedTensor tensor;
  int base = 0;
};

// The two byte strings that store a tensor, without their data.
Tensor elements_tensor(const Config& config, const BlockedTensor& tensor);
Tensor scales_tensor(const Config& config, const BlockedTensor& tensor);

// The source's metadata with the packed file's own added.
std::map<std::string, std::string> packed_metadata(std::map<std::string, std::string> metadata,
                                                   const Config& config,
                                                   const std::vector<PackedEntry>& entries);

bool is_packed(const Input& input);

// Replaces each pair of byte strings with one tensor that has an encoding, and takes out our metadata.
void join_packed_pairs(Input& input);

}  // namespace mxhw::io
