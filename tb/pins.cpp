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
      data_(layout.field("m_axi_wdata")),
      strobes_(layout.field("m_axi_wstrb")),
      all_(layout.output_words),
      without_sum_(all_),
      handshake_(all_) {
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    const Field& field = layout.fields[i];
    if (port.is_input) continue;
    for (const std::string channel : {"m_axi_aw", "m_axi_w", "m_axi_ar", "s_axil_b", "s_axil_r"}) {
      if (port.name.starts_with(channel)) offered_.push_back({layout.field(channel + "valid"), field});
    }
    for (std::size_t word = 0; word < field.words(); ++word) {
      all_[field.first_word + word] = field.mask(word);
      if (port.name != "out_sum") without_sum_[field.first_word + word] = field.mask(word);
      const bool is_always_fixed =
          data_.exists() ? port.name == "irq" || port.name.ends_with("valid") : port.is_control;
      if (is_always_fixed) handshake_[field.first_word + word] = field.mask(word);
    }
  }
}

const Words& SpecifiedBits::of_beat(const Word* beat) {
  return out_flags_.get(beat) != 0 ? without_sum_ : all_;
}

const Words& SpecifiedBits::of_bus(const Word* outputs) {
  now_ = handshake_;
  for (const auto& [valid, signal] : offered_) {
    for (std::size_t word = 0; word < signal.words() && valid.get(outputs) != 0; ++word)
      now_[signal.first_word + word] = signal.mask(word);
  }
  for (int byte = 0; byte < strobes_.width; ++byte) {
    if (strobes_.get_bits(outputs, byte, 1) == 0) data_.set_bits(now_.data(), 8 * byte, 8, 0);
  }
  return now_;
}

const Words& SpecifiedBits::of_pins(const Word* outputs) {
  if (data_.exists()) return of_bus(outputs);
  return out_valid_.exists() && out_valid_.get(outputs) == 0 ? handshake_ : of_beat(outputs);
}

}  // namespace mxhw::tb
