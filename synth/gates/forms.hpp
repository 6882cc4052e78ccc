// The ways to make a function of a few signals from one or two of a library's cells.
#pragma once

#include <cstdint>
#include <span>

#include "synth/gates/cell_library.hpp"

namespace mxhw::synth::gates {

inline constexpr int form_inputs = 4;

// Bit n is a signal's value where each of up to six variables has its bit of n.
using Truth = std::uint64_t;
inline constexpr std::array<Truth, 6> truth_of_variable{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC,
                                                        0xF0F0F0F0F0F0F0F0, 0xFF00FF00FF00FF00,
                                                        0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};

// Whether it has one output, which its few inputs alone decide.
bool is_plain_logic(const Cell& cell);
Truth output_of(const Cell& cell, std::span<const Truth> inputs);

// Of the usable cells of plain logic that compute the same, the smallest. Resizing finds the others.
std::vector<const Cell*> smallest_cells(const CellLibrary& library);

struct Form {
  struct Step {
    const Cell* cell = nullptr;
    std::array<int, form_inputs> inputs{};  // a variable for each pin; `form_inputs` is the inner gate
  };
  Step inner{};  // which may have no cell
  Step outer{};
  double area = 0;
};

class Forms {
 public:
  explicit Forms(const CellLibrary& library);

  // The few smallest, in that order. They read only the variables on which the function depends.
  const std::vector<Form>& of(std::uint16_t function) const { return forms_[function]; }

 private:
  void offer(Truth function, const Form& form, unsigned variables);

  std::vector<std::vector<Form>> forms_;
};

}  // namespace mxhw::synth::gates
