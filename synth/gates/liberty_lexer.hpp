// The words, strings and punctuation of a liberty file, without its comments and the joints of continued
// lines.
#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace mxhw::synth::liberty {

struct Token {
  static constexpr char word = 'w';
  static constexpr char string = '"';
  static constexpr char end = '\0';

  char symbol = end;  // one of those, or the punctuation itself
  std::string text = {};
  bool follows_blank = false;
  std::size_t place = 0;
};

class Lexer {
 public:
  Lexer(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {}

  const Token& peek(std::size_t ahead = 0);
  bool is_at_end() { return peek().symbol == Token::end; }
  // Throws Error at the end of the text.
  Token take();
  bool takes(char symbol);

  // Throws Error, with the line of the last token taken.
  [[noreturn]] void refuse(std::string_view why) const;

 private:
  [[noreturn]] void refuse_as_cut() const;
  char next();
  bool is_at_comment() const;
  Token scan();
  std::string quoted();

  std::string_view text_;
  std::string file_;
  std::size_t at_ = 0;
  std::size_t last_place_ = 0;
  std::deque<Token> ahead_;
};

}  // namespace mxhw::synth::liberty
