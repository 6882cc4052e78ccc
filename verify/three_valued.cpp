#include "verify/three_valued.hpp"

#include <algorithm>
#include <array>
#include <mxhw/error.hpp>

namespace mxhw::tb {
namespace {

constexpr std::uint64_t all_cases = ~std::uint64_t{0};
using Square = std::array<std::uint64_t, ThreeValued::cases>;

void transpose(Square& bits) {
  std::uint64_t mask = all_cases >> 32;
  for (std::size_t size = 32; size > 0; size /= 2, mask ^= mask << size) {
    for (std::size_t row = 0; row < bits.size(); row = (row + size + 1) & ~size) {
      const std::uint64_t differing = (bits[row] >> size ^ bits[row + size]) & mask;
      bits[row] ^= differing << size;
      bits[row + size] ^= differing;
    }
  }
}

// Lets the first stand for the second too, and returns whether that changed it.
bool widen(ThreeValued::State& state, const ThreeValued::State& other) {
  std::uint64_t added = 0;
  for (std::size_t word = 0; word < state.size(); ++word) {
    added |= other[word] & ~state[word];
    state[word] |= other[word];
  }
  return added != 0;
}

}  // namespace

ThreeValued::ThreeValued(const Aig& aig, const std::vector<std::string>& outputs)
    : aig_(aig), may_be_true_(2 * aig.nodes(), all_cases) {
  for (const std::string& output : outputs)
    std::ranges::copy(aig.ports.at(output), std::back_inserter(outputs_));
  for (std::size_t node = 0; node < aig.first_latch(); ++node) may_be_true_[2 * node] = 0;
  find_cone();
}

// It stops at any node that is known.
void ThreeValued::find_cone() {
  std::vector<bool> matters(aig_.nodes());
  for (std::vector<Literal> waiting = outputs_; !waiting.empty();) {
    const std::size_t node = waiting.back() / 2;
    waiting.pop_back();
    if (matters[node] || node < aig_.first_latch() || may_be_true_[2 * node] != may_be_true_[2 * node + 1])
      continue;
    matters[node] = true;
    if (node < aig_.first_gate()) {
      waiting.push_back(aig_.latches[node - aig_.first_latch()]);
    } else {
      const auto [a, b] = aig_.gates[node - aig_.first_gate()];
      waiting.insert(waiting.end(), {a, b});
    }
  }
  rails_.clear();
  gates_.clear();
  for (std::uint32_t node = 0; node < aig_.nodes(); ++node) {
    if (matters[node] && node < aig_.first_gate()) rails_.insert(rails_.end(), {2 * node, 2 * node + 1});
    if (matters[node] && node >= aig_.first_gate()) gates_.push_back(node);
  }
  words_ = (rails_.size() + cases - 1) / cases;
}

ThreeValued::State ThreeValued::drop_constants(const State& state) {
  for (State any = state; widen(any, step(std::vector<const State*>(cases, &any))[0]);) continue;
  const std::vector<Literal> before = rails_;
  find_cone();
  State kept(words_);
  for (std::size_t place = 0; place < rails_.size(); ++place) {
    const std::size_t old = std::ranges::lower_bound(before, rails_[place]) - before.begin();
    kept[place / cases] |= (state[old / cases] >> old % cases & 1) << place % cases;
  }
  return kept;
}

ThreeValued::State ThreeValued::unknown_state() const {
  State state(words_, all_cases);
  return state;
}

void ThreeValued::set(const Port& input, std::size_t which, std::optional<std::uint64_t> value) {
  for (std::size_t bit = 0; bit < input.size(); ++bit) {
    for (const Literal level : {0U, 1U}) {
      std::uint64_t& rail = may_be_true_[input[bit] ^ level ^ 1];
      rail = (rail & ~(std::uint64_t{1} << which)) | std::uint64_t{!value || (*value >> bit & 1) == level}
                                                         << which;
    }
  }
}

std::optional<std::uint64_t> ThreeValued::get(const Port& output, std::size_t which) const {
  std::uint64_t value = 0;
  for (std::size_t bit = 0; bit < output.size(); ++bit) {
    if (((may_be_true_[output[bit]] & may_be_true_[output[bit] ^ 1]) >> which & 1) != 0) return std::nullopt;
    value |= (may_be_true_[output[bit]] >> which & 1) << bit;
  }
  return value;
}

bool ThreeValued::may_be_high(const State& state, Literal output) const {
  const auto rail = std::ranges::lower_bound(rails_, output);
  if (rail == rails_.end() || *rail != output)
    throw Error("an output does not come straight from a register");
  const std::size_t place = rail - rails_.begin();
  return (state[place / cases] >> place % cases & 1) != 0;
}

std::vector<ThreeValued::State> ThreeValued::step(const std::vector<const State*>& states) {
  const auto rails_in = [&](std::size_t word) { return std::min(cases, rails_.size() - word * cases); };
  for (std::size_t word = 0; word < words_; ++word) {
    Square square{};
    for (std::size_t which = 0; which < states.size(); ++which) square[which] = (*states[which])[word];
    transpose(square);
    for (std::size_t rail = 0; rail < rails_in(word); ++rail)
      may_be_true_[rails_[word * cases + rail]] = square[rail];
  }
  const std::size_t first_gate = aig_.first_gate();
  for (const std::size_t node : gates_) {
    const auto [a, b] = aig_.gates[node - first_gate];
    may_be_true_[2 * node] = may_be_true_[a] & may_be_true_[b];
    may_be_true_[2 * node + 1] = may_be_true_[a ^ 1] | may_be_true_[b ^ 1];
  }
  std::vector<State> next(states.size(), State(words_));
  for (std::size_t word = 0; word < words_; ++word) {
    Square square{};
    for (std::size_t rail = 0; rail < rails_in(word); ++rail) {
      const Literal own = rails_[word * cases + rail];
      square[rail] = may_be_true_[aig_.latches[own / 2 - aig_.first_latch()] ^ own % 2];
    }
    transpose(square);
    for (std::size_t which = 0; which < states.size(); ++which) next[which][word] = square[which];
  }
  return next;
}

}  // namespace mxhw::tb
