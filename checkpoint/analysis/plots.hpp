// The plots of the analysis page, as SVG. Each is of the survey's main block size unless it says otherwise.
#pragma once

#include <span>
#include <string>

#include "checkpoint/analysis/survey.hpp"

namespace mxhw::analysis {

std::string plot_b_min_by_block_size(const Survey& survey);
std::string plot_span_by_layer(const Survey& survey, std::span<const std::size_t> tensors);
std::string plot_histograms(const Survey& survey);
std::string plot_sqnr_by_width(const Survey& survey);
std::string plot_sqnr_by_split(const Survey& survey);
std::string plot_worst_loss_by_width(const Survey& survey);
std::string plot_truncation_by_width(const Survey& survey);
std::string plot_tails(const Survey& survey);
std::string plot_growth(const Survey& survey);

}  // namespace mxhw::analysis
