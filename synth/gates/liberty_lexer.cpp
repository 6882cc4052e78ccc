#include "synth/gates/liberty_lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>

namespace mxhw::synth::liberty {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_punctuation(char c) { return std::string_view("(){}:;,=").find(c) != std::string_view::npos; }

}  // namespace

const Token& Lexer::peek(std::size_t ahead) {
  while (ahead_.size() <= ahead) ahead_.push_back(scan());
  return ahead_[ahead];
}

Token Lexer::take() {
  if (is_at_end()) refuse_as_cut();
  Token token = std::move(ahead_.front());
  ahead_.pop_front();
  last_place_ = token.place;
  const auto is_ascii = [](unsigned char c) { return c <= '~'; };
  if (token.symbol == Token::word && !std::ranges::all_of(token.text, is_ascii))
    refuse("a character outside quotes is not ASCII, such as a curly quote or a no-break space");
  return token;
}

bool Lexer::takes(char symbol) { return peek().symbol == symbol && take().symbol == symbol; }

void Lexer::refuse(std::string_view why) const {
  throw Error(fmt::format("{} is no liberty file: on line {}, {}", file_,
                          std::ranges::count(text_.substr(0, last_place_), '\n') + 1, why));
}

void Lexer::refuse_as_cut() const {
  throw Error(fmt::format("{} is cut short: it ends inside a group, a string or a comment", file_));
}

// Passes the joints of continued lines. It gives 0 at the end.
char Lexer::next() {
  while (at_ < text_.size() && text_[at_] == '\\') {
    const std::size_t end = text_.find_first_not_of(" \t", at_ + 1);
    if (end == std::string_view::npos || (text_[end] != '\n' && text_[end] != '\r')) break;
    at_ = std::min(text_.find_first_not_of('\r', end), text_.size());
    if (text_.substr(at_).starts_with('\n')) ++at_;
  }
  return at_ < text_.size() ? text_[at_] : '\0';
}

bool Lexer::is_at_comment() const {
  return text_[at_] == '/' && (text_.substr(at_, 2) == "/*" || text_.substr(at_, 2) == "//");
}

Token Lexer::scan() {
  Token token;
  for (; next() != '\0' && (is_blank(next()) || next() == '\\' || is_at_comment());
       token.follows_blank = true) {
    if (next() != '/') {
      ++at_;
    } else if (text_[at_ + 1] == '/') {
      at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
    } else if (const std::size_t end = text_.find("*/", at_ + 2); end != std::string_view::npos) {
      at_ = end + 2;
    } else {
      refuse_as_cut();
    }
  }
  token.place = at_;
  token.symbol = next();
  if (token.symbol == Token::string) {
    token.text = quoted();
  } else if (is_punctuation(token.symbol)) {
    token.text = text_[at_++];
  } else if (token.symbol != Token::end) {
    token.symbol = Token::word;
    while (!is_blank(next()) && !is_punctuation(next()) && next() != '"' && next() != '\\' &&
           !is_at_comment())
      token.text += text_[at_++];
  }
  return token;
}

// Backslashes and the quotes that they escape are dropped, and so are blanks at either end.
std::string Lexer::quoted() {
  std::string text;
  for (++at_; next() != '"'; ++at_) {
    const char c = next();
    if (c == '\0') refuse_as_cut();
    if (c == '\\') {
      at_ += text_.substr(at_, 2) == "\\\"" || text_.substr(at_, 2) == "\\\\" ? 1 : 0;
    } else if (!is_blank(c) || !text.empty()) {
      text += is_blank(c) ? ' ' : c;
    }
  }
  ++at_;
  return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace mxhw::synth::liberty
