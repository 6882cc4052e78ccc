// Hardware with nothing left to decide: ports, assignments, registers and instances. Only this is printed.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "gen/expr/expr.hpp"

namespace mxhw::gen {

// What a module's own logic is for, so that reports can say where the area goes.
enum class Part { multipliers, tree, scale_path, accumulator, conversion, control };

enum class Direction { internal, input, output };

struct Net {
  std::string name;
  int width = 1;
  std::string comment{};
  Direction direction = Direction::internal;
  int lsb = 0;  // the index that its lowest bit is declared with; expressions count from 0
  bool is_signed = false;
};

// In the statements, a net is its index, and so is an expression's wire.

struct Heading {
  std::string text;
};

struct Declare {
  int net;
  bool starts_paragraph;
};

struct Assign {
  int net;
  Expr value;
};

// Each net takes one bit of every item of a vector.
struct Gather {
  struct Column {
    int net;
    int vector;
    int item_width;
    int bit;
  };
  std::vector<Column> columns;
};

struct Registers {
  struct Load {
    int net;
    Expr value;
  };
  Expr clock;
  Expr reset_n;  // clears them at once; empty if they have no reset
  Expr enable;
  std::vector<Load> loads;
};

struct Instance {
  // Where the value is wider than the port, copy i takes item (i / stride) of it, modulo their number.
  struct Connection {
    std::string port;
    Direction direction;
    Expr value;
    int width;
    int stride = 1;
  };
  std::string module;
  std::string name;
  int count = 1;
  std::vector<Connection> connections{};
};

using Statement = std::variant<Heading, Declare, Assign, Gather, Registers, Instance>;

// One module.
struct Netlist {
  std::string name;
  std::string description;
  std::vector<std::string> notes{};  // further lines of the header
  Part part = Part::control;
  std::vector<Net> nets{};
  std::vector<int> ports{};
  std::vector<Statement> statements{};

  int add(Net net);
  Expr read(int net) const;
  // The modules that it instantiates, each once.
  std::vector<std::string> children() const;
};

// Modules, each after those that it instantiates, so the top is last.
using Hierarchy = std::vector<Netlist>;

// Calls visit(net, lsb, width) for each run of bits that the statement reads.
void for_each_read(const Netlist& netlist, const Statement& statement,
                   const std::function<void(int, int, int)>& visit);

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace mxhw::gen
