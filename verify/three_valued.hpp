// Steps the part of a netlist that some outputs depend on, 64 cases at a time. A bit is 0, 1 or unknown, so
// one case stands for all data.
#pragma once

#include <optional>

#include "verify/aig.hpp"

namespace mxhw::tb {

class ThreeValued {
 public:
  static constexpr std::size_t cases = 64;
  // Two bits for each latch that matters: whether it may be 1, and whether it may be 0.
  using State = std::vector<std::uint64_t>;
  using Port = std::vector<Literal>;

  // The graph must have one step for a clock. Every input starts as 0.
  ThreeValued(const Aig& aig, const std::vector<std::string>& outputs);

  State unknown_state() const;

  // Leaves out all that never changes from this state on, under the present inputs, and all that only feeds
  // such logic. Returns the state in its new form.
  State drop_constants(const State& state);

  // Empty for unknown.
  void set(const Port& input, std::size_t which, std::optional<std::uint64_t> value);
  // Takes each case through one clock, and returns the next states.
  std::vector<State> step(const std::vector<const State*>& states);
  // As it was before that clock's edge.
  std::optional<std::uint64_t> get(const Port& output, std::size_t which) const;
  // Of an output that comes straight from a register.
  bool may_be_high(const State& state, Literal output) const;

 private:
  void find_cone();

  const Aig& aig_;
  std::vector<Literal> outputs_;
  std::vector<std::uint32_t> gates_;
  std::vector<Literal> rails_;  // of the state, in its order
  std::size_t words_ = 0;
  std::vector<std::uint64_t> may_be_true_;  // for each literal
};

}  // namespace mxhw::tb
