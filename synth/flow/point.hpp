// One point of the design space.
#pragma once

#include <mxhw/unit.hpp>
#include <string>

#include "gen/generate.hpp"

namespace mxhw::synth {

struct Point {
  Unit unit = Unit::dot;
  Config config;

  // The unit and the options that differ from their defaults: "mac --scale-bits 4 --acc exact".
  std::string arguments() const;

  // A Verilog name that follows from the options: "mac_mxfp4_s4_exact".
  std::string name() const;

  // The command that writes design() to a folder.
  std::string gen_command() const;

  // A design with lists of formats is judged in the first of each, in work, energy and quality alike. This
  // names that mode, as in "mxfp4 by mxfp8_e4m3", and is empty for a design that has no other.
  std::string mode() const;

  // Throws Error for a combination that means nothing.
  void validate() const;
  bool is_possible() const;

  bool has_bus() const;
  bool accumulates() const;
  bool accumulates(Accumulator acc) const { return accumulates() && config.acc == acc; }

  gen::Design design() const { return gen::generate(unit, config, name()); }
};

// Bits that one block of operand A takes in memory.
int storage_bits(const Point& point);

}  // namespace mxhw::synth
