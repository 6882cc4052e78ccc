// Writes encoded tensors into a safetensors file: their elements, their scales and any global scale.
#pragma once

#include <optional>

#include "checkpoint/conversion/tensor_writer.hpp"
#include "checkpoint/formats/safetensors_writer.hpp"
#include "checkpoint/tensors/bit_string.hpp"

namespace mxhw::io {

class PackedWriter : public TensorWriter {
 public:
  using PartsOf = PackedParts (*)(const Config&, const PackedEntry&);

  // Copies the `unchanged` tensors at once.
  PackedWriter(const std::filesystem::path& path, const Config& config, PartsOf parts_of,
               const std::vector<PackedEntry>& entries, const std::vector<Tensor>& unchanged,
               const std::map<std::string, std::string>& metadata);

  void begin(const PackedEntry& entry) override;
  void write(const BlockRun& run) override;
  void end() override;
  void commit() override { container_.file().commit(); }

  support::OutputFile& file() { return container_.file(); }

 private:
  Config config_;
  PartsOf parts_of_;
  SafetensorsWriter container_;
  std::optional<BitStringWriter> elements_;
  std::optional<BitStringWriter> scales_;
};

}  // namespace mxhw::io
