#include "model/cycle/layout.hpp"

#include <algorithm>

namespace mxhw::detail {

std::uint64_t Field::get_bits(const Word* pins, int first_bit, int count) const {
  std::uint64_t value = 0;
  for (int done = 0; done < count;) {
    const int shift = (first_bit + done) % word_bits;
    value |= std::uint64_t{pins[first_word + (first_bit + done) / word_bits] >> shift} << done;
    done += word_bits - shift;
  }
  return value & low_bits(count);
}

void Field::set_bits(Word* pins, int first_bit, int count, std::uint64_t value) const {
  for (int done = 0; done < count;) {
    const int shift = (first_bit + done) % word_bits;
    const int taken = std::min(word_bits - shift, count - done);
    const auto changed = static_cast<Word>(low_bits(taken) << shift);
    Word& word = pins[first_word + (first_bit + done) / word_bits];
    word = (word & ~changed) | (static_cast<Word>(value >> done << shift) & changed);
    done += taken;
  }
}

void Field::get_items(const Word* pins, int first_item, int count, std::uint8_t* items) const {
  const auto mask = static_cast<Word>(low_bits(item_width));
  const int first_bit = first_item * item_width;
  const Word* next = pins + first_word + first_bit / word_bits;
  std::uint64_t pending = *next++ >> first_bit % word_bits;
  for (int i = 0, held = word_bits - first_bit % word_bits, step = item_width; i < count; ++i) {
    if (held < step) {
      pending |= std::uint64_t{*next++} << held;
      held += word_bits;
    }
    items[i] = static_cast<std::uint8_t>(pending & mask);
    pending >>= step;
    held -= step;
  }
}

void Field::set_items(Word* pins, int first_item, int count, const std::uint8_t* items) const {
  for (int i = 0; i < count; ++i) set(pins, items[i], first_item + i);
}

Layout::Layout(std::vector<Port> all_ports, ResetSpec kind_of_reset)
    : ports(std::move(all_ports)), fields(ports.size()), reset_kind(kind_of_reset) {
  const auto place = [this](bool is_control) {
    for (std::size_t i = 0; i < ports.size(); ++i) {
      const Port& port = ports[i];
      if (port.is_control != is_control) continue;
      std::size_t& used = port.is_input ? input_words : output_words;
      fields[i] = {used, port.width, port.width / port.items};
      used += fields[i].words();
    }
  };
  place(false);
  input_beat_words = input_words;
  output_beat_words = output_words;
  place(true);

  a_format = field(field("format").exists() ? "format" : "a_format");
  b_format = field("b_format");
  clk = field("clk");
  reset = field(reset_kind.port());
  in_valid = field("in_valid");
  in_ready = field("in_ready");
  in_last = field("in_last");
  out_valid = field("out_valid");
  out_ready = field("out_ready");
}

Field Layout::field(std::string_view name) const {
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].name == name) return fields[i];
  }
  return {};
}

}  // namespace mxhw::detail
