#include <algorithm>
#include <bit>
#include <cmath>
#include <mxhw/tuning.hpp>
#include <utility>
#include <vector>

#include "model/spec/encoder.hpp"
#include "tb/stimulus/fp32.hpp"
#include "tb/stimulus/scenarios.hpp"

namespace mxhw::tb {
namespace {

// An element shows a sum's low bits only where it lies beside a tie, so most blocks put their sums there.
class RotationScenarios : public Scenarios {
 public:
  RotationScenarios(const Config& unit_config, std::uint64_t seed, std::unique_ptr<Scenarios> plain)
      : Scenarios(Unit::quant, unit_config, seed),
        plain_(std::move(plain)),
        in_data_(layout.field("in_data")) {
    config_of_weights_.is_activations = false;
  }

  void add_directed(Beats& beats, std::uint64_t vectors) override { plain_->add_directed(beats, vectors); }
  void add_next_series(Beats& beats, std::uint64_t vectors) override {
    plain_->add_next_series(beats, vectors);
  }

  void add_random_run(Beats& beats) override {
    Beats plain(layout.input_beat_words);
    plain_->add_random_run(plain);
    Word* beat = beats.add();
    std::copy_n(plain[0], layout.input_beat_words, beat);
    std::vector<float> values(config.block_size);
    for (int i = 0; i < config.block_size; ++i)
      values[i] = std::bit_cast<float>(static_cast<Word>(in_data_.get(beat, i) << spare_bits()));
    const int kind = random.below(10);
    // The weights' rotation is the inverse of the quantiser's.
    if (kind < 3) rotate(config_of_weights_, values.data(), {1, values.size()}, values.data());
    if (kind == 4) crowd(values);
    if (kind > 4) keep_few(values);
    for (int i = 0; i < config.block_size; ++i)
      in_data_.set(beat, std::bit_cast<Word>(values[i]) >> spare_bits(), i);
  }

 private:
  int spare_bits() const { return 32 - in_data_.item_width; }

  // Values near the top of one binade, most of whose signs agree with one row of the matrix, give the longest
  // sums and carries.
  void crowd(std::vector<float>& values) {
    const int top = random.favouring_ends(-126, 122);
    const auto row = static_cast<unsigned>(random.below(values.size()));
    const int strays = random.pick({0, 10, 30});
    for (unsigned i = 0; i < values.size(); ++i) {
      const float significand = 2 - std::ldexp(static_cast<float>(random.any_magnitude(1 << 12)), -12);
      const bool is_negative = (std::popcount(i & row) % 2 == 1) != random.percent(strays);
      values[i] = std::ldexp(is_negative ? -significand : significand,
                             top - (random.percent(2 * strays) ? random.any_magnitude(8) : 0));
    }
  }

  // One value of few bits puts every sum on an element or a tie. Then small ones, some of which cancel all
  // but their last bits, decide which way each goes.
  void keep_few(std::vector<float>& values) {
    float largest = 0;
    for (const float value : values) largest = std::max(largest, std::abs(value));
    if (!std::isnormal(largest)) return;
    const Word leading =
        ~static_cast<Word>(low_bits(fp32_mantissa_bits - random.between(0, config.format.mantissa_bits + 2)));
    const auto lead = std::bit_cast<float>(std::bit_cast<Word>(largest) & leading);
    const auto any_lane = [&]() -> float& { return values[random.below(values.size())]; };
    const auto any_sign = [&] { return random.one_in(2) ? 1.0F : -1.0F; };
    std::fill(values.begin(), values.end(), 0.0F);
    for (int count = random.between(0, 3); count > 0; --count) {
      const auto noise = static_cast<Word>(random.next() & low_bits(fp32_mantissa_bits));
      const int depth =
          random.one_in(10) ? random.any_magnitude(255) : random.between(0, detail::rotation_bits + 2);
      const float small =
          std::ldexp(std::bit_cast<float>((std::bit_cast<Word>(lead) & fp32_infinity) | noise), -depth);
      any_lane() = any_sign() * small;
      const Word last_bit =
          Word{1} << random.between(std::max(spare_bits(), fp32_mantissa_bits - detail::rotation_bits),
                                    fp32_mantissa_bits - 1);
      if (!random.one_in(3))
        any_lane() = any_sign() * std::bit_cast<float>(std::bit_cast<Word>(small) ^ last_bit);
    }
    any_lane() = any_sign() * lead;
  }

  std::unique_ptr<Scenarios> plain_;
  Field in_data_;
  Config config_of_weights_ = config;
};

}  // namespace

std::unique_ptr<Scenarios> rotation_scenarios(const Config& config, std::uint64_t seed,
                                              std::unique_ptr<Scenarios> plain) {
  return std::make_unique<RotationScenarios>(config, seed + 1, std::move(plain));
}

}  // namespace mxhw::tb
