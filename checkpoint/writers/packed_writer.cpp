#include "checkpoint/writers/packed_writer.hpp"

namespace mxhw::io {
namespace {

std::vector<Tensor> with_packed(std::vector<Tensor> tensors, const Config& config,
                                const std::vector<PackedEntry>& entries) {
  for (const PackedEntry& entry : entries) {
    tensors.push_back(elements_tensor(config, entry.tensor));
    tensors.push_back(scales_tensor(config, entry.tensor));
    if (config.format.has_e4m3_scale) tensors.push_back(global_scale_tensor(entry));
  }
  return tensors;
}

}  // namespace

PackedWriter::PackedWriter(const std::filesystem::path& path, const Config& config,
                           const std::vector<PackedEntry>& entries, const std::vector<Tensor>& unchanged,
                           const std::map<std::string, std::string>& metadata)
    : config_(config),
      container_(path, with_packed(unchanged, config, entries), packed_metadata(metadata, config, entries)) {
  container_.copy(unchanged);
}

void PackedWriter::begin(const PackedEntry& entry) {
  elements_.emplace(container_.file(), container_.offset_of(elements_tensor(config_, entry.tensor).name),
                    element_bits(config_));
  scales_.emplace(container_.file(), container_.offset_of(scales_tensor(config_, entry.tensor).name),
                  config_.scale_bits);
  if (config_.format.has_e4m3_scale)
    container_.write(global_scale_tensor(entry).name, entry.global_scales(entry.keeps_divisor()));
}

void PackedWriter::write(const BlockRun& run) {
  elements_->write(run.first_block, run.elements);
  scales_->write(run.first_block, run.scales);
}

void PackedWriter::end() {
  elements_->finish();
  scales_->finish();
}

}  // namespace mxhw::io
