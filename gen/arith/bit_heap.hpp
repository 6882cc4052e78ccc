// A sum of many weighted bits, reduced by columns of full adders.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

class BitHeap {
 public:
  // The sum is taken modulo 2^width. `name` prefixes the wires.
  BitHeap(const Module& module, std::string name, int width);

  // Every bit of `bits` has the weight 2^column.
  void add(const Expr& bits, int column);
  void subtract(const Expr& bits, int column);

  // Reduces the bits to so many rows, whose sum is the heap's.
  std::vector<Expr> rows(int count);
  // Full adders all the way: the least area, for a narrow sum.
  Expr ripple_sum();
  // Down to two rows, then one prefix adder.
  Expr prefix_sum();

 private:
  // Odd columns hold their bits inverted. A full adder works alike on both, and its carry, which changes
  // column, is then a single inverting gate.
  struct Piece {
    Expr bits;
    double time = 0;               // its arrival, and from start() on the first level that may take it
    std::vector<double> places{};  // of each bit, from 0 to 1 along the lanes that it comes from
  };
  using Column = std::vector<Piece>;

  static int height(const Column& column);
  int tallest() const;
  void start();
  void reduce_to(int rows);
  void compress(int level, int target_height);
  Piece ready_bits(const Column& column, int level) const;
  void add_adders(const std::string& name, const Piece& terms, int column, int level,
                  std::vector<Column>& next);
  Expr row(int index) const;

  Module module_;
  std::string name_;
  std::vector<Column> columns_;
  __extension__ unsigned __int128 constant_ = 0;
};

// Tells a reader of the module how to read the wires of the heap with this name.
void explain_heaps(Module& module, const std::string& name);

// Of two unsigned words.
Expr multiply(Module& module, const std::string& name, const Expr& a, const Expr& b);

}  // namespace mxhw::gen
