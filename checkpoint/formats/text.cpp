#include "checkpoint/formats/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <vector>

#include "checkpoint/formats/text_cells.hpp"
#include "support/progress.hpp"

namespace mxhw::io {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_digits(std::string_view text) { return std::all_of(text.begin(), text.end(), is_digit); }

enum class Reading { number, too_large, other };

// Rounds once, to nearest even.
Reading parse_float(std::string_view text, float& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec == std::errc::invalid_argument || parsed.ptr != text.data() + text.size())
    return Reading::other;
  if (parsed.ec == std::errc{}) return Reading::number;
  value = std::strtof(std::string(text).c_str(), nullptr);  // tells underflow from overflow
  return std::isinf(value) ? Reading::too_large : Reading::number;
}

// Whether a cell may be meant as a value, even a mistyped or a missing one.
bool looks_like_value(std::string_view cell) {
  static const std::set<std::string_view> missing{"NA", "N/A", "n/a", "null", "NULL", "None", "-"};
  const auto first =
      std::find_if(cell.begin(), cell.end(), [](unsigned char c) { return std::isalnum(c) != 0; });
  float value = 0;
  return (first != cell.end() && is_digit(*first)) || cell.starts_with('#') || missing.contains(cell) ||
         parse_float(cell, value) == Reading::number;
}

// Whether 1,234 could as well be a thousand and more.
bool may_group_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0' &&
         is_digits(cell.substr(comma + 1));
}

// Whether a line, such as -1,5, could as well be one number.
bool is_one_decimal(std::string_view line) {
  if (line.starts_with('-')) line.remove_prefix(1);
  const std::size_t comma = line.find(',');
  return comma != std::string_view::npos && is_digits(line.substr(0, comma)) &&
         is_digits(line.substr(comma + 1));
}

// Where a line's cells lie, and what they seem to be.
struct Survey {
  std::uint64_t line = 0;
  std::uint64_t margin = 0;  // empty cells before the first full one
  std::uint64_t words = 0;
  std::uint64_t values = 0;
  bool starts_with_word = false;
  bool counts_from_zero = true;  // the cells are 0, 1, 2 and so on

  std::uint64_t cells() const { return words + values; }
  bool is_heading() const { return words > values || (words == values && starts_with_word); }
};

Survey survey(std::string_view text, std::uint64_t line) {
  Survey result{line};
  Cells cells(text);
  while (const auto cell = cells.next()) {
    if (cell->empty()) {
      result.margin += result.cells() == 0 ? 1 : 0;
      continue;
    }
    result.counts_from_zero =
        result.counts_from_zero && cells.separator() != ' ' && *cell == std::to_string(result.cells());
    ++(looks_like_value(*cell) ? result.values : result.words);
    if (result.cells() == 1) result.starts_with_word = result.words == 1;
  }
  return result;
}

// How many cells a line has that starts with # and goes on as a row of numbers; otherwise 0.
std::uint64_t width_of_commented_row(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t,;\"");
  if (start == std::string_view::npos || text[start] != '#' || survey(text, 0).cells() > 0) return 0;
  Cells cells(text, true);
  std::uint64_t count = 0;
  while (const auto cell = cells.next()) {
    if (cell->empty() || ++count == 1) continue;
    std::string with_point(*cell);
    std::replace(with_point.begin(), with_point.end(), ',', '.');
    float value = 0;
    if (parse_float(with_point, value) == Reading::other) return 0;
  }
  return count > 1 ? count : 0;
}

class TableReader {
 public:
  explicit TableReader(const InputFile& file)
      : file_(file), lines_(file), copy_(InputFile::temporary(file.name())) {}

  Tensor read(std::string& note) {
    support::Progress progress("Reading", file_.size());
    std::uint64_t reported = 0;
    while (const auto line = lines_.next()) {
      if (const std::uint64_t width = width_of_commented_row(*line))
        commented_rows_.emplace(width, lines_.number());
      if (rows_ > 0 || starts_table(*line)) read_row(*line);
      if (lines_.bytes_read() == reported) continue;
      progress.advance(lines_.bytes_read() - reported);
      reported = lines_.bytes_read();
    }
    check_whole_table();
    flush();
    note = notes();

    Tensor tensor;
    tensor.dtype = "F32";
    tensor.shape = {rows_, first_row_.cells()};
    tensor.data = {copy_, 0, copy_->size()};
    return tensor;
  }

 private:
  struct Place {
    std::uint64_t line = 0;
    std::uint64_t column = 0;
    std::string cell;
  };

  bool starts_table(std::string_view text) {
    const Survey line = survey(text, lines_.number());
    if (line.cells() == 0) return false;
    if (line.is_heading()) {
      heading_ = line;
      quoted_heading_ = quote(text);
      if (line.values > 0) mixed_headings_.emplace(line.cells(), line.line);
      return false;
    }
    first_row_ = line;
    check_headings();
    return true;
  }

  void check_headings() const {
    if (const auto mixed = mixed_headings_.find(first_row_.cells()); mixed != mixed_headings_.end()) {
      fail(mixed->second, "has words among its numbers; correct them, or remove the line if it is a heading");
    }
    if (heading_.margin == first_row_.margin + 1 && heading_.cells() + 1 == first_row_.cells()) {
      fail(heading_.line,
           "gives the first column no name, so that may be an index; save the table without it");
    }
  }

  void read_row(std::string_view text) {
    Cells cells(text);
    std::uint64_t column = 0;
    std::uint64_t count = 0;
    while (const auto cell = cells.next()) {
      ++column;
      if (cell->empty()) continue;
      const std::uint64_t expected = first_row_.margin + ++count;
      if (column > expected) fail({lines_.number(), expected, ""}, "is empty; fill it in");
      if (column < expected) {
        fail({first_row_.line, column, ""}, "is empty; fill it in or, if that column is an index, remove it");
      }
      values_.push_back(read_cell(*cell, column, cells.separator()));
      if (count == 1) follow_first_column(*cell);
      if (values_.size() == buffered_values) flush();
    }
    if (count == 0) return;
    if (count != first_row_.cells()) {
      fail(lines_.number(), fmt::format("has {} values, but line {} has {}; make every row the same length",
                                        count, first_row_.line, first_row_.cells()));
    }
    may_be_decimals_ = may_be_decimals_ && count == 2 && is_one_decimal(text);
    ++rows_;
  }

  void follow_first_column(std::string_view cell) {
    if (rows_ == 0) starts_with_bare_zero_ = cell == "0";
    whole_cells_ += is_digits(cell) ? 1 : 0;
    if (rows_ == 0) first_index_ = cell == "1" ? 1 : 0;
    may_be_index_ = may_be_index_ && cell == std::to_string(first_index_ + rows_);
  }

  // Says how text was read that could have been meant otherwise, though seldom enough not to refuse it.
  std::string notes() const {
    std::vector<std::string> notes;
    if (heading_.line > 0) {
      notes.push_back(
          fmt::format("The text up to line {}, {}, was taken as a heading.", heading_.line, quoted_heading_));
    }
    if (may_be_decimals_ && heading_.cells() != 2) {
      notes.emplace_back(
          "Each line was read as two whole numbers; if its comma marks decimals, use a point.");
    } else if (starts_with_bare_zero_ && first_row_.cells() == 1 && heading_.line == 0 && has_point_) {
      notes.emplace_back("The first line, 0, was read as a value; remove it if it is the column's name.");
    } else if (may_be_index_ && rows_ > 2 && first_row_.cells() > 1) {
      notes.emplace_back(
          "The first column counts the rows, but was read as values; remove it if it is an index.");
    }
    return fmt::to_string(fmt::join(notes, " "));
  }

  float read_cell(std::string_view cell, std::uint64_t column, char separator) {
    const auto here = [&] { return Place{lines_.number(), column, std::string(cell)}; };
    float value = 0;
    Reading reading = parse_float(cell, value);
    if (const std::size_t comma = reading == Reading::other ? cell.find(',') : std::string_view::npos;
        comma != std::string_view::npos) {
      std::string with_point(cell);
      with_point[comma] = '.';
      reading = parse_float(with_point, value);
      if (!first_comma_) first_comma_ = here();
      comma_is_decimal_ = comma_is_decimal_ || !may_group_thousands(cell);
    }
    if (reading == Reading::too_large) fail(here(), "is beyond the range of FP32; correct it, or write inf");
    if (reading == Reading::other) {
      fail(here(), "is not a number; write it as -1234.5 or 1.2e-3, or remove the line");
    }
    if (separator == ',' && column > 1 && cell.size() > 1 && cell.front() == '0' && is_digits(cell)) {
      fail(here(), "suggests a comma within a number; use decimal points, and no thousands separators");
    }
    has_point_ = has_point_ || cell.find('.') != std::string_view::npos;
    return value;
  }

  void check_whole_table() const {
    if (rows_ == 0) {
      throw file_.error(
          heading_.line == 0
              ? "holds no numbers"
              : fmt::format("holds no row of numbers: line {} has words; remove them", heading_.line));
    }
    if (const auto row = commented_rows_.find(first_row_.cells()); row != commented_rows_.end()) {
      fail(row->second,
           "starts with # but is otherwise a row of the table; mend its first cell, or remove the line");
    }
    if (heading_.values == 0 && !quoted_heading_.starts_with("'sep=") &&
        heading_.cells() + 1 == first_row_.cells() && heading_.line > 0 && whole_cells_ == rows_ &&
        (has_point_ || may_be_index_)) {
      fail(heading_.line,
           "is a header that is one cell short, so the first column may be an index; save the table without "
           "it, or start the line with # if it is a title");
    }
    if (starts_with_bare_zero_ && first_row_.cells() == 1 && heading_.line == 0 && has_point_ &&
        whole_cells_ == 1) {
      fail(first_row_.line,
           "may be a column's name, as pandas writes it; remove it if so, or else write its 0 as 0.0");
    }
    if (first_comma_ && (has_point_ || !comma_is_decimal_)) {
      fail(*first_comma_, "has a comma that may mark decimals or thousands; use decimal points only");
    }
    if (first_row_.counts_from_zero && first_row_.cells() > 1 && heading_.line == 0 &&
        (has_point_ || first_comma_)) {
      fail(first_row_.line, "may be column numbers; remove it if so, or else write its 0 as 0.0");
    }
  }

  void flush() {
    copy_->append(values_.data(), values_.size() * sizeof(float));
    values_.clear();
  }

  [[noreturn]] void fail(std::uint64_t line, std::string_view problem) const {
    throw file_.error(fmt::format("line {} {}", line, problem));
  }

  [[noreturn]] void fail(const Place& place, std::string_view problem) const {
    throw file_.error(fmt::format("line {}, column {}: {} {}", place.line, place.column,
                                  place.cell.empty() ? "the cell" : quote(place.cell), problem));
  }

  static constexpr std::size_t buffered_values = std::size_t{1} << 16;

  const InputFile& file_;
  Lines lines_;
  std::shared_ptr<InputFile> copy_;
  std::vector<float> values_;
  std::uint64_t rows_ = 0;
  Survey first_row_;
  Survey heading_;                                         // the last one
  std::map<std::uint64_t, std::uint64_t> mixed_headings_;  // lines with numbers too, by their count of cells
  std::map<std::uint64_t, std::uint64_t> commented_rows_;  // the same, for lines that start with #
  std::string quoted_heading_;
  std::uint64_t first_index_ = 0;
  std::uint64_t whole_cells_ = 0;  // of the first column
  bool starts_with_bare_zero_ = false;
  bool may_be_index_ = true;
  bool may_be_decimals_ = true;
  std::optional<Place> first_comma_;
  bool comma_is_decimal_ = false;
  bool has_point_ = false;
};

}  // namespace

Tensor read_text(const InputFile& file, std::string& note) { return TableReader(file).read(note); }

}  // namespace mxhw::io
