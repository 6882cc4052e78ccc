// Hardware with nothing left to decide: ports, assignments, registers and instances. Only this is printed.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "gen/expr/expr.hpp"
#include "model/spec/timing.hpp"

namespace mxhw::gen {

// What a module's own logic is for, so that reports can say where the area goes.
enum class Part { multipliers, tree, scale_path, accumulator, conversion, control };

enum class Direction { internal, input, output };

struct Net {
  std::string name;
  int width = 1;
  std::string comment{};  // of a port, or of a register that holds state
  Direction direction = Direction::internal;
  int lsb = 0;  // the index that its lowest bit is declared with; expressions count from 0
  bool is_signed = false;
};

// In the statements, a net is its index, and so is an expression's wire. A count is a constant, which may be
// named.

// Starts a paragraph, or a section of them.
struct Comment {
  std::string text;
  bool is_heading = false;
};

struct Assign {
  int net;
  Expr value;
};

// The same assignments for each of `count` items. They are written for item 0, and a net with a stride moves
// on by that many bits for each further item.
struct ForEach {
  Expr count;
  std::vector<Assign> assigns;
  std::map<int, int> strides;
};

struct Registers {
  Expr clock;
  Expr reset;  // clears them; empty if they have no reset
  Expr enable;
  std::vector<Assign> loads;
};

struct Instance {
  // Which item of a vector copy i takes, where the copies stand in rows.
  enum class Item { own, of_row, of_column };
  struct Connection {
    std::string port;
    Direction direction;
    Expr value;
    int width;  // of the port: a wider value is a vector of items
    Item item = Item::own;
  };
  std::string module;
  std::string name;
  std::vector<Connection> connections{};
  std::vector<std::pair<std::string, int>> parameters{};
  Expr count = 1;
  Expr row_length = 1;
};

// Each stops a simulation, with its message, at a clock edge where `is_broken` is high.
struct Assertions {
  struct Rule {
    Expr is_broken;
    std::string message;
  };
  Expr clock;
  std::vector<Rule> rules;
};

using Statement = std::variant<Comment, Assign, ForEach, Registers, Instance, Assertions>;

// One module.
struct Netlist {
  std::string name;
  std::string description;
  std::vector<std::string> notes{};  // further paragraphs of the header
  Part part = Part::control;
  std::vector<Net> nets{};
  std::vector<int> ports{};
  std::vector<Statement> statements{};
  std::vector<Statement> checks{};  // for simulation alone, under the define MXHW_ASSERTIONS
  std::string hand_written{};       // of a module from rtl/lib, which has nothing else but its name
  detail::ResetSpec reset{};

  int add(Net net);
  int find(const std::string& net) const;
  Expr read(int net) const;
  Expr read(const std::string& net) const { return read(find(net)); }
  // The modules that it instantiates, each once.
  std::vector<std::string> children() const;
};

// Modules, each after those that it instantiates, so the top is last.
using Hierarchy = std::vector<Netlist>;

// Also in every instance of it.
void rename_module(Hierarchy& modules, const std::string& from, const std::string& to);

inline int count_of(const Expr& count) { return static_cast<int>(count.range().lo); }

// The net, if the value is all of one and nothing else; otherwise -1.
int whole_net(const Netlist& netlist, const Expr& value);

// Calls visit(net, lsb, width) for each run of bits that the statement reads.
void for_each_read(const Statement& statement, const std::function<void(int, int, int)>& visit);
std::vector<int> driven_nets(const Statement& statement);

// Replaces each expression that the statement reads, and each net that it drives.
void rewrite(Statement& statement, const std::function<Expr(const Expr&)>& read,
             const std::function<int(int)>& driven);

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace mxhw::gen
