#include "model/engine/plan.hpp"

#include <algorithm>
#include <mxhw/error.hpp>
#include <string>

#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::detail {
namespace {

namespace at = engine_register;
namespace mode = engine_mode;

constexpr std::uint64_t greatest_size = 1 << 24;
constexpr std::uint32_t infinity_bits = 0x7F800000;

void require(bool holds, const char* otherwise) {
  if (!holds) throw Error(otherwise);
}

int as_index(std::uint64_t format) { return static_cast<int>(std::min<std::uint64_t>(format, 7)); }
std::uint32_t pieces_of(std::uint32_t count, int size) { return (count - 1) / size + 1; }

std::uint32_t checked_size(std::uint64_t size) {
  require(size >= 1 && size <= greatest_size, "rows and depth must be 1 to 2^24");
  return static_cast<std::uint32_t>(size);
}

void check_base(const Config& operand, std::uint64_t value) {
  if (!operand.format.has_float_scale()) return require(value <= 255, "a base must be 0 to 255");
  require(value != 0 && value < infinity_bits,
          "a global scale must be the 32 bits of a positive, finite FP32 value");
}

void check_mode(const Plan& plan, const EngineShape& engine) {
  const std::uint64_t value = plan.settings[at::mode];
  const auto has_both = [&](std::uint32_t both) { return (value & both) == both; };
  require(value < std::uint64_t{2} * mode::as_weights && !has_both(mode::bf16 | mode::mx) &&
              !has_both(mode::load_bf16 | mode::load_fp32),
          "there is no such mode");
  require(plan.has(mode::tiled),
          "the mode lacks `tiled`: the engine takes blocks only as tile() lays them out");
  require(plan.loads_floats() || !plan.has(mode::adjust | mode::quantise),
          "`adjust` and `quantise` need tokens that are floats");
  require(!plan.has(mode::quantise) || (plan.has(mode::mx) && !plan.has(mode::relu | mode::bias)),
          "`quantise` needs MX output, with no bias or ReLU");
  require(!plan.has(mode::as_weights) || (plan.has(mode::quantise) && engine.makes_weights),
          "`as_weights` needs `quantise`, one kind of scale for both operands, and no --interleave");
}

}  // namespace

Plan::Plan(const Config& config, const EngineShape& engine, const EngineRegisters& registers)
    : settings(registers) {
  check_mode(*this, engine);
  const int a_index = as_index(settings[at::a_format]);
  const int b_index = as_index(settings[at::b_format]);
  pair = chosen_formats(config, a_index, b_index);
  made = stored_operand(has(mode::as_weights) ? pair : pair.operand_b());
  made_shape = has(mode::as_weights) ? engine.a : engine.b;
  a_bits = pair.format.bits;
  b_bits = pair.operand_b().format.bits;
  const bool quantises = has(mode::quantise);
  const bool is_doubled = carries_two_blocks(config, a_index, b_index);

  rows = quantises ? 1 : checked_size(settings[at::a_rows]);
  tokens = checked_size(settings[at::b_rows]);
  depth = checked_size(settings[at::depth]);
  blocks = pieces_of(depth, engine.block_size);
  is_paired = is_doubled && !loads_floats();
  beats = pieces_of(blocks, is_paired ? 2 : 1);
  a_panels = pieces_of(rows, engine.panel_rows);
  b_panels = pieces_of(tokens, made_shape.lanes);
  keeps_b = quantises || beats <= static_cast<std::uint32_t>(engine.b.slots);
  if (beats <= static_cast<std::uint32_t>(engine.a.slots / engine.turns))
    most_passes = std::clamp<std::uint32_t>(engine.b.slots / beats, 1, engine.most_passes);
  is_dense = settings[at::out_stride] == std::uint64_t{tokens} * result_bytes() && b_panels <= most_passes;

  require(quantises || !accumulator_of(config).is_too_long(static_cast<int>(is_doubled ? 2 * beats : beats)),
          "the depth is more than --max-blocks allows");
  check_ranges(engine);
  check_extents(engine);
}

void Plan::check_ranges(const EngineShape& engine) const {
  const auto aligned = [&](std::initializer_list<std::uint32_t> offsets, int step, const char* what) {
    for (const std::uint32_t offset : offsets) {
      if (settings[offset] % step != 0)
        throw Error(std::string(what) + " must lie at multiples of " + std::to_string(step) + " bytes");
    }
  };
  const auto stride = [&](std::uint32_t offset) {
    require(settings[offset] >> 32 == 0, "a stride must be under 4 GiB");
  };
  if (!has(mode::quantise)) {
    check_base(pair, settings[at::a_base]);
    check_base(pair.operand_b(), settings[at::b_base]);
    stride(at::a_stride);
    aligned({at::a_elements, at::a_scales, at::a_stride}, engine.word_bytes, "the weights");
  }
  stride(at::b_stride);
  stride(at::out_stride);
  if (loads_floats())
    aligned({at::b_elements, at::b_stride}, engine.alignment_of(float_bytes() * engine.block_size),
            "the tokens");
  if (!loads_floats()) aligned({at::b_elements, at::b_scales, at::b_stride}, engine.word_bytes, "the tokens");
  if (has(mode::bias)) aligned({at::bias}, engine.word_bytes, "the bias");
  if (has(mode::adjust)) aligned({at::offsets}, engine.offset_chunk(), "the offsets");
  if (has(mode::adjust)) aligned({at::gains}, engine.gain_chunk(), "the gains");
  if (has(mode::mx)) check_base({}, settings[at::out_base]);
  if (!has(mode::mx)) aligned({at::output, at::out_stride}, result_bytes(), "the results");
}

// The hardware takes twelve regions in turn: one clock for each that the job lacks, and for each other four,
// and one for each bit of its count of rows.
void Plan::check_extents(const EngineShape& engine) {
  constexpr int regions = 12;
  clocks = engine.plan_clocks + regions;
  const std::uint64_t last_address = ~std::uint64_t{0} >> (64 - settings.address_bits());
  const auto extent = [&](std::uint32_t start, std::uint64_t length, std::uint32_t count = 1,
                          std::uint32_t stride = at::a_stride) {
    clocks += 3;
    for (std::uint32_t repeats = count - 1; repeats != 0; repeats /= 2) ++clocks;
    const std::uint64_t bytes = length + (count - 1) * settings[stride];
    require(settings[start] <= last_address && bytes <= last_address - settings[start],
            "a tensor reaches past the bus's addresses");
    return Extent{settings[start], settings[start] + bytes};
  };

  const bool is_mx = has(mode::mx);
  const std::uint64_t out_blocks = has(mode::quantise) ? blocks : pieces_of(rows, engine.block_size);
  const std::uint32_t out_rows = is_mx ? b_panels : rows;
  const std::uint32_t tail = is_mx ? at::out_scales : at::output;
  const std::uint64_t tail_bytes =
      is_mx ? out_blocks * made_shape.scale_pitch() : std::uint64_t{tokens} * result_bytes();
  require(!is_mx || extent(at::output, out_blocks * made_shape.element_pitch(made.format.bits)).end <=
                        settings[at::out_scales],
          "a panel's scales must follow its elements, in the output");
  const std::uint64_t first_end = extent(tail, tail_bytes).end;
  require(out_rows == 1 || first_end <= extent(at::output, settings[at::out_stride]).end,
          "the output's stride is less than one of its rows or panels");
  output = {settings[at::output], extent(tail, tail_bytes, out_rows, at::out_stride).end};

  const std::uint64_t a_beats = std::uint64_t{blocks} * engine.turns;
  const std::uint64_t values = std::uint64_t{blocks} * engine.block_size;
  if (!has(mode::quantise)) {
    inputs = {extent(at::a_elements, a_beats * engine.a.element_pitch(a_bits), a_panels),
              extent(at::a_scales, a_beats * engine.a.scale_pitch(), a_panels)};
  }
  if (loads_floats()) {
    inputs.push_back(extent(at::b_elements, values * float_bytes(), tokens, at::b_stride));
  } else {
    inputs.push_back(extent(at::b_elements, std::uint64_t{blocks} * engine.b.element_pitch(b_bits), b_panels,
                            at::b_stride));
    inputs.push_back(
        extent(at::b_scales, std::uint64_t{blocks} * engine.b.scale_pitch(), b_panels, at::b_stride));
  }
  if (has(mode::bias)) inputs.push_back(extent(at::bias, std::uint64_t{4} * a_panels * engine.panel_rows));
  if (has(mode::adjust)) inputs.push_back(extent(at::offsets, values * engine.value_bytes));
  if (has(mode::adjust)) inputs.push_back(extent(at::gains, values));
  if (settings[at::list_length] != 0)
    inputs.push_back(extent(at::list, settings[at::list_length] * engine_entry_bytes));
  require(!reads(output), "the output overlaps an operand, or the list of jobs");
}

bool Plan::reads(const Extent& extent) const {
  return std::any_of(inputs.begin(), inputs.end(), [&](const Extent& input) { return input.meets(extent); });
}

}  // namespace mxhw::detail
