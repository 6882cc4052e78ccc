// The sentences that the terminal and the page share. They hold users' text as it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/analysis/report.hpp"

namespace mxhw::analysis {

std::string counted(std::uint64_t count, std::string_view noun);  // as "1 block" or "2,048 blocks"

// The tensors that set b_min, widest first.
std::string setters(const Survey& survey, const Result& result, std::size_t most_named);

std::string_view value_name(const Survey& survey);    // "weight" or "value"
std::string_view content_name(const Survey& survey);  // "weights" or "activations"
std::string title(const Survey& survey);
std::string setting_note(const Survey& survey);

// The answer: the width needed, who sets it and what one bit fewer would do.
std::vector<std::string> verdict(const Survey& survey);
// What the answer does not cover. These sentences are among those of the report, for programs to pass on.
std::vector<std::string> caveats(const Survey& survey);
std::vector<std::string> tail_and_growth_notes(const Survey& survey);

}  // namespace mxhw::analysis
