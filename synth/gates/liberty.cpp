#include "synth/gates/liberty.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <mxhw/error.hpp>

namespace mxhw::synth::liberty {
namespace {

constexpr int deepest_nesting = 32;

class Parser {
 public:
  Parser(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  std::vector<Statement> members(int depth) {
    if (depth > deepest_nesting) throw Error(fmt::format("{} is no liberty file: it nests too deep", file_));
    std::vector<Statement> found;
    for (skip_blanks(); depth > 0 ? next() != '}' : at_ < text_.size(); skip_blanks()) {
      const std::size_t start = at_;
      while (at_ < text_.size() && is_in_name(text_[at_])) ++at_;
      if (at_ == start) {
        step();
      } else {
        found.push_back(statement(start, depth));
      }
    }
    return found;
  }

 private:
  static bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

  std::string_view since(std::size_t start) const { return text_.substr(start, at_ - start); }
  bool is_at(std::string_view words) const { return text_.substr(at_).starts_with(words); }

  // Yosys never returns from a file that ends inside a string or a comment.
  [[noreturn]] void refuse_as_cut() const {
    throw Error(fmt::format("{} is cut short: it ends inside a group, a string or a comment", file_));
  }

  char next() const {
    if (at_ >= text_.size()) refuse_as_cut();
    return text_[at_];
  }

  void pass(std::string_view end, std::size_t from) {
    at_ = text_.find(end, from);
    if (at_ == std::string_view::npos) refuse_as_cut();
    at_ += end.size();
  }

  // Over a string, a comment, a continued line's end or one character.
  void step() {
    const char c = next();
    if (c == '"') {
      pass("\"", at_ + 1);
    } else if (c == '/' && is_at("/*")) {
      pass("*/", at_ + 2);
    } else if (c == '/' && is_at("//")) {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else {
      at_ += c == '\\' && is_at("\\\n") ? 2 : 1;
    }
  }

  bool is_at_comment() const { return text_[at_] == '/' && (is_at("/*") || is_at("//")); }

  void skip_blanks() {
    while (at_ < text_.size() && (std::isspace(static_cast<unsigned char>(text_[at_])) != 0 ||
                                  text_[at_] == '\\' || is_at_comment())) {
      step();
    }
  }

  Statement statement(std::size_t start, int depth) {
    Statement found{since(start), {}};
    skip_blanks();
    if (is_at(":")) {
      ++at_;
      skip_blanks();
      const std::size_t value = at_;
      while (next() != ';' && next() != '\n' && next() != '}' && !is_at_comment()) step();
      found.value = since(value);
    } else if (is_at("(")) {
      const std::size_t value = ++at_;
      while (next() != ')') step();
      found.value = since(value);
      ++at_;
      skip_blanks();
      found.is_group = is_at("{");
    }
    if (found.is_group) {
      const std::size_t body = ++at_;
      found.members = members(depth + 1);
      found.body = since(body);
      ++at_;
    } else if (is_at(";")) {
      ++at_;
    }
    found.whole = since(start);
    return found;
  }

  std::string_view text_;
  const std::string& file_;
  std::size_t at_ = 0;
};

}  // namespace

std::string Statement::word() const {
  std::string plain(value);
  std::erase_if(plain, [](unsigned char c) { return c <= ' ' || c > '~' || c == '"'; });
  return plain;
}

std::string Statement::word(std::string_view member) const {
  const Statement* found = find(member);
  return found == nullptr ? "" : found->word();
}

const Statement* Statement::find(std::string_view member) const {
  const auto found =
      std::find_if(members.begin(), members.end(), [&](const Statement& one) { return one.name == member; });
  return found == members.end() ? nullptr : &*found;
}

Statement parse_library(std::string_view text, const std::string& file) {
  std::vector<Statement> all;
  if (text.find('\0') == std::string_view::npos) all = Parser(text, file).members(0);
  std::erase_if(all,
                [](const Statement& one) { return one.name != "library" || one.find("cell") == nullptr; });
  if (all.empty()) {
    throw Error(fmt::format(
        "{} is no liberty file: it has no library with cells (unpack it, unless it is plain text or gzip)",
        file));
  }
  if (all.size() > 1) {
    throw Error(
        fmt::format("{} holds {} libraries: keep them in separate files, and give the others with "
                    "--add-liberty",
                    file, all.size()));
  }
  return std::move(all.front());
}

std::string scaled(std::string_view numbers, double factor) {
  std::string out;
  const char* end = numbers.data() + numbers.size();
  for (const char* at = numbers.data(); at != end;) {
    double number = 0;
    const auto parsed = std::from_chars(at, end, number);
    if (parsed.ec == std::errc{}) {
      out += fmt::format("{:.10g}", number * factor);
      at = parsed.ptr;
    } else {
      out += *at++;
    }
  }
  return out;
}

void Edits::prepend(const Statement& group, std::string members) {
  replace(group.body.substr(0, 0), std::move(members));
}

void Edits::append(const Statement& group, std::string members) {
  replace(group.body.substr(group.body.size()), std::move(members));
}

std::string Edits::result() {
  std::stable_sort(edits_.begin(), edits_.end(), [](const auto& a, const auto& b) {
    return std::pair(a.first.data(), a.first.size()) < std::pair(b.first.data(), b.first.size());
  });
  std::string out;
  const char* done = text_.data();
  for (const auto& [part, with] : edits_) {
    out.append(done, part.data()).append(with);
    done = part.data() + part.size();
  }
  return out.append(done, text_.data() + text_.size());
}

}  // namespace mxhw::synth::liberty
