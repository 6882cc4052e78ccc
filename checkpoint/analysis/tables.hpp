// The tables that the terminal and the page share.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "checkpoint/analysis/report.hpp"
#include "support/table.hpp"

namespace mxhw::analysis {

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
