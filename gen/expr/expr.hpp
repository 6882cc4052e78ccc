// Word-level expressions. Each has a width and a range; arithmetic widens, and narrowing is explicit.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace mxhw::gen {

// A word is two's complement exactly when its range goes below zero.
struct Range {
  std::int64_t lo = 0;
  std::int64_t hi = 0;
};

// Words wider than this keep only their signedness, and take only wrapping arithmetic.
inline constexpr int max_ranged_width = 62;

int width_of(Range range);
Range full_range(int width, bool is_signed);

enum class Op {
  constant,
  wire,
  concat,
  repeat,
  invert,
  bit_and,
  bit_or,
  bit_xor,
  any,
  all,
  mux,
  add,
  subtract,
  less,
  equal
};

struct Node;

// What the Verilog says of a value: the comment on a port that carries it, and a constant's name as a
// localparam.
struct Label {
  std::string name;
  std::string meaning;
  bool is_subtracted = false;  // whatever its sign turns out to be
};

class Expr {
 public:
  Expr() = default;
  explicit Expr(Node node);
  // A number, in the fewest bits. Implicit, so that `x + 1` reads as it should.
  Expr(std::int64_t value);

  const Node* operator->() const { return node_.get(); }
  const Node& operator*() const { return *node_; }
  explicit operator bool() const { return node_ != nullptr; }

  int width() const;
  Range range() const;
  bool is_signed() const { return range().lo < 0; }
  bool is_zero() const;  // whatever the inputs
  bool is_ones() const;

  // Verilog cannot select the upper bits of a sum: give the sum a wire first.
  Expr slice(int lsb, int width) const;
  Expr operator[](int bit) const { return slice(bit, 1); }
  Expr low(int bits) const { return slice(0, bits); }
  Expr top(int bits) const { return slice(width() - bits, bits); }
  Expr from(int lsb) const { return slice(lsb, width() - lsb); }
  Expr is_negative() const { return is_signed() ? top(1) : Expr(0); }

 private:
  std::shared_ptr<const Node> node_;
};

struct Node {
  Op op = Op::constant;
  int width = 0;
  Range range{};
  std::vector<Expr> operands{};  // a concatenation's run from the top down; a mux's are select, true, false
  std::int64_t value = 0;        // a constant's bits, sign-extended, or a wire's index
  int lsb = 0;                   // of the bits taken from a wire
  bool lossless = false;         // widening the operands widens the result
  std::shared_ptr<const Label> label{};
};

Expr bits(std::int64_t value, int width);
inline Expr zeros(int width) { return bits(0, width); }
inline Expr ones(int width) { return bits(-1, width); }

// Parts may have no width, which spares callers their edge cases.
Expr concat(const std::vector<Expr>& top_down);
Expr repeat(const Expr& bit, int count);

// Operands have one width, except that a single bit applies to a whole word.
Expr operator~(const Expr& x);
Expr operator&(const Expr& a, const Expr& b);
Expr operator|(const Expr& a, const Expr& b);
Expr operator^(const Expr& a, const Expr& b);
Expr any(const Expr& x);
Expr all(const Expr& x);

Expr mux(const Expr& select, const Expr& if_true, const Expr& if_false);
Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr wrapping_add(const Expr& a, const Expr& b);

Expr less(const Expr& a, const Expr& b);
Expr equal(const Expr& a, const Expr& b);
Expr minimum(const Expr& a, const Expr& b);
Expr maximum(const Expr& a, const Expr& b);

// Extends by sign or zero, or drops upper bits.
Expr resize(const Expr& x, int width);
// Narrows to a range that the caller knows to hold wherever the value matters.
Expr within(const Expr& x, Range range);
// The same bits, read another way.
Expr with_range(const Expr& x, Range range);
inline Expr as_signed(const Expr& x) { return with_range(x, full_range(x.width(), true)); }
inline Expr as_unsigned(const Expr& x) {
  return x.is_signed() ? with_range(x, full_range(x.width(), false)) : x;
}

// Only constants keep a name. One that folds into a sum with others names their total.
Expr named(const std::string& name, const Expr& constant, const std::string& meaning);
Expr described(const Expr& x, const std::string& meaning);
Expr labelled(const Expr& x, std::shared_ptr<const Label> label);
std::string meaning_of(const Expr& x);

// Bits of a wire, which is a circuit's wire or a netlist's net, by its index.
Expr wire_bits(int wire, int lsb, int width);

// Visits x and all below it, if it is not empty.
void for_each_node(const Expr& x, const std::function<void(const Expr&)>& visit);
// The same expression over other wires. Nothing folds.
Expr rewired(const Expr& x, const std::function<Expr(int wire, int lsb, int width)>& replace);
// Whether they are written alike.
bool same(const Expr& a, const Expr& b);
// Whether it only selects and joins bits.
bool is_wiring(const Expr& x);

// Throws std::logic_error: a fault of the generator, not of its input.
void expect(bool condition, const char* what);

}  // namespace mxhw::gen
