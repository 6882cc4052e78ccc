// Beats as people read them, for the report of a mismatch.
#pragma once

#include <string>

#include "tb/pins.hpp"

namespace mxhw::tb {

// With the formats that an input beat chooses.
Config config_of_beat(const Layout& layout, const Config& config, const Word* beat);

// A line for each input port: its bits, and its values where they are numbers.
std::string describe_inputs(const Layout& layout, const Config& config, const Word* beat);

// Both sides of each output port; of a vector port, the first few items that differ.
std::string describe_outputs(const Layout& layout, const Config& config, const Word* actual,
                             const Word* expected);

// Bits as hexadecimal digits, the most significant first.
std::string hex_digits(const Field& field, const Word* pins, int first_bit, int count);

}  // namespace mxhw::tb
