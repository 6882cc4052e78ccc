#include "support/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <locale>

#include "support/html.hpp"

namespace mxhw::support {
namespace {

struct Thousands : std::numpunct<char> {
  std::string do_grouping() const override { return "\3"; }
};

const std::locale& thousands() {
  static const std::locale locale(std::locale::classic(), new Thousands);
  return locale;
}

std::string markdown_text(std::string_view text) {
  constexpr std::string_view markup = "\\`*[]<>|&~$";
  const std::string shown = printable(text);
  const auto is_word = [&](std::size_t i) {
    return i < shown.size() && std::isalnum(shown[i], std::locale::classic());
  };
  std::string out;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const bool is_emphasis = shown[i] == '_' && !(is_word(i - 1) && is_word(i + 1));
    if (is_emphasis || markup.find(shown[i]) != std::string_view::npos) out += '\\';
    out += shown[i];
  }
  return out;
}

std::string csv_field(const Cell& cell) {
  if (cell.is_number()) return cell.value;
  std::string text = printable(cell.shown);
  // A spreadsheet runs what starts with one of these as a formula, unless an apostrophe leads.
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::size_t code_points(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string printable(std::string_view text) {
  // fmt's debug form knows what is printable, but it also escapes quotes and backslashes, which are.
  const std::string quoted = fmt::format("{:?}", text);
  std::string out;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '\\' || quoted[i + 1] == '"')) ++i;
    out += quoted[i];
  }
  return out;
}

std::string grouped(std::int64_t number) { return fmt::format(thousands(), "{:L}", number); }

Cell Cell::fixed(double number, int decimals, std::string_view suffix) {
  Cell cell(fmt::format(thousands(), "{:.{}Lf}{}", number, decimals, suffix));
  cell.value = fmt::format("{:.{}f}", number, decimals);
  return cell;
}

Cell Cell::general(double number, int digits) {
  Cell cell(fmt::format("{:.{}g}", number, digits));
  cell.value = cell.shown;
  return cell;
}

std::string csv_line(const std::vector<Cell>& cells) {
  std::vector<std::string> fields(cells.size());
  std::transform(cells.begin(), cells.end(), fields.begin(), csv_field);
  return fmt::format("{}\n", fmt::join(fields, ","));
}

Table::Table(const std::vector<std::string>& header) { rows_.emplace_back(header.begin(), header.end()); }

void Table::add_row(std::vector<Cell> cells) {
  cells.resize(rows_.front().size());
  rows_.push_back(std::move(cells));
}

bool Table::is_numeric(std::size_t column) const {
  return std::any_of(rows_.begin(), rows_.end(), [&](const auto& row) { return row[column].is_number(); });
}

std::vector<std::vector<std::string>> Table::aligned(Escape escape) const {
  std::vector<std::vector<std::string>> lines(rows_.size());
  for (std::size_t column = 0; column < rows_.front().size(); ++column) {
    std::size_t width = 1;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      width = std::max(width, code_points(lines[row].emplace_back(escape(rows_[row][column].shown))));
    }
    const bool to_the_right = is_numeric(column);
    for (auto& line : lines) {
      std::string& text = line.back();
      text.insert(to_the_right ? 0 : text.size(), width - code_points(text), ' ');
    }
  }
  return lines;
}

std::string Table::terminal() const {
  auto lines = aligned(printable);
  std::vector<std::string> rule;
  for (const std::string& title : lines.front()) rule.emplace_back(code_points(title), '-');
  lines.insert(lines.begin() + 1, rule);

  std::string out;
  for (const auto& line : lines) {
    out += fmt::to_string(fmt::join(line, "  "));
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

std::string Table::markdown() const {
  auto lines = aligned(markdown_text);
  std::vector<std::string> rule;
  for (const std::string& title : lines.front()) {
    const std::string dashes(std::max<std::size_t>(code_points(title), 2) - 1, '-');
    rule.push_back(dashes + (is_numeric(rule.size()) ? ':' : '-'));
  }
  lines.insert(lines.begin() + 1, rule);

  std::string out;
  for (const auto& line : lines) out += fmt::format("| {} |\n", fmt::join(line, " | "));
  return out;
}

std::string Table::csv() const {
  std::string out;
  for (const auto& row : rows_) out += csv_line(row);
  return out;
}

std::string Table::html() const {
  std::vector<std::string_view> classes;
  for (std::size_t column = 0; column < rows_.front().size(); ++column) {
    classes.emplace_back(is_numeric(column) ? " class=\"number\"" : "");
  }
  const auto html_row = [&](const std::vector<Cell>& row, std::string_view tag) {
    std::string out = "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      out += fmt::format("<{0}{1}>{2}</{0}>", tag, classes[column], escape_html(row[column].shown));
    }
    return out + "</tr>\n";
  };
  std::string body;
  for (std::size_t row = 1; row < rows_.size(); ++row) body += html_row(rows_[row], "td");
  return fmt::format("<div class=\"table\"><table><thead>{}</thead>\n<tbody>{}</tbody></table></div>\n",
                     html_row(rows_.front(), "th"), body);
}

}  // namespace mxhw::support
