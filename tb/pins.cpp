#include "tb/pins.hpp"

namespace mxhw::tb {

bool agree(const Word* a, const Word* b, const Words& mask, std::size_t words) {
  for (std::size_t i = 0; i < words; ++i) {
    if (((a[i] ^ b[i]) & mask[i]) != 0) return false;
  }
  return true;
}

SpecifiedBits::SpecifiedBits(const Layout& layout)
    : out_valid_(layout.out_valid),
      out_flags_(layout.field("out_flags")),
      all_(layout.output_words),
      without_sum_(all_),
      handshake_(all_) {
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    const Field& field = layout.fields[i];
    if (port.is_input) continue;
    for (std::size_t word = 0; word < field.words(); ++word) {
      all_[field.first_word + word] = field.mask(word);
      if (port.name != "out_sum") without_sum_[field.first_word + word] = field.mask(word);
      if (port.is_control) handshake_[field.first_word + word] = field.mask(word);
    }
  }
}

const Words& SpecifiedBits::of_beat(const Word* beat) {
  return out_flags_.get(beat) != 0 ? without_sum_ : all_;
}

const Words& SpecifiedBits::of_pins(const Word* outputs) {
  return out_valid_.exists() && out_valid_.get(outputs) == 0 ? handshake_ : of_beat(outputs);
}

}  // namespace mxhw::tb
