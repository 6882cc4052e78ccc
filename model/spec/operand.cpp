#include "operand.hpp"

#include <mxhw/error.hpp>

namespace mxhw::detail {

std::vector<Format> OperandSpec::formats() const {
  std::vector<Format> all;
  all.reserve(format_count());
  for (int index = 0; index < format_count(); ++index) all.push_back(format_at(index));
  return all;
}

std::string OperandSpec::format_names() const {
  std::string names;
  for (const Format& each : formats()) names += (names.empty() ? "" : "+") + std::string(each.name);
  return names;
}

int OperandSpec::element_bits() const {
  int widest = 0;
  for (int index = 0; index < format_count(); ++index) widest = std::max(widest, format_at(index).bits);
  return widest;
}

int OperandSpec::format_port_bits() const {
  int bits = 0;
  while (1 << bits < format_count()) ++bits;
  return bits;
}

Config chosen_formats(const Config& config, int index_a, int index_b) {
  Config pair = config;
  pair.format = operand_a(config).format_at(index_a);
  pair.format_b = operand_b(config).format_at(index_b);
  pair.more_formats = pair.more_formats_b = {};
  pair.double_rate = false;
  return pair;
}

bool carries_two_blocks(const Config& config, int index_a, int index_b) {
  return config.double_rate && operand_a(config).format_at(index_a) == mxfp4 &&
         operand_b(config).format_at(index_b) == mxfp4;
}

void validate_one_pair(const Config& config) {
  validate(config);
  const bool is_b = config.more_formats[0] == nullptr;
  if (is_b && (!config.format_b || config.more_formats_b[0] == nullptr)) return;
  throw Error((is_b ? "--format-b " + operand_b(config).format_names()
                    : "--format " + operand_a(config).format_names()) +
              " is a list, which only a hardware unit chooses from: name one format");
}

}  // namespace mxhw::detail
