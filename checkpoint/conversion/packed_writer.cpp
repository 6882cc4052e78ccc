#include "checkpoint/conversion/packed_writer.hpp"

namespace mxhw::io {
namespace {

std::vector<Tensor> with_packed(std::vector<Tensor> tensors, const Config& config,
                                PackedWriter::PartsOf parts_of, const std::vector<PackedEntry>& entries) {
  for (const PackedEntry& entry : entries) {
    const PackedParts parts = parts_of(config, entry);
    tensors.push_back(parts.elements);
    tensors.push_back(parts.scales);
    if (parts.global) tensors.push_back(parts.global->values);
  }
  return tensors;
}

}  // namespace

PackedWriter::PackedWriter(const std::filesystem::path& path, const Config& config, PartsOf parts_of,
                           const std::vector<PackedEntry>& entries, const std::vector<Tensor>& unchanged,
                           const std::map<std::string, std::string>& metadata)
    : config_(config),
      parts_of_(parts_of),
      container_(path, with_packed(unchanged, config, parts_of, entries), metadata) {
  container_.copy(unchanged);
}

void PackedWriter::begin(const PackedEntry& entry) {
  const PackedParts parts = parts_of_(config_, entry);
  elements_.emplace(container_.file(), container_.offset_of(parts.elements.name), element_bits(config_));
  scales_.emplace(container_.file(), container_.offset_of(parts.scales.name), config_.scale_bits);
  if (parts.global) container_.write(parts.global->values.name, entry.global_scales(parts.global->divides));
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
