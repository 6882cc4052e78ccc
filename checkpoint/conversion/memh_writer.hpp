// Images for Verilog's $readmemh: a line is one block's elements, or its scale, as on a unit's port.
#pragma once

#include "checkpoint/conversion/tensor_writer.hpp"
#include "support/output_folder.hpp"

namespace mxhw::io {

// Writes NAME.elems.hex, NAME.scale.hex and, where the scale has one, NAME.base.hex or NAME.global.hex.
class MemhWriter : public TensorWriter {
 public:
  MemhWriter(const std::filesystem::path& folder, const Config& config,
             const std::vector<PackedEntry>& entries);

  void begin(const PackedEntry& entry) override;
  void write(const BlockRun& run) override;
  void end() override;
  void commit() override { folder_.commit(); }

 private:
  support::OutputFile& add_file(const Tensor& tensor, std::string_view port);
  void write_whole(const Tensor& tensor, std::string_view port, const std::string& lines);
  void write_tensor_scale(const Tensor& tensor, const std::string& prefix, const Config& operand, int base,
                          const std::vector<float>& global_scales);

  Config config_;
  support::OutputFolder folder_;
  support::OutputFile* elements_ = nullptr;
  support::OutputFile* scales_ = nullptr;
};

}  // namespace mxhw::io
