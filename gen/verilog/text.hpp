// The pieces of Verilog text: expressions, declarations and wrapped lines.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gen/verilog/constants.hpp"

namespace mxhw::gen {

// Spells the given bits of a wire.
using WireSpeller = std::function<std::string(int wire, int lsb, int width)>;

// Every operand is printed at its operator's width, so Verilog's own sizing rules never come into play.
std::string expression_text(const Expr& x, const WireSpeller& spell, Constants& constants);

// "[7:0] ", or nothing for a scalar.
std::string range_text(int width, int lsb = 0);

// An indented statement or comment, broken at spaces to fit the page, with its newline.
std::string code_line(int depth, const std::string& text);
std::string comment_line(int depth, const std::string& text);

// Declarations, with their remarks in one column beside them.
struct Remarked {
  std::string code;
  std::string remark;
};
std::string remarked_lines(const std::vector<Remarked>& lines);

}  // namespace mxhw::gen
