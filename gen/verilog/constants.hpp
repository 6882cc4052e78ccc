// The localparams of one module, gathered as its expressions are printed.
#pragma once

#include <string>
#include <vector>

#include "gen/expr/expr.hpp"

namespace mxhw::gen {

class Constants {
 public:
  explicit Constants(std::string top) : top_(std::move(top)) {}

  // A constant as an operand: its name if it has one, and otherwise a literal. `is_negated` names its
  // negative.
  std::string operand(const Expr& constant, bool is_negated = false);
  // The same for the count of a loop, which has no width.
  std::string count(const Expr& constant);

  // Names that are used at several widths are declared at the greatest, so print everything once to learn
  // them.
  std::string declarations(bool with_comments) const;

 private:
  struct Constant {
    std::string name;
    std::string meaning;
    int width;  // 0 for an integer
    std::string value;
  };
  const Constant& declare(const Label& label, int width, const std::string& value);

  std::string top_;
  std::vector<Constant> constants_;
};

}  // namespace mxhw::gen
