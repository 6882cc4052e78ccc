// Where each port of a unit lies in two flat arrays of words, one of inputs and one of outputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mxhw/unit.hpp>
#include <string_view>
#include <vector>

#include "model/spec/timing.hpp"

namespace mxhw::detail {

using Word = std::uint32_t;
inline constexpr int word_bits = 32;

constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

// A port's place. One that the configuration lacks has no width: it reads as 0 and ignores writes.
struct Field {
  std::size_t first_word = 0;
  int width = 0;
  int item_width = 0;

  bool exists() const { return width > 0; }
  std::size_t words() const { return static_cast<std::size_t>((width + word_bits - 1) / word_bits); }

  // The bits of the field's word `index` that belong to the port.
  Word mask(std::size_t index) const {
    return static_cast<Word>(low_bits(width - static_cast<int>(index) * word_bits));
  }

  // At most 64 bits.
  std::uint64_t get_bits(const Word* pins, int first_bit, int count) const;
  void set_bits(Word* pins, int first_bit, int count, std::uint64_t value) const;

  std::uint64_t get(const Word* pins, int item = 0) const {
    return get_bits(pins, item * item_width, item_width);
  }
  void set(Word* pins, std::uint64_t value, int item = 0) const {
    set_bits(pins, item * item_width, item_width, value);
  }

  // A run of items of at most 8 bits.
  void get_items(const Word* pins, int first_item, int count, std::uint8_t* items) const;
  void set_items(Word* pins, int first_item, int count, const std::uint8_t* items) const;
};

// Every port starts on a word. The data ports come first, so a beat is the start of its array.
struct Layout {
  Layout(Unit unit, const Config& config) : Layout(mxhw::ports(unit, config), reset_of(config)) {}
  Layout(std::vector<Port> all_ports, ResetSpec kind_of_reset);

  Field field(std::string_view name) const;
  bool has_format_ports() const { return a_format.exists() || b_format.exists(); }
  bool is_clocked() const { return clk.exists(); }
  bool is_in_reset(const Word* inputs) const {
    return is_clocked() && (reset.get(inputs) == 0) == reset_kind.is_active_low;
  }
  void drive_reset(Word* inputs, bool is_active) const {
    reset.set(inputs, is_active != reset_kind.is_active_low);
  }

  std::vector<Port> ports;
  std::vector<Field> fields;  // one for each port
  std::size_t input_words = 0;
  std::size_t output_words = 0;
  std::size_t input_beat_words = 0;
  std::size_t output_beat_words = 0;
  ResetSpec reset_kind;
  Field a_format, b_format;  // the first is `format` in a unit with one operand
  Field clk, reset, in_valid, in_ready, in_last, out_valid, out_ready;
};

}  // namespace mxhw::detail
