// A model's folder in the layout of compressed-tensors, which transformers and vLLM load.
#pragma once

#include <array>
#include <filesystem>

#include "checkpoint/conversion/packed_writer.hpp"
#include "support/output_folder.hpp"

namespace mxhw::io {

inline constexpr const char* compressed_tensors_set = "the exported model";
inline constexpr std::array compressed_tensors_files{"model.safetensors", "config.json"};

// Throws Error unless it is MXFP4 or NVFP4 as the layout has them.
void check_compressed_tensors_config(const Config& config);

class CompressedTensorsWriter : public TensorWriter {
 public:
  CompressedTensorsWriter(const std::filesystem::path& folder, const Config& config, const Input& input,
                          const std::vector<PackedEntry>& entries, const std::vector<Tensor>& unchanged);

  void begin(const PackedEntry& entry) override { weights_.begin(entry); }
  void write(const BlockRun& run) override { weights_.write(run); }
  void end() override { weights_.end(); }
  void commit() override { folder_.commit(); }

 private:
  support::OutputFolder folder_;
  PackedWriter weights_;
};

}  // namespace mxhw::io
