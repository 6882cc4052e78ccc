// A model's products as lists of the engine's jobs: where everything lies in memory, and what each list
// costs. Every function throws Error for a bad argument.
#pragma once

#include <array>
#include <cstdint>
#include <mxhw/engine.hpp>
#include <string>
#include <vector>

namespace mxhw::program {

/// An operand's index in the engine's list of formats, and its base or global scale. Those of a cache are as
/// an activation would have them: the planner allows for the factor of the weights' rotation.
struct Encoding {
  int format = 0;
  int base = 0;
  float global_scale = 1;  ///< Of tokens or a cache, it is a power of two.
};

struct Product {
  std::string name;
  std::uint32_t rows = 0;  ///< Of a layer's weights. A cache has none.
  Encoding weights, tokens;
};

enum class Kind {
  layers,   ///< Tuned layers that read one input.
  scores,   ///< Appends keys to their cache, and multiplies it by the queries.
  mixture,  ///< Appends values to their cache, and multiplies it by the softmax.
};

/// What the engine does between two turns of the host.
struct Step {
  Kind kind = Kind::layers;
  std::vector<Product> products;  ///< Attention has one.
  std::uint32_t depth = 0;        ///< Of the layers' input, or of one head.
  std::uint32_t heads = 1;
  std::uint32_t cache_heads = 1;  ///< Each serves as many of the heads, in order.
  bool takes_one_token = false;   ///< Even of a prompt, as the head does.
};

struct Region {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t address = 0;
  std::uint8_t fill = 0;  ///< The byte that it is full of, if nothing else is put there.
};

struct Network {
  std::vector<Step> steps;
  std::vector<Region> host_regions;  ///< They get room in the image.
  std::uint32_t capacity = 1;        ///< The tokens that the caches hold.
  std::uint32_t most_tokens = 1;     ///< In one pass.

  std::uint32_t most_tokens_of(const Step& step) const { return step.takes_one_token ? 1 : most_tokens; }
};

/// A pass takes `tokens` new tokens, after `past` others.
struct Pass {
  std::uint32_t past = 0;
  std::uint32_t tokens = 1;
};

/// What a register can depend on. A cache grows in units of tokens, and a pass makes its open unit again.
enum class Count {
  tokens,
  length,       ///< past + tokens
  whole_units,  ///< past / unit
  open_tokens,  ///< past % unit + tokens
};

inline constexpr std::array count_names{"tokens", "length", "whole_units", "open_tokens"};

/// Before a list runs, the 64 bits at this address become constant + factor * count.
struct Patch {
  std::uint64_t address = 0;
  Count count = Count::tokens;
  std::uint64_t constant = 0;
  std::uint64_t factor = 0;
};

/// Value i of token t lies at addresses[head] + t * token_stride + i * value_stride.
struct View {
  std::vector<std::uint64_t> addresses;
  std::uint64_t token_stride = 0;
  std::uint64_t value_stride = 0;
};

struct List {
  std::uint64_t address = 0;
  std::uint32_t jobs = 0;
  std::vector<Patch> patches;
  View input;  ///< Of `in_type`.
  /// Of FP32, with an address for each head or each layer. Multiply its value_stride by the pass's tokens.
  View output;
};

/// Where a tuned layer's parts go. The weights are as tile() gives them, and the offsets are of `in_type`.
struct LayerPlaces {
  std::uint64_t weights = 0, bias = 0, offsets = 0, gains = 0;
};

struct PlannedStep {
  List one, many;  ///< For a pass of one token, and of more.
  std::vector<LayerPlaces> layers;
  /// The floats of a cache's open unit, and after them the pass's own. Where a pass fills a unit, the host
  /// then moves those of the new open unit to the front.
  View open;
  std::uint32_t unit = 1;

  const List& list(Pass pass) const { return pass.tokens == 1 ? one : many; }
};

/// Memory starts at address 0. The image comes first and ends with the lists, and the rest starts as zeros.
struct Program {
  std::vector<PlannedStep> steps;
  std::vector<Region> regions;  ///< In order of address.
  std::uint64_t lists_address = 0;
  std::vector<std::uint8_t> lists;  ///< As they are for one token with no past.
  std::uint64_t memory_bytes = 0;

  std::uint64_t image_bytes() const { return lists_address + lists.size(); }
};

/// The Error names any product that the engine cannot take.
Program plan(const Config& engine, const Network& network);

/// An image of the engine's registers, by their offsets over 8.
using Job = std::array<std::uint64_t, engine_entry_bytes / 8>;

/// Those of a step's list for this pass, patched.
std::vector<Job> jobs_of(const Program& program, std::size_t step, Pass pass);

/// What some jobs make the engine do.
struct Activity {
  std::uint64_t cycles = 0;
  std::uint64_t compute_cycles = 0;
  std::uint64_t bytes_read = 0, bytes_written = 0;
  std::uint64_t token_beats = 0;  ///< The tile's beats, each times the columns that hold a token.
  std::uint64_t floats = 0;       ///< That the quantiser takes.
  std::uint64_t results = 0;      ///< That the tile gives, in whole panels.
  /// Of the weights' buffer, the tokens' buffer and the results' pages.
  std::array<std::uint64_t, 3> reads{}, writes{};

  std::uint64_t bytes() const { return bytes_read + bytes_written; }
  Activity& operator+=(const Activity& other);
};

/// Runs them as one list on the timed model, keeping time alone, on a memory with that latency.
Activity activity_of(const Config& engine, const std::vector<Job>& jobs, std::uint64_t latency);

}  // namespace mxhw::program
