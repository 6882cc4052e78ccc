// An operand's format: one that is fixed, or a list that a port chooses from. With one, everything here folds
// away.
#pragma once

#include <functional>

#include "gen/pipeline/circuit.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::gen {

class FormatChoice {
 public:
  explicit FormatChoice(const Format& format) : formats_{format}, one_hot_(1) {}
  // From the top module's port `prefix` + "format", if the operand has a list.
  FormatChoice(Module& top, const detail::OperandSpec& operand, const std::string& prefix);

  // The same choice, in a module that this one's instantiates.
  FormatChoice inside(Module& child) const;

  const std::vector<Format>& formats() const { return formats_; }
  bool is_fixed() const { return formats_.size() == 1; }
  Expr is(const Format& format) const;

  // The chosen format's value.
  Expr pick(const std::function<Expr(const Format&)>& value) const;
  // The same for a constant, which has a name for each format.
  Expr constant(const std::string& name, const std::function<std::int64_t(const Format&)>& value,
                const std::string& meaning) const;
  std::string name_for(const std::string& name, const Format& format) const;

  // How far the chosen format's smallest value is above the least of all, as an exponent.
  Expr unit_offset(const std::string& name) const;

 private:
  std::vector<Format> formats_;
  Expr one_hot_;
};

// The greatest of a number over the formats.
int greatest_of(const std::vector<Format>& formats, const std::function<int(const Format&)>& number);
int least_unit_exponent(const std::vector<Format>& formats);

}  // namespace mxhw::gen
