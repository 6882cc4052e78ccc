// A model's products, as running it shows them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace mxhw::compile {

enum class LayerKind { linear, experts, head, scores, mixture };

struct KindName {
  LayerKind kind;
  const char* key;
  const char* words;
};

inline constexpr std::array<KindName, 5> kind_names{{{LayerKind::linear, "linear", "Linear layers"},
                                                     {LayerKind::experts, "experts", "Experts"},
                                                     {LayerKind::scores, "scores", "Attention's scores"},
                                                     {LayerKind::mixture, "mixture", "Attention's mixture"},
                                                     {LayerKind::head, "head", "The head"}}};

const KindName& name_of(LayerKind kind);

struct TracedProduct {
  std::string name;       // as a tuned folder has it
  std::string layer;      // the same without an expert's number in a stack
  std::string parameter;  // of the model
  std::uint32_t rows = 0;
  int rule = -1;  // the last --layer that matches
};

struct TracedStep {
  LayerKind kind = LayerKind::linear;
  bool on_engine = false;
  std::vector<TracedProduct> products;
  std::uint32_t depth = 0, heads = 1, cache_heads = 1;
  // Each token picks so many among some experts, of which this is one. With no picks it takes the last token.
  std::uint32_t picks = 1, among = 1, index = 0;

  bool is_attention() const { return kind == LayerKind::scores || kind == LayerKind::mixture; }
  // Of a pass's tokens, where experts are evenly used.
  std::uint64_t share_of(std::uint64_t tokens) const {
    return picks == 0 ? 1 : (tokens * picks + among - 1 - index) / among;
  }
};

struct Trace {
  // From what trace_text() gave.
  explicit Trace(const std::string& text);

  std::string model, revision;  // of the float model
  std::string head;
  std::uint32_t limit = 0;  // of its positions; 0 for none
  std::vector<TracedStep> steps;
  std::vector<std::string> idle;  // the matrices that met no product
  // Outside the steps.
  double host_operations_for_a_pass = 0, host_operations_for_a_token = 0;
};

// `model` is a hub's name, a folder, a config.json or a tuned folder. `rules` are the patterns of --layer.
std::string trace_text(const std::string& model, const std::vector<std::string>& rules = {},
                       const std::vector<std::string>& exclude = {});

}  // namespace mxhw::compile
