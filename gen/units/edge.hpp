// One side of a tile: its ports, decoded once for each row or column.
#pragma once

#include "gen/units/dot.hpp"
#include "gen/units/scale.hpp"

namespace mxhw::gen {

// What a cell takes from a row or a column.
struct Feed {
  Bundle elements;
  Bundle scale;         // a ScaleValue
  Bundle second_scale;  // under --double-rate
};

class Edge {
 public:
  Edge(Module& top, const Config& config, Side side);

  const FormatChoice& choice() const { return choice_; }
  // Reads the base port, and returns what the scales leave to be added.
  Expr take_base();
  // `offset` is added to each scale's exponent.
  Feed feed(const Expr& offset);

 private:
  Bundle scales(const std::string& which, int lsb, const Expr& offset);
  ScaleValue adapt(Module& module, const Expr& stored, int lsb);
  Expr is_zero_block(Module& module, int lsb);
  Expr elements() { return top_.top_data(prefix_ + "elems"); }

  Module top_;
  Config config_;
  Side side_;
  OperandSpec spec_;
  std::string prefix_;
  Expr blocks_;
  FormatChoice choice_;
  Expr base_;
};

}  // namespace mxhw::gen
