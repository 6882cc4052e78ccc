#include "checkpoint/formats/text_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checkpoint/tensors/limits.hpp"

namespace mxhw::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// A spreadsheet's error value starts as a comment does, but stands for a number. In any language most are
// capitals that end in ! or ?.
bool starts_with_error_value(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t,;\""));
  const bool has_lower_case =
      std::any_of(word.begin(), word.end(), [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return text.starts_with("#N/A") || word == "#NV" || word == "#GETTING_DATA" ||
         (word.size() > 3 && !has_lower_case && (word.back() == '!' || word.back() == '?'));
}

std::string_view without_comment(std::string_view line) {
  const std::size_t start = line.find('#');
  if (start == npos || starts_with_error_value(line.substr(start))) return line;
  const std::string_view before = line.substr(0, start);
  if (before == "\"") return {};                                    // a comment that a spreadsheet has quoted
  const bool is_in_word = !before.empty() && before.back() == '.';  // such as 1.#INF
  return is_in_word ? line : before;
}

char separator_of(std::string_view line) {
  if (line.find(';') != npos) return ';';
  const std::string_view inner = trim(line);
  if (inner.find('\t') != npos && inner.find(",\t") == npos) return '\t';
  return inner.find(',') != npos ? ',' : ' ';
}

}  // namespace

bool Lines::refill() {
  buffer_ = file_.text(offset_, std::size_t{1} << 16);
  offset_ += buffer_.size();
  at_ = 0;
  return !buffer_.empty();
}

std::optional<std::string_view> Lines::next() {
  line_.clear();
  ++number_;
  bool has_ended = false;
  while (!has_ended && (at_ < buffer_.size() || refill())) {
    if (std::exchange(after_return_, false) && buffer_[at_] == '\n') ++at_;
    const auto start = buffer_.begin() + static_cast<std::ptrdiff_t>(at_);
    const auto end =
        std::find_if(start, buffer_.end(), [](char letter) { return letter == '\n' || letter == '\r'; });
    if (line_.size() + (end - start) > max_line_bytes) {
      throw file_.error(
          fmt::format("line {} is over the limit of {} bytes; save it as .npy", number_, max_line_bytes));
    }
    line_.append(start, end);
    has_ended = end != buffer_.end();
    after_return_ = has_ended && *end == '\r';
    at_ = end - buffer_.begin() + (has_ended ? 1 : 0);
  }
  if (!has_ended && line_.empty()) return std::nullopt;
  return std::string_view(line_).substr(line_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

Cells::Cells(std::string_view line, bool keeps_comment)
    : rest_(keeps_comment ? line : without_comment(line)), separator_(separator_of(rest_)) {}

std::optional<std::string_view> Cells::next() {
  if (finished_) return std::nullopt;
  while (!rest_.empty() && (rest_.front() == ' ' || (separator_ != '\t' && is_blank(rest_.front())))) {
    rest_.remove_prefix(1);
  }
  const std::size_t closing_quote = rest_.starts_with('"') ? rest_.find('"', 1) : npos;
  const std::size_t end = rest_.find(separator_, closing_quote == npos ? 0 : closing_quote);
  const std::string_view cell = trim(rest_.substr(0, end));
  finished_ = end == npos;
  if (!finished_) rest_.remove_prefix(end + 1);
  const bool is_quoted = closing_quote != npos && closing_quote + 1 == cell.size();
  return is_quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

}  // namespace mxhw::io
