// Composes one pair of blocks: full of random products, or empty but for a few powers of two.
#pragma once

#include "tb/stimulus/operand.hpp"

namespace mxhw::tb {

struct Pair {
  Block a, b;
};

class PairComposer {
 public:
  PairComposer(const Config& config, Random& random)
      : a(config), b(config.operand_b()), config_(config), random_(random) {}

  int top_field_sum() const { return a.top_field() + b.top_field(); }
  // The greatest power of two, in units of the smallest product, that one lane can give; and all together.
  int top_lane_power() const { return a.top_power() + b.top_power(); }
  int top_block_power() const;

  bool has_fractions() const { return fraction_bits() > 0; }
  int fraction_bits() const { return a.scale.mantissa_bits + b.scale.mantissa_bits; }

  // In each, the two fields add up to `field_sum`, or as near as they can.
  Pair zero_pair(int field_sum);
  Pair dense_pair(int field_sum);
  // Nearly the greatest sum of that sign.
  Pair large_pair(int field_sum, bool is_negative);
  // The greatest product in `lanes` lanes and zeros in the rest, whose sum's top bit is
  // top_bit_of_filled(lanes).
  Pair filled_pair(int field_sum, int lanes, bool is_negative);
  int top_bit_of_filled(int lanes) const;
  // A few products, under scales with fractions.
  Pair sparse_pair(int field_sum);
  // The same product with the other sign.
  Pair opposite(const Pair& pair);

  void draw_fractions(Pair& pair);
  // Where the ones of the exact product's magnitude are, lowest first, counted as the sum of the fields is.
  std::vector<int> set_bits(const Pair& pair) const;

  // Adds 2^power to the block's sum, in lanes that are still zero. Fails if they cannot give it.
  bool add_power(Pair& pair, int power, bool is_negative);

  const Operand a, b;

 private:
  void split_fields(Pair& pair, int field_sum);
  std::vector<int> shuffled_lanes();
  void add_crowd(Pair& pair);
  void set_signs(Pair& pair, int negative_percent);
  void settle_dropped_bits(Pair& pair);

  Config config_;
  Random& random_;
};

}  // namespace mxhw::tb
