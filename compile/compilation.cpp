#include "compile/compilation.hpp"

#include <fmt/format.h>

#include "model/spec/engine.hpp"

namespace mxhw::compile {
namespace {

program::Kind planned_kind(LayerKind kind) {
  return kind == LayerKind::scores    ? program::Kind::scores
         : kind == LayerKind::mixture ? program::Kind::mixture
                                      : program::Kind::layers;
}

}  // namespace

Compilation::Compilation(const Formats& formats, const Trace& traced, Usage used, const TunedModel* tuned,
                         std::vector<program::Region> host_regions)
    : engine(formats.engine()),
      trace(traced),
      usage(used),
      network{
          {}, std::move(host_regions), std::max(used.context + 1, used.prompt_tokens), used.prompt_tokens} {
  if (const std::uint32_t tokens = std::max(usage.context, usage.prompt_tokens);
      trace.limit > 0 && tokens > trace.limit)
    throw Error(fmt::format("{} takes at most {} tokens, and the context or the prompt has {}", trace.model,
                            trace.limit, tokens));
  for (const TracedStep& step : trace.steps) {
    if (!step.on_engine) continue;
    sources.push_back(&step);
    program::Step& planned = network.steps.emplace_back(program::Step{
        planned_kind(step.kind), {}, step.depth, step.heads, step.cache_heads, step.picks == 0});
    for (const TracedProduct& product : step.products) {
      const FormatPair pair = formats.of(step, product);
      planned.products.push_back(
          tuned != nullptr ? tuned->product(formats, step, product)
                           : program::Product{product.name, product.rows, {pair.weights}, {pair.tokens}});
    }
  }
  if (sources.empty()) throw Error("no product is left on the engine");
  program = program::plan(engine, network);
}

Config Compilation::config_of(const program::Product& product) const {
  return detail::chosen_formats(engine, product.weights.format, product.tokens.format);
}

std::optional<double> Compilation::bits_per_weight() const {
  double weights = 0, bits = 0;
  for (std::size_t step = 0; step < sources.size(); ++step) {
    if (sources[step]->kind != LayerKind::linear && sources[step]->kind != LayerKind::experts) continue;
    for (const program::Product& layer : network.steps[step].products) {
      const Config stored = detail::stored_operand(config_of(layer));
      weights += static_cast<double>(layer.rows) * sources[step]->depth;
      bits += static_cast<double>(block_count(stored, {layer.rows, sources[step]->depth})) *
              stored.block_size * detail::operand_a(stored).bits_per_value();
    }
  }
  return weights > 0 ? std::optional(bits / weights) : std::nullopt;
}

}  // namespace mxhw::compile
