#include "checkpoint/conversion/memh_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cctype>

#include "checkpoint/formats/tuned_folder.hpp"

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

std::string image_name(const Tensor& tensor, std::string_view port) {
  return fmt::format("{}.{}.hex", file_stem(tensor.name), port);
}

// Each tensor is a set of its own, so that several encodings can share a folder.
std::string set_name(const Tensor& tensor) { return "the images of " + file_stem(tensor.name); }

// What a tensor has beside its blocks, if anything.
const char* tensor_port(const Config& config) {
  switch (detail::scale_of(config).kind) {
    case detail::ScaleKind::narrow:
    case detail::ScaleKind::mantissa:
      return "base";
    case detail::ScaleKind::floating:
      return "global";
    case detail::ScaleKind::e8m0:
      break;
  }
  return "";
}

// A BF16 value is one already.
std::string float_lines(const std::vector<float>& values, FloatType type) {
  std::string lines;
  for (const float value : values) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    lines += type == FloatType::fp32 ? fmt::format("{:08x}\n", bits) : fmt::format("{:04x}\n", bits >> 16);
  }
  return lines;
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

MemhWriter::MemhWriter(const std::filesystem::path& folder, const Config& config,
                       const std::vector<PackedEntry>& entries)
    : config_(config), folder_(folder) {
  // Someone else's base beside our images would pass for theirs.
  for (const PackedEntry& entry : entries) {
    for (const std::string_view port : {"base", "global"}) {
      if (port != tensor_port(config)) folder_.check(set_name(entry.tensor), image_name(entry.tensor, port));
    }
  }
}

support::OutputFile& MemhWriter::add_file(const Tensor& tensor, std::string_view port) {
  return folder_.add(set_name(tensor), image_name(tensor, port));
}

void MemhWriter::begin(const PackedEntry& entry) {
  elements_ = &add_file(entry.tensor, "elems");
  scales_ = &add_file(entry.tensor, "scale");
  write_tensor_scale(entry.tensor, "", config_, entry.base, entry.global_scales());
  if (!entry.tensor.tuning) return;
  const Tuning& tuning = *entry.tensor.tuning;
  const TunedVectors vectors(tuning);
  write_tensor_scale(entry.tensor, "in_", tuning.config.operand_b(), tuning.base, {tuning.global_scale});
  write_whole(entry.tensor, "offset", float_lines(vectors.offsets, tuning.config.in_type));
  write_whole(entry.tensor, "gain", fmt::format("{:02x}\n", fmt::join(vectors.gains, "\n")));
  write_whole(entry.tensor, "bias", float_lines(vectors.bias, FloatType::fp32));
}

void MemhWriter::write_whole(const Tensor& tensor, std::string_view port, const std::string& lines) {
  support::OutputFile& file = add_file(tensor, port);
  file.write(lines);
  file.close();
}

void MemhWriter::write_tensor_scale(const Tensor& tensor, const std::string& prefix, const Config& operand,
                                    int base, const std::vector<float>& global_scales) {
  const std::string port = tensor_port(operand);
  if (port.empty()) return;
  write_whole(tensor, prefix + port,
              port == "base" ? fmt::format("{:02x}\n", base) : float_lines(global_scales, FloatType::fp32));
}

void MemhWriter::write(const BlockRun& run) {
  write_lines(*elements_, element_bits(config_), run.first_block, run.elements);
  write_lines(*scales_, config_.scale_bits, run.first_block, run.scales);
}

void MemhWriter::end() {
  elements_->close();
  scales_->close();
}

}  // namespace mxhw::io
