#include "synth/reports/zigzag.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::synth {
namespace {

constexpr const char* hardware = R"(# Made by mxhw for ZigZag, from: mxhw synth {arguments}
# {provenance}
# The shortest clock period is {period:.2f} ns. Energy is in pJ, and area in 10^6 of the library's unit.
#
# The array's figures are measured, and include its accumulators and its scales' logic. The buffer and the main memory
# are stand-ins that cost nothing: give them your own figures. ZigZag takes only whole widths, so give a layer
# W: {a_bits} and I: {b_bits}; the scales add {scale_percent:.1f}% to the weights' traffic.
name: {name}

operational_array:
  unit_energy: {energy:.6g}
  unit_area: {area:.6g}
  dimensions: [D1, D2, D3]
  sizes: [{rows}, {cols}, {block_size}]

memories:
{memories})";

constexpr const char* mapping = R"(# Made by mxhw for ZigZag, for the layer O[b][k] += W[k][c] * I[b][c].
- name: default
  spatial_mapping:
    D1:
      - K, {rows}
    D2:
      - B, {cols}
    D3:
      - C, {block_size}
  memory_operand_links:
    O: O
    W: I2
    I: I1
)";

// A port, by ZigZag's names for what it moves: to or from the level below, or above.
struct MemoryPort {
  std::string type;
  long long bits;
  std::vector<std::string> moves;
};

std::string memory(std::string_view name, long long bits, std::string_view operands, std::string_view served,
                   const std::vector<MemoryPort>& ports) {
  std::string text = fmt::format(
      "  {}:\n    size: {}\n    r_cost: 0\n    w_cost: 0\n    area: 0\n    latency: 1\n    operands: [{}]\n  "
      "  served_dimensions: [{}]\n    ports:\n",
      name, bits, operands, served);
  for (const MemoryPort& port : ports) {
    const std::string_view kind = port.type == "read" ? "r" : port.type == "write" ? "w" : "rw";
    text += fmt::format(
        "      - name: {}_port_{}\n        type: {}\n        bandwidth_min: {}\n        bandwidth_max: {}\n  "
        "      allocation: [\"{}\"]\n",
        kind, &port - ports.data() + 1, port.type, std::min(port.bits, 32LL), port.bits,
        fmt::join(port.moves, "\", \""));
  }
  return text;
}

}  // namespace

std::map<std::string, std::string> zigzag_files(const Result& result, const Provenance& provenance) {
  const Config tile = detail::tile_config(result.point.unit, result.point.config);
  const detail::OperandSpec a = detail::operand_a(tile);
  const int block_size = operations_in_a_beat(result.point) / (2 * tile.rows * tile.cols);
  const int b_bits = tile.operand_b().format.bits;
  const Config usual;
  const long long bus = usual.bus_bits;
  const std::string memories = memory("accumulator", 32, "O", "D3",
                                      {{"read", 32, {"O, tl"}},
                                       {"read", 32, {"O, th"}},
                                       {"write", 32, {"O, fh"}},
                                       {"write", 32, {"O, fl"}}}) +
                               memory("buffer", 8LL * usual.buffer_bytes, "I1, I2", "D1, D2, D3",
                                      {{"read", 1LL * tile.cols * block_size * b_bits, {"I1, tl"}},
                                       {"read", 1LL * tile.rows * block_size * a.format.bits, {"I2, tl"}},
                                       {"write", bus, {"I1, fh", "I2, fh"}}}) +
                               memory("main", 8LL << 32, "I1, I2, O", "D1, D2, D3",
                                      {{"read", bus, {"I1, tl", "I2, tl", "O, tl", "O, th"}},
                                       {"write", bus, {"I1, fh", "I2, fh", "O, fh", "O, fl"}}});
  const auto shape = [&](const char* text, const auto&... more) {
    return fmt::format(fmt::runtime(text), fmt::arg("rows", tile.rows), fmt::arg("cols", tile.cols),
                       fmt::arg("block_size", block_size), more...);
  };
  return {{"mapping.yaml", shape(mapping)},
          {"hardware.yaml", shape(hardware, fmt::arg("arguments", result.point.arguments()),
                                  fmt::arg("provenance", provenance.sentence()),
                                  fmt::arg("period", result.figures.path.delay_ns),
                                  fmt::arg("a_bits", a.format.bits), fmt::arg("b_bits", b_bits),
                                  fmt::arg("scale_percent", 100 * (a.bits_per_value() / a.format.bits - 1)),
                                  fmt::arg("name", result.point.name()),
                                  fmt::arg("energy", metric("energy_per_product_pj").of(result).value_or(0)),
                                  fmt::arg("area", result.figures.timed_area.value_or(0) / 1e6 /
                                                       (tile.rows * tile.cols * block_size)),
                                  fmt::arg("memories", memories))}};
}

}  // namespace mxhw::synth
