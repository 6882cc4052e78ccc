#include "compile/cost.hpp"

#include <map>

#include "model/spec/engine.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::compile {
namespace {

namespace at = engine_register;
using Jobs = std::vector<program::Job>;

// A scale, a greatest, an exponential, a sum and a division.
constexpr double softmax_operations = 5;
// To patch a list, start it and wait for it.
constexpr double list_operations = 100;

// Lists that differ only in their addresses and bases take the same time, but for a burst here and there.
Jobs shape_of(Jobs jobs) {
  for (program::Job& job : jobs) {
    program::Job shape{};
    for (const std::uint32_t offset :
         {at::mode, at::a_rows, at::b_rows, at::depth, at::a_format, at::b_format})
      shape[offset / 8] = job[offset / 8];
    job = shape;
  }
  return jobs;
}

// The sizes of a step's products in one pass.
struct Sizes {
  Sizes(const TracedStep& step, const TracedProduct& product, program::Pass pass) {
    const auto tokens = static_cast<double>(step.share_of(pass.tokens));
    const double length = pass.past + pass.tokens, depth = step.depth;
    if (!step.is_attention()) {
      stored = product.rows * depth;
      products = stored * tokens;
      moved = (depth / static_cast<double>(step.products.size()) + product.rows) * tokens;
      return;
    }
    stored = step.cache_heads * depth * length;
    products = step.heads * depth * length * tokens;
    moved = (step.cache_heads * depth + step.heads * (depth + length)) * tokens;
    if (step.kind == LayerKind::scores) softmax = step.heads * length * tokens * softmax_operations;
  }

  double stored = 0, products = 0;
  double moved = 0;  // values that the host writes for the engine, and reads back
  double softmax = 0;
};

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  engine += other.engine;
  products += other.products;
  operand_bytes += other.operand_bytes;
  host_operations += other.host_operations;
  return *this;
}

PassCost::PassCost(const Compilation& compilation, program::Pass costed, int threads) : pass(costed) {
  const Trace& trace = compilation.trace;
  between_steps.host_operations =
      trace.host_operations_for_a_pass + trace.host_operations_for_a_token * pass.tokens;

  struct Distinct {
    Jobs jobs;
    std::vector<std::size_t> users{};
    program::Activity activity{};
  };
  std::vector<Distinct> lists;
  std::map<Jobs, std::size_t> by_shape;
  std::size_t next = 0;
  for (const TracedStep& step : trace.steps) {
    const std::size_t planned = step.on_engine ? next++ : 0;
    if (step.share_of(pass.tokens) == 0) continue;
    Cost& cost = steps.emplace_back(&step, Cost{}).second;
    for (std::size_t index = 0; index < step.products.size(); ++index) {
      const Sizes sizes(step, step.products[index], pass);
      cost.host_operations += sizes.softmax + (step.on_engine ? sizes.moved : 2 * sizes.products);
      if (!step.on_engine) continue;
      const Config stored =
          detail::stored_operand(compilation.config_of(compilation.network.steps[planned].products[index]));
      cost.products += sizes.products;
      cost.operand_bytes += sizes.stored * detail::operand_a(stored).bits_per_value() / 8;
    }
    for (std::uint64_t left = step.on_engine ? step.share_of(pass.tokens) : 0; left > 0;) {
      const auto tokens =
          static_cast<std::uint32_t>(std::min<std::uint64_t>(left, compilation.network.most_tokens));
      Jobs jobs = program::jobs_of(compilation.program, planned, {pass.past, tokens});
      const auto [found, is_new] = by_shape.emplace(shape_of(jobs), lists.size());
      if (is_new) lists.push_back({std::move(jobs)});
      lists[found->second].users.push_back(steps.size() - 1);
      cost.host_operations += list_operations;
      left -= tokens;
    }
  }

  support::Progress progress("Timing the lists of jobs", lists.size());
  const auto time = [&](std::size_t index, int /*worker*/) {
    lists[index].activity =
        program::activity_of(compilation.engine, lists[index].jobs, compilation.usage.latency);
    progress.advance();
  };
  support::parallel_for(lists.size(), time, threads);
  for (const Distinct& list : lists) {
    for (const std::size_t user : list.users) steps[user].second.engine += list.activity;
  }
}

Cost PassCost::of(LayerKind kind) const {
  Cost sum;
  for (const auto& [step, cost] : steps) {
    if (step->kind == kind) sum += cost;
  }
  return sum;
}

Cost PassCost::total() const {
  Cost sum = between_steps;
  for (const auto& step : steps) sum += step.second;
  return sum;
}

Price price_of(const Cost& cost, const synth::Result& engine, const System& system) {
  constexpr double pico = 1e-12, nano = 1e-9, milli = 1e-3;
  const synth::EnergyRates& rates = engine.rates.value();
  Price price{.engine_s = static_cast<double>(cost.engine.cycles) * engine.figures.path.delay_ns * nano,
              .host_s = cost.host_operations / system.host_gops * nano,
              .logic_j = rates.gates_pj(cost.engine) * pico,
              .buffers_j = rates.memories_pj(cost.engine) * pico,
              .memory_j = 8 * static_cast<double>(cost.engine.bytes()) * system.memory_pj_per_bit * pico};
  price.leakage_j = rates.leakage_mw * milli * price.seconds();
  return price;
}

}  // namespace mxhw::compile
