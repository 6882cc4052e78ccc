#include "export/vectors.hpp"

#include "tb/describe.hpp"
#include "tb/stimulus.hpp"

namespace mxhw::package {
namespace {

constexpr std::uint64_t seed = 1;
constexpr std::uint64_t random_beats = 200;
// An event-driven simulator takes milliseconds for one beat of a compressor tree.
constexpr std::size_t beats_wanted = 400;

std::string hex_line(const tb::Layout& layout, const tb::Word* beat, bool is_input) {
  std::string line;
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    if (layout.ports[i].is_control || layout.ports[i].is_input != is_input) continue;
    const tb::Field& field = layout.fields[i];
    if (!line.empty()) line += ' ';
    line += tb::hex_digits(field, beat, 0, field.width);
  }
  return line;
}

// Where each run starts, and where the last one ends. Without in_last, a beat is a run.
std::vector<std::size_t> run_bounds(const tb::Layout& layout, const tb::Beats& inputs) {
  std::vector<std::size_t> bounds{0};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!layout.in_last.exists() || layout.in_last.get(inputs[i]) != 0) bounds.push_back(i + 1);
  }
  return bounds;
}

}  // namespace

Vectors make_vectors(const gen::Design& design) {
  const tb::Layout layout(design.unit, design.config);
  const tb::Vectors all = tb::make_vectors(design.unit, design.config, seed, random_beats);
  const std::vector<std::size_t> bounds = run_bounds(layout, all.inputs);
  const std::size_t runs = bounds.size() - 1;
  const std::size_t answers = all.outputs.size() / runs;
  // Odd, so that it does not fall in step with the bits of an exhaustive count.
  const std::size_t stride = all.inputs.size() / beats_wanted | 1U;

  Vectors sample;
  for (std::size_t run = 0; run < runs; run += stride) {
    for (std::size_t i = bounds[run]; i < bounds[run + 1]; ++i) {
      sample.inputs.push_back(hex_line(layout, all.inputs[i], true));
    }
    for (std::size_t i = run * answers; i < (run + 1) * answers; ++i) {
      sample.outputs.push_back(hex_line(layout, all.outputs[i], false));
    }
  }
  return sample;
}

}  // namespace mxhw::package
