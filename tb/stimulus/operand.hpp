// The codes and scales of one operand, and random blocks of them.
#pragma once

#include <mxhw/config.hpp>
#include <optional>
#include <vector>

#include "model/spec/operand.hpp"
#include "tb/random.hpp"

namespace mxhw::tb {

using Codes = std::vector<std::uint8_t>;

// The scale is 2^field * (1 + fraction / 2^m) times the least power of two that the operand's base allows.
// NVFP4's bytes are counted the same way, from the least subnormal.
struct Block {
  Codes codes;
  int field = 0;
  int fraction = 0;
};

class Operand {
 public:
  explicit Operand(const Config& operand)
      : config(operand), format(operand.format), scale(detail::scale_of(operand)) {}

  // The powers of two among the elements are 2^k units, for k up to top_power().
  int top_power() const { return format.emax() - format.unit_exponent(); }
  std::uint8_t power(int k) const;

  // A finite code's value in units, and the code of a positive value, if it has one.
  std::int64_t units(std::uint8_t code) const;
  std::optional<std::uint8_t> code_of(std::int64_t value) const;

  std::uint8_t largest() const { return static_cast<std::uint8_t>(format.largest_code()); }
  // The code furthest below zero.
  std::uint8_t most_negative() const { return format.is_integer() ? sign_bit() : negated(largest()); }
  std::uint8_t negated(std::uint8_t code) const;
  bool is_negative(std::uint8_t code) const { return (code & sign_bit()) != 0; }
  Codes special_codes() const;

  int top_field() const;
  std::optional<int> nan_field() const;
  std::optional<int> zero_field() const;
  int top_base() const;
  int code_of_field_0(int base) const;

  int top_fraction() const { return (1 << scale.mantissa_bits) - 1; }
  // The fraction, or the nearest below it that the field can have.
  int held_fraction(int field, int fraction) const;
  // Draws nothing for a scale that is a power of two.
  int random_fraction(int field, Random& random) const;
  // How far a fraction's last bit lies below the scale of field 0.
  int bits_below_field_0() const { return scale.has_base() ? scale.mantissa_bits : 0; }
  // The scale's significand as the port has it, where NVFP4's subnormals lack the leading one.
  int stored_significand(const Block& block) const;

  // What the scale port carries for a field, which a narrowing adapter also takes from outside its range.
  int port_scale(const Block& block, int base) const;
  // Of a finite scale, with no adapter.
  double scale_value(int port, int base) const;

  Codes filled(std::uint8_t code) const { return Codes(config.block_size, code); }
  Codes negated(Codes codes) const;

  // Finite codes, in one of several patterns that between them reach a sum's long carries and its low bits.
  Codes random_codes(Random& random) const;

  const Config config;
  const Format format;
  const detail::ScaleSpec scale;

 private:
  std::uint8_t sign_bit() const { return static_cast<std::uint8_t>(1U << (format.bits - 1)); }
};

}  // namespace mxhw::tb
