// The HTML report: the answer first, then the plots, and the long tables folded away.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "checkpoint/analysis/findings.hpp"
#include "checkpoint/analysis/next_steps.hpp"
#include "checkpoint/analysis/plots.hpp"
#include "checkpoint/analysis/tables.hpp"
#include "support/html.hpp"

namespace mxhw::analysis {
namespace {

namespace html = support::html;

constexpr std::size_t most_listed = 1000;  // a browser would choke on every expert of a large mixture

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::vector<std::size_t> listed_tensors(const Result& result) {
  std::vector<std::size_t> tensors = result.widest_first();
  tensors.resize(std::min(tensors.size(), most_listed));
  std::sort(tensors.begin(), tensors.end());
  return tensors;
}

std::string plots(const Survey& survey) {
  const bool has_widths = survey.main_result().widths().size() > 1;
  std::vector<std::string> svgs;
  if (!survey.main_result().is_nvfp4()) svgs.push_back(plot_b_min_by_block_size(survey));
  svgs.insert(svgs.end(),
              {plot_span_by_layer(survey, listed_tensors(survey.main_result())), plot_histograms(survey)});
  if (has_widths) svgs.push_back(plot_truncation_by_width(survey));
  if (survey.options.with_errors) {
    if (has_widths) svgs.insert(svgs.end(), {plot_sqnr_by_width(survey), plot_worst_loss_by_width(survey)});
    svgs.push_back(plot_sqnr_by_split(survey));
  }
  if (survey.options.is_activations) svgs.push_back(plot_tails(survey));
  if (!survey.token_counts().empty()) svgs.push_back(plot_growth(survey));
  if (survey.results.size() > 1) return html::figures(svgs);
  return html::figures(svgs) +
         html::paragraph("Add --block-size 1,2,4,8,16,32,64,128,256 to compare block sizes.");
}

std::string error_tables(const Survey& survey) {
  if (!survey.options.with_errors) {
    return html::paragraph(
        "Add --errors for the error of each width, of each split into exponent and fraction, and of NVFP4.");
  }
  std::string shown;
  std::string folded;
  for (const Result& result : survey.results) {
    const auto add = [&](const std::string& caption, const support::Table& table) {
      if (&result == &survey.main_result()) {
        shown += html::paragraph(caption + ":") + table.html();
      } else {
        folded += html::details(caption, table.html());
      }
    };
    if (result.widths().size() > 1) add(width_caption(result), width_table(result));
    add(split_caption(result), split_table(survey, result));
  }
  return shown + folded;
}

std::string tensor_tables(const Survey& survey) {
  std::string out;
  if (survey.selection.taken.size() > most_listed) {
    out = html::paragraph(fmt::format(
        "The plot by layer and these tables show the {} widest tensors. --csv and --json have all.",
        most_listed));
  }
  for (const Result& result : survey.results) {
    out += html::details(fmt::format("Tensors at K={}", result.config.block_size),
                         html::paragraph(tensor_table_key(result)) +
                             tensor_table(survey, result, listed_tensors(result)).html());
  }
  return out;
}

std::string left_out_table(const io::Selection& selection) {
  if (selection.left_out.empty()) return "";
  support::Table table({"Tensor", "Shape", "Why"});
  for (const io::LeftOut& tensor : selection.left_out) {
    table.add_row({tensor.name, io::shape_text(tensor.shape), tensor.reason});
  }
  return html::details("Tensors left out", table.html());
}

std::string section(const Survey& survey) {
  std::string out = html::heading(title(survey)) + html::paragraph(setting_note(survey)) +
                    html::code(io::describe(survey.selection)) + summary_table(survey).html();
  if (survey.options.is_activations) out += html::paragraph(joined(tail_and_growth_notes(survey), " "));
  return out + plots(survey) + error_tables(survey) + tensor_tables(survey) +
         left_out_table(survey.selection);
}

std::string answer(const Report& report) {
  std::string out;
  for (const Survey& survey : report.surveys) out += html::answer(joined(verdict(survey), " "));
  const NextSteps steps = next_steps(report);
  return out + html::paragraph(joined(steps.reasons, " ")) + html::code(joined(steps.commands, "\n"));
}

}  // namespace

void write_page(Reports reports, const Writer& write) {
  const bool is_list = reports.size() > 1;
  std::string body = is_list ? format_table(reports).html() : "";
  for (const Report& report : reports) {
    body += (is_list ? html::heading(fmt::format("In {}", report.format().name)) : "") + answer(report);
  }
  for (const Report& report : reports) {
    for (const Survey& survey : report.surveys) body += section(survey);
  }
  write(html::page("How many scale bits does this model need?", body));
}

}  // namespace mxhw::analysis
