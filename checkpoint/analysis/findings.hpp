// The sentences and tables that the terminal and the page share. Sentences hold users' text as it is.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "checkpoint/analysis/report.hpp"
#include "support/table.hpp"

namespace mxhw::analysis {

std::string_view content_name(const Survey& survey);  // "weights" or "activations"
std::string title(const Survey& survey);
std::string setting_note(const Survey& survey);

// The answer: the width needed, who sets it and what one bit fewer would do.
std::vector<std::string> verdict(const Survey& survey);
// What the answer does not cover. These sentences are among those of the report, for programs to pass on.
std::vector<std::string> caveats(const Survey& survey);
std::vector<std::string> tail_and_growth_notes(const Survey& survey);

support::Table summary_table(const Survey& survey);
support::Table tensor_table(const Survey& survey, const Result& result, std::span<const std::size_t> tensors);
support::Table width_table(const Result& result);
support::Table split_table(const Survey& survey, const Result& result);
support::Table growth_table(const Survey& survey);
support::Table format_table(Reports reports);

std::string_view tensor_table_key(const Result& result);
std::string width_caption(const Result& result);
std::string split_caption(const Result& result);

}  // namespace mxhw::analysis
