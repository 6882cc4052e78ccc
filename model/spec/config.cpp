#include <algorithm>
#include <mxhw/config.hpp>
#include <mxhw/error.hpp>

#include "accumulator.hpp"
#include "operand.hpp"

namespace mxhw {
namespace {

[[noreturn]] void refuse_range(const char* option, int value, int least, int greatest) {
  throw Error(std::string(option) + " must be from " + std::to_string(least) + " to " +
              std::to_string(greatest) + ", not " + std::to_string(value));
}

// Small enough to inline: the model validates on every call.
void check_range(const char* option, int value, int least, int greatest) {
  if (value < least || value > greatest) refuse_range(option, value, least, greatest);
}

[[noreturn]] void refuse_format(const char* option) {
  throw Error(std::string(option) + " is not one of the supported formats");
}

[[noreturn]] void refuse_rotation(int block_size) {
  throw Error("--rotate needs a --block-size that is a power of two, not " + std::to_string(block_size));
}

void check_format(const char* option, const Format& format) {
  const std::vector<Format>& known = format.has_float_scale() ? float_scaled_formats() : formats();
  if (std::find(known.begin(), known.end(), format) == known.end()) refuse_format(option);
}

void check_list(const char* option, const Format& first, const MoreFormats& more) {
  if (more[0] == nullptr) return;
  std::vector<Format> seen{first};
  for (std::size_t index = 0; index < more.size() && more[index] != nullptr; ++index) {
    const Format& format = *more[index];
    check_format(option, format);
    if (first.has_float_scale() || format.has_float_scale()) {
      throw Error(std::string(option) + " lists " +
                  std::string((first.has_float_scale() ? first : format).name) +
                  ", whose scale differs from the others': a list holds MX formats");
    }
    if (std::find(seen.begin(), seen.end(), format) != seen.end()) {
      throw Error(std::string(option) + " lists " + std::string(format.name) + " twice");
    }
    seen.push_back(format);
  }
}

// `suffix` is "-b" for operand B's options.
void check_fractional_scale(const Config& operand, const std::string& suffix) {
  const auto bits = [&] { return "--scale-bits" + suffix + " " + std::to_string(operand.scale_bits); };
  const auto mantissa = [&] {
    return "--scale-mantissa" + suffix + " " + std::to_string(operand.scale_mantissa);
  };
  const auto format = [&] { return "--format" + suffix + " " + std::string(operand.format.name); };
  const bool is_nvfp4 = operand.format.has_float_scale();
  if (is_nvfp4 && (operand.scale_bits != 8 || operand.scale_mantissa != 0)) {
    throw Error((operand.scale_bits != 8 ? bits() : mantissa()) + " does not go with " + format() +
                ", whose scale is always an " + detail::scale_of(operand).name() + " byte");
  }
  if (operand.scale_mantissa >= operand.scale_bits) {
    throw Error(mantissa() + " leaves no exponent in " + bits() + ": it must be less");
  }
  if (operand.scale_adapter != ScaleAdapter::none && (is_nvfp4 || operand.scale_mantissa > 0)) {
    throw Error("--scale-adapter converts to and from E8M0, which cannot hold the scales of " +
                (is_nvfp4 ? format() : mantissa()));
  }
}

// A GPU's sums exist only for what its instructions take.
void check_gpu_operands(const Config& config) {
  const auto refuse = [&](const std::string& needed) {
    throw Error("--acc " + get_option(config, "acc") +
                " takes only what the GPU's instructions do: " + needed);
  };
  const detail::OperandSpec a = detail::operand_a(config);
  const detail::OperandSpec b = detail::operand_b(config);
  for (const detail::OperandSpec* operand : {&a, &b}) {
    if (operand->format_count() > 1) refuse("one --format for each operand, not a list");
    if (operand->format.is_integer() || operand->format.is_sign_and_magnitude() ||
        operand->format == nvfp4_e5m3)
      refuse("an FP4, FP6 or FP8 --format, or nvfp4, not " + std::string(operand->format.name));
    if (operand->scale.has_base()) refuse("E8M0 scales, so --scale-bits 8 and --scale-mantissa 0");
  }
  if ((a.format == nvfp4) != (b.format == nvfp4))
    refuse("nvfp4 as both --format and --format-b, or as neither");
  if (a.format == nvfp4 && config.block_size != 16) refuse("--block-size 16 with nvfp4");
  if (config.block_size != 32 && config.block_size != 16) refuse("--block-size 32, or 16 for FP4 by FP4");
  if (config.block_size == 16 && a.format.bits + b.format.bits > 8) refuse("--block-size 32 with FP6 or FP8");
}

}  // namespace

void validate(const Config& config) {
  check_format("--format", config.format);
  if (config.format_b) check_format("--format-b", *config.format_b);
  check_list("--format", config.format, config.more_formats);
  if (config.format_b) check_list("--format-b", *config.format_b, config.more_formats_b);
  check_range("--block-size", config.block_size, 1, max_block_size);
  if (config.rotate && (config.block_size & (config.block_size - 1)) != 0) refuse_rotation(config.block_size);
  check_range("--scale-bits", config.scale_bits, 1, 8);
  if (config.scale_bits_b) check_range("--scale-bits-b", *config.scale_bits_b, 1, 8);
  check_range("--scale-mantissa", config.scale_mantissa, 0, 7);
  if (config.scale_mantissa_b) check_range("--scale-mantissa-b", *config.scale_mantissa_b, 0, 7);
  const bool has_fraction = config.scale_mantissa > 0 || config.format.has_float_scale();
  if (has_fraction) check_fractional_scale(config, "");
  if (has_fraction || config.scale_mantissa_b.value_or(0) > 0 ||
      (config.format_b && config.format_b->has_float_scale())) {
    check_fractional_scale(config.operand_b(), "-b");
  }
  if (detail::accumulator_of(config).adds_in_steps()) check_gpu_operands(config);
  check_range("--max-blocks", config.max_blocks, 1, 1 << 30);
  check_range("--stages", config.stages, 0, 64);
  check_range("--rows", config.rows, 1, 32);
  check_range("--cols", config.cols, 1, 32);
  check_range("--ports", config.ports, 1, 32 * 32);
  check_range("--interleave", config.interleave, 1, 16);
}

}  // namespace mxhw
