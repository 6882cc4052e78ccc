// A unit's pins and beats as flat words.
#pragma once

#include <vector>

#include "model/cycle/layout.hpp"

namespace mxhw::tb {

using detail::Field;
using detail::Layout;
using detail::low_bits;
using detail::Word;
using Words = std::vector<Word>;

// Beats of one stream, in order. Layout::fields locate the ports within a beat.
class Beats {
 public:
  explicit Beats(std::size_t beat_words) : beat_words_(beat_words) {}

  std::size_t size() const { return words_.size() / beat_words_; }
  const Word* operator[](std::size_t index) const { return &words_[index * beat_words_]; }
  void clear() { words_.clear(); }

  // A new beat of zeros, valid until the next is added.
  Word* add() {
    words_.resize(words_.size() + beat_words_);
    return &words_[words_.size() - beat_words_];
  }

 private:
  std::size_t beat_words_;
  Words words_;
};

// Whether two sets of pins agree wherever the mask is set, in their first `words`.
bool agree(const Word* a, const Word* b, const Words& mask, std::size_t words);

// Which output bits the contract fixes: not the data while out_valid is low, nor out_sum beside a flag. On
// AXI it fixes each `valid`, and what is offered with it: of a written word, the bytes with strobes.
class SpecifiedBits {
 public:
  explicit SpecifiedBits(const Layout& layout);

  // Masks, as long as the outputs and valid until the next call.
  const Words& of_beat(const Word* beat);
  const Words& of_pins(const Word* outputs);

 private:
  struct Offered {
    Field valid, signal;
  };

  const Words& of_bus(const Word* outputs);

  Field out_valid_, out_flags_, data_, strobes_;
  std::vector<Offered> offered_;
  Words all_, without_sum_, handshake_, now_;
};

}  // namespace mxhw::tb
