#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "checkpoint/tensors/tensor.hpp"
#include "support/output_file.hpp"

namespace mxhw::io {

// Writes the header at once, so that the tensors' bytes may follow in any order and from several threads.
class SafetensorsWriter {
 public:
  // Of each tensor, only the name, dtype and shape count.
  SafetensorsWriter(const std::filesystem::path& path, std::vector<Tensor> tensors,
                    const std::map<std::string, std::string>& metadata);

  support::OutputFile& file() { return file_; }
  std::uint64_t offset_of(const std::string& name) const { return offsets_.at(name); }

  void write(const std::string& name, const std::vector<float>& values);

  // Copies some of the tensors from their own files.
  void copy(const std::vector<Tensor>& tensors);

 private:
  support::OutputFile file_;
  std::map<std::string, std::uint64_t> offsets_;
};

}  // namespace mxhw::io
