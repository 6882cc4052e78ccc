#include "checkpoint/memh_writer.hpp"

#include <fmt/core.h>

#include <cctype>

namespace mxhw::io {
namespace {

// Percent-encoding keeps different names apart, and keeps each inside the folder.
std::string file_stem(const std::string& name) {
  std::string stem;
  for (const unsigned char letter : name) {
    const bool is_plain =
        std::isalnum(letter) != 0 || letter == '_' || (!stem.empty() && (letter == '.' || letter == '-'));
    stem += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return stem;
}

// Lines have one length, so each has its place in the file.
void write_lines(support::OutputFile& file, int width, std::uint64_t first,
                 std::span<const std::uint8_t> items) {
  const int digits = (width + 3) / 4;
  const std::size_t item_bytes = (width + 7) / 8;
  std::string text;
  for (std::size_t item = 0; item < items.size(); item += item_bytes) {
    for (int digit = digits - 1; digit >= 0; --digit) {
      text += "0123456789abcdef"[items[item + digit / 2] >> (digit % 2 * 4) & 0xf];
    }
    text += '\n';
  }
  file.write_at(first * (digits + 1), text);
}

}  // namespace

MemhWriter::MemhWriter(const std::filesystem::path& folder, const Config& config)
    : path_(folder), config_(config), folder_(folder) {}

support::OutputFile& MemhWriter::add_file(const Tensor& tensor, std::string_view port) {
  return files_.emplace_back(path_ / fmt::format("{}.{}.hex", file_stem(tensor.name), port));
}

void MemhWriter::begin(const PackedEntry& entry) {
  elements_ = &add_file(entry.tensor, "elems");
  scales_ = &add_file(entry.tensor, "scale");
  if (!config_.is_narrow()) return;
  support::OutputFile& base = add_file(entry.tensor, "base");
  base.write(fmt::format("{:02x}\n", entry.base));
  base.close();
}

void MemhWriter::write(const BlockRun& run) {
  write_lines(*elements_, element_bits(config_), run.first_block, run.elements);
  write_lines(*scales_, config_.scale_bits, run.first_block, run.scales);
}

void MemhWriter::end() {
  elements_->close();
  scales_->close();
}

void MemhWriter::commit() {
  for (support::OutputFile& file : files_) file.commit();
}

}  // namespace mxhw::io
