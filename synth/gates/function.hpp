// Liberty's Boolean expressions, as truth tables.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace mxhw::synth::gates {

inline constexpr int most_variables = 11;

// Entry n is the value where each variable has its bit of n.
using Function = std::bitset<1U << most_variables>;
using Variables = std::map<std::string, Function, std::less<>>;

const Function& variable(int index);

// Empty if the text has an unknown name, or is no expression.
std::optional<Function> parse_function(std::string_view text, const Variables& variables);

// The same expression in ! ^ & | alone, with no precedence left to the reader. Any other text stays as it is.
std::string parenthesised(std::string_view text);

}  // namespace mxhw::synth::gates
