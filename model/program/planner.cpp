#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <mxhw/program.hpp>
#include <mxhw/tuning.hpp>

#include "model/spec/accumulator.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/engine_shape.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::program {
namespace {

namespace at = engine_register;
namespace mode = engine_mode;
using Size = std::uint64_t;

constexpr Size result_bytes = 4;
constexpr Size greatest_size = 1 << 24;
constexpr std::uint8_t gain_of_one = 120;

Size pieces_of(Size count, Size size) { return (count + size - 1) / size; }
Size rounded_up(Size count, Size size) { return pieces_of(count, size) * size; }

template <typename Test>
Size greatest_divisor(Size number, const Test& suits) {
  Size divisor = number;
  while (divisor > 1 && (number % divisor != 0 || !suits(divisor))) --divisor;
  return divisor;
}

// Regions are handed out in order, from an origin.
struct Section {
  Size origin = 0, size = 0;
  std::vector<Region> regions{};

  Size add(const std::string& name, Size bytes, std::uint8_t fill = 0) {
    regions.push_back({name, bytes, origin + size, fill});
    size += rounded_up(bytes, engine_entry_bytes);
    return regions.back().address;
  }
};

// A cache as the weights of jobs.
struct Cache {
  Size address = 0;
  TiledLayout layout;
};

class Planner {
 public:
  // The lists hold addresses in every section, so a first planning only finds where those begin.
  Planner(const Config& engine, const Network& network, Size lists_address, Size work_address)
      : engine_(engine), shape_(engine), network_(network), work_{work_address} {
    program.lists_address = lists_address;
    for (const Step& step : network.steps) add(step);
    for (const Region& region : network.host_regions) constants_.add(region.name, region.size);
    program.regions = constants_.regions;
    program.regions.push_back({"lists of jobs", program.lists.size(), lists_address});
    program.regions.insert(program.regions.end(), work_.regions.begin(), work_.regions.end());
    program.memory_bytes = work_address + work_.size;
  }

  Size constant_bytes() const { return constants_.size; }

  Program program;

 private:
  void add(const Step& step) {
    if (step.products.empty() || step.depth == 0 || step.cache_heads == 0 || step.heads == 0 ||
        step.heads % step.cache_heads != 0)
      throw Error("a step needs a product, a depth, and as many heads for each head of its cache");
    if (step.kind != Kind::layers && !shape_.makes_weights) {
      throw Error(step.products[0].name +
                  " needs a cache, which an engine can fill only with one kind of scale for both operands "
                  "and no --interleave");
    }
    switch (step.kind) {
      case Kind::layers:
        return program.steps.push_back(layers(step));
      case Kind::scores:
        return program.steps.push_back(scores(step));
      case Kind::mixture:
        return program.steps.push_back(mixture(step));
    }
  }

  // ---- Memory ----

  Size value_bytes() const { return shape_.value_bytes; }
  Size in_blocks(Size values) const { return rounded_up(values, shape_.block_size); }

  // Steps of one shape share it. What none of them writes stays zero.
  Size shared(const std::string& purpose, Size rows, Size row_bytes) {
    const std::string name =
        purpose + ", " + std::to_string(rows) + " by " + std::to_string(row_bytes) + " bytes";
    const auto [place, is_new] = shared_.emplace(name, 0);
    if (is_new) place->second = work_.add(name, rows * row_bytes);
    return place->second;
  }

  Cache cache_of(const Product& product, const std::string& part, Shape shape) {
    const TiledLayout layout = tiled_layout(engine_, Operand::weights, shape, product.weights.format);
    return {work_.add(product.name + " cache" + part, layout.bytes), layout};
  }

  void check_fit(const Product& product, Size rows, Size tokens, Size depth) const {
    const Size blocks = pieces_of(depth, shape_.block_size);
    const bool is_doubled =
        detail::carries_two_blocks(engine_, product.weights.format, product.tokens.format);
    const Size counted = is_doubled ? 2 * blocks : blocks;
    if (detail::accumulator_of(engine_).is_too_long(counted))
      throw Error(product.name + " sums " + std::to_string(depth) + " values, so it needs --max-blocks " +
                  std::to_string(counted) + " or more");
    if (rows == 0 || std::max({rows, tokens, depth}) > greatest_size)
      throw Error(product.name + " does not fit a job, whose sizes must be 1 to 2^24");
  }

  // ---- Jobs ----

  void begin(List& list) {
    list_ = &list;
    list.address = program.lists_address + program.lists.size();
  }

  void set(std::uint32_t offset, Size value) {
    const Size place = program.lists.size() - engine_entry_bytes + offset;
    for (int byte = 0; byte < 8; ++byte)
      program.lists[place + byte] = static_cast<std::uint8_t>(value >> 8 * byte);
  }

  void set(std::uint32_t offset, Count count, Size factor, Size constant = 0) {
    set(offset, constant + (count == Count::whole_units ? 0 : factor));
    list_->patches.push_back(
        {list_->address + (list_->jobs - 1) * Size{engine_entry_bytes} + offset, count, constant, factor});
  }

  void add_job(const Product& product, std::uint32_t modes, Size floats, Size stride) {
    program.lists.resize(program.lists.size() + engine_entry_bytes);
    ++list_->jobs;
    set(at::mode, modes | mode::tiled | (value_bytes() == 4 ? mode::load_fp32 : mode::load_bf16));
    set(at::a_format, product.weights.format);
    set(at::b_format, product.tokens.format);
    set(at::b_elements, floats);
    set(at::b_stride, stride);
  }

  bool has_global_scale(Operand operand) const {
    return (operand == Operand::weights ? engine_ : engine_.operand_b()).format.has_float_scale();
  }

  Size base_register(Operand operand, const Encoding& encoding) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &encoding.global_scale, sizeof bits);
    return has_global_scale(operand) ? bits : encoding.base;
  }

  // One row of tokens for each of so many heads.
  void add_product(const Product& product, std::uint32_t modes, const Cache& weights,
                   const Encoding& encoding, Size floats, Size stride, Size output, Size heads) {
    add_job(product, modes, floats, stride);
    set(at::a_elements, weights.address);
    set(at::a_scales, weights.address + weights.layout.scales);
    set(at::a_stride, weights.layout.stride);
    set(at::a_base, base_register(Operand::weights, encoding));
    set(at::b_base, base_register(Operand::tokens, product.tokens));
    set(at::output, output);
    set(at::b_rows, Count::tokens, heads);
    set(at::out_stride, Count::tokens, heads * result_bytes);
  }

  // ---- Attention's operands, which have no tuned gains to hold a global scale ----

  std::uint32_t scaling_mode() const { return has_global_scale(Operand::tokens) ? mode::adjust : 0U; }

  Encoding as_weights(Encoding encoding) const {
    if (!engine_.rotate) return encoding;
    encoding.base = std::max(encoding.base - std::ilogb(shape_.block_size), 0);
    encoding.global_scale /= static_cast<float>(shape_.block_size);
    return encoding;
  }

  void divide_by_global_scale(const Product& product, const Encoding& encoding, Size depth) {
    if (scaling_mode() == 0) return;
    const std::uint8_t gain = nearest_gain(1 / encoding.global_scale);
    if (gain_value(gain) * encoding.global_scale != 1 || gain % 8 != gain_of_one % 8)
      throw Error(product.name + " has a global scale that no gain can divide by");
    const std::string name = std::to_string(depth) + " gains of the byte " + std::to_string(gain);
    const auto [place, is_new] = shared_.emplace(name, 0);
    if (is_new) place->second = constants_.add(name, in_blocks(depth), gain);
    set(at::gains, place->second);
    set(at::offsets, shared("zero offsets", 1, in_blocks(depth) * value_bytes()));
  }

  void add_append(const Product& product, const Cache& cache, Size floats, Size stride, Size depth) {
    add_job(product, mode::mx | mode::quantise | mode::as_weights | scaling_mode(), floats, stride);
    set(at::out_base, as_weights(product.weights).base);
    set(at::out_stride, cache.layout.stride);
    divide_by_global_scale(product, as_weights(product.weights), depth);
  }

  // ---- Steps ----

  PlannedStep layers(const Step& step) {
    PlannedStep planned;
    List& list = planned.one;
    const Size tokens = network_.most_tokens_of(step);
    const Size row = in_blocks(step.depth) * value_bytes();
    begin(list);
    list.input = {{shared("inputs", tokens, row)}, row, value_bytes()};
    list.output = {{}, result_bytes, result_bytes};
    for (const Product& layer : step.products) {
      check_fit(layer, layer.rows, tokens, step.depth);
      const TiledLayout layout =
          tiled_layout(engine_, Operand::weights, {layer.rows, step.depth}, layer.weights.format);
      const LayerPlaces& places = planned.layers.emplace_back(LayerPlaces{
          constants_.add(layer.name, layout.bytes),
          constants_.add(layer.name + " bias", rounded_up(layer.rows, shape_.panel_rows) * result_bytes),
          constants_.add(layer.name + " offsets", row),
          constants_.add(layer.name + " gains", in_blocks(step.depth))});
      list.output.addresses.push_back(
          shared("results " + std::to_string(planned.layers.size()), layer.rows, tokens * result_bytes));
      add_product(layer, mode::bias | mode::adjust, {places.weights, layout}, layer.weights,
                  list.input.addresses[0], row, list.output.addresses.back(), 1);
      set(at::a_rows, layer.rows);
      set(at::depth, step.depth);
      set(at::bias, places.bias);
      set(at::offsets, places.offsets);
      set(at::gains, places.gains);
    }
    planned.many = list;
    return planned;
  }

  // A sum over one head is over before the tile has given its last results. So heads that lie side by side in
  // one row of keys, and whose queries are zero outside their own columns, cost no more than one.
  Size heads_in_a_row(const Step& step) const {
    const detail::AccumulatorSpec accumulator = detail::accumulator_of(engine_);
    const Size blocks = pieces_of(step.depth, shape_.block_size);
    return greatest_divisor(step.cache_heads, [&](Size heads) {
      return heads * blocks <= static_cast<Size>(shape_.drain_clocks()) && !accumulator.adds_in_steps() &&
             !accumulator.is_too_long(2 * heads * blocks);
    });
  }

  PlannedStep scores(const Step& step) {
    const Product& product = step.products[0];
    const Size together = heads_in_a_row(step), groups = step.cache_heads / together,
               heads = step.heads / groups;
    const Size depth = together * in_blocks(step.depth), head_bytes = in_blocks(step.depth) * value_bytes();
    const Size row = step.cache_heads * head_bytes, rows = heads * network_.most_tokens;
    check_fit(product, network_.capacity, rows, depth);

    PlannedStep planned;
    List& list = planned.one;
    planned.unit = shape_.panel_rows;
    const Size keys = work_.add(product.name + " open keys", (planned.unit - 1 + network_.most_tokens) * row);
    const Size queries = shared(
        "queries of " + std::to_string(step.heads) + " heads of " + std::to_string(step.depth), rows, row);
    const Size group_results = network_.capacity * rows * result_bytes;
    const Size results = shared("scores", groups, group_results);
    planned.open = {{}, row, value_bytes()};
    list.input = {{}, heads * row, value_bytes()};
    list.output = {{}, heads * result_bytes, heads * result_bytes};
    for (Size head = 0; head < step.cache_heads; ++head)
      planned.open.addresses.push_back(keys + head * head_bytes);
    for (Size head = 0; head < step.heads; ++head) {
      list.input.addresses.push_back(queries + head % heads * row +
                                     head * step.cache_heads / step.heads * head_bytes);
      list.output.addresses.push_back(results + head / heads * group_results + head % heads * result_bytes);
    }

    begin(list);
    std::vector<Cache> caches;
    for (Size group = 0; group < groups; ++group) {
      const Cache& cache = caches.emplace_back(
          cache_of(product, groups > 1 ? " " + std::to_string(group) : "", {network_.capacity, depth}));
      add_append(product, cache, keys + group * together * head_bytes, row, depth);
      set(at::depth, depth);
      set(at::b_rows, Count::open_tokens, 1);
      set(at::output, Count::whole_units, cache.layout.stride, cache.address);
      set(at::out_scales, Count::whole_units, cache.layout.stride, cache.address + cache.layout.scales);
    }
    for (Size group = 0; group < groups; ++group) {
      add_product(product, scaling_mode(), caches[group], as_weights(product.weights),
                  queries + group * together * head_bytes, row, results + group * group_results, heads);
      set(at::a_rows, Count::length, 1);
      set(at::depth, depth);
      divide_by_global_scale(product, product.tokens, depth);
    }
    planned.many = list;
    return planned;
  }

  // One token waits for the bus. So several heads of the cache can meet all of their softmax rows in one job,
  // whose results for another head's row are ignored.
  Size heads_in_a_job(const Step& step) const {
    const int bits = detail::operand_a(engine_).format_at(step.products[0].weights.format).bits;
    const Size rows = step.heads / step.cache_heads;
    const Size passes =
        std::max<Size>(pieces_of(rows, shape_.b.lanes), shape_.a.element_pitch(bits) / shape_.word_bytes / 2);
    return greatest_divisor(step.cache_heads,
                            [&](Size heads) { return heads * rows <= passes * shape_.b.lanes; });
  }

  PlannedStep mixture(const Step& step) {
    const Product& product = step.products[0];
    const Size head_rows = rounded_up(step.depth, shape_.panel_rows), rows = step.cache_heads * head_rows;
    check_fit(product, rows, Size{step.heads} * network_.most_tokens, network_.capacity);

    PlannedStep planned;
    planned.unit = shape_.block_size;
    const Size open = in_blocks(planned.unit - 1 + network_.most_tokens), open_row = open * value_bytes();
    const Size values = work_.add(product.name + " open values", rows * open_row);
    const Cache cache = cache_of(product, "", {rows, network_.capacity});
    planned.open = {{}, value_bytes(), open_row};
    for (Size head = 0; head < step.cache_heads; ++head)
      planned.open.addresses.push_back(values + head * head_rows * open_row);

    const int bits = detail::operand_a(engine_).format_at(product.weights.format).bits;
    const auto fill = [&](List& list, Size together, Size tokens) {
      begin(list);
      add_append(product, cache, values, open_row, open);
      set(at::b_rows, rows);
      set(at::depth, Count::open_tokens, 1);
      set(at::output, Count::whole_units, shape_.a.element_pitch(bits), cache.address);
      set(at::out_scales, Count::whole_units, shape_.a.scale_pitch(), cache.address + cache.layout.scales);

      const Size groups = step.cache_heads / together, heads = step.heads / groups;
      const Size row = in_blocks(network_.capacity) * value_bytes(), group_rows = together * head_rows;
      const Size shares = shared("softmax", step.heads * tokens, row);
      const Size group_results = group_rows * heads * tokens * result_bytes;
      const Size results = shared("mixtures", groups, group_results);
      list.input = {{}, heads * row, value_bytes()};
      list.output = {{}, heads * result_bytes, heads * result_bytes};
      for (Size head = 0; head < step.heads; ++head) {
        const Size first_row = head * step.cache_heads / step.heads % together * head_rows;
        list.input.addresses.push_back(shares + (head / heads * heads * tokens + head % heads) * row);
        list.output.addresses.push_back(results + head / heads * group_results +
                                        (first_row * heads + head % heads) * result_bytes);
      }
      for (Size group = 0; group < groups; ++group) {
        const Cache part{cache.address + group * group_rows / shape_.panel_rows * cache.layout.stride,
                         cache.layout};
        add_product(product, scaling_mode(), part, as_weights(product.weights),
                    shares + group * heads * tokens * row, row, results + group * group_results, heads);
        set(at::a_rows, group_rows);
        set(at::depth, Count::length, 1);
        divide_by_global_scale(product, product.tokens, network_.capacity);
      }
    };
    fill(planned.one, heads_in_a_job(step), 1);
    fill(planned.many, 1, network_.most_tokens);
    return planned;
  }

  const Config& engine_;
  detail::EngineShape shape_;
  const Network& network_;
  Section constants_, work_;
  std::map<std::string, Size> shared_;
  List* list_ = nullptr;
};

Size value_of(Count count, Pass pass, Size unit) {
  switch (count) {
    case Count::length:
      return Size{pass.past} + pass.tokens;
    case Count::whole_units:
      return pass.past / unit;
    case Count::open_tokens:
      return pass.past % unit + pass.tokens;
    case Count::tokens:
      break;
  }
  return pass.tokens;
}

}  // namespace

Program plan(const Config& engine, const Network& network) {
  validate_engine({engine});
  if (network.most_tokens == 0 || network.most_tokens > network.capacity)
    throw Error("a pass must have 1 token or more, and no more than the caches hold");
  const Planner trial(engine, network, 0, 0);
  const Size lists = trial.constant_bytes();
  Program program = Planner(engine, network, lists, lists + trial.program.lists.size()).program;
  if (program.memory_bytes >> detail::engine_address_bits != 0)
    throw Error("the model needs " + std::to_string(program.memory_bytes) +
                " bytes, and the engine's addresses reach 2^40");
  return program;
}

std::vector<Job> jobs_of(const Program& program, std::size_t step, Pass pass) {
  if (step >= program.steps.size()) throw Error("the program has no such step");
  const List& list = program.steps[step].list(pass);
  std::vector<Job> jobs(list.jobs);
  const auto word_at = [&](Size offset) -> Size& {
    return jobs[offset / engine_entry_bytes][offset % engine_entry_bytes / 8];
  };
  for (Size byte = 0; byte < Size{list.jobs} * engine_entry_bytes; ++byte)
    word_at(byte) |= Size{program.lists[list.address - program.lists_address + byte]} << byte % 8 * 8;
  for (const Patch& patch : list.patches)
    word_at(patch.address - list.address) =
        patch.constant + patch.factor * value_of(patch.count, pass, program.steps[step].unit);
  return jobs;
}

}  // namespace mxhw::program
