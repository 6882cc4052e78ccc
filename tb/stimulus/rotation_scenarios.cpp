#include <algorithm>
#include <bit>
#include <cmath>
#include <mxhw/tuning.hpp>
#include <utility>
#include <vector>

#include "model/spec/encoder.hpp"
#include "tb/stimulus.hpp"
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
    // A block tries only one of its many adders hard, so a large one needs more tries.
    const std::uint64_t wanted = visits_lanes(vectors) ? vectors * std::min(config.block_size / 8, 4) : 0;
    for (; extra_runs_ < wanted && beats.size() < batch_beats; ++extra_runs_) add_random_run(beats);
  }

  void add_random_run(Beats& beats) override {
    Beats plain(layout.input_beat_words);
    plain_->add_random_run(plain);
    Word* beat = beats.add();
    std::copy_n(plain[0], layout.input_beat_words, beat);
    std::vector<float> values(config.block_size);
    for (int i = 0; i < config.block_size; ++i)
      values[i] = std::bit_cast<float>(static_cast<Word>(in_data_.get(beat, i) << spare_bits()));
    const int kind = random.below(12);
    // The weights' rotation is the inverse of the quantiser's.
    if (kind < 4) rotate(config_of_weights_, values.data(), {1, values.size()}, values.data());
    if (kind >= 6 && kind < 10) crowd(values, kind == 6);
    if (kind >= 7 && kind < 10 && values.size() > 2) steer(values);
    if (kind >= 10) keep_few(values);
    for (int i = 0; i < config.block_size; ++i)
      in_data_.set(beat, std::bit_cast<Word>(values[i]) >> spare_bits(), i);
  }

 private:
  int spare_bits() const { return 32 - in_data_.item_width; }
  float as_input(float value) const {
    return std::bit_cast<float>(std::bit_cast<Word>(value) >> spare_bits() << spare_bits());
  }

  // Values near the ends of a few binades, whose signs may agree with one row of the matrix, give the longest
  // sums and carries.
  void crowd(std::vector<float>& values, bool mostly_agree) {
    const int top = random.favouring_ends(-126, 122);
    const auto row = static_cast<unsigned>(random.below(values.size()));
    const int strays = mostly_agree ? random.pick({0, 10, 30}) : random.pick({10, 30, 50});
    const int lower = mostly_agree ? 2 * strays : random.pick({0, 20, 60});
    const int deepest = random.pick({2, 8, 20});
    for (unsigned i = 0; i < values.size(); ++i) {
      const float inset = std::ldexp(static_cast<float>(random.any_magnitude(1 << 12)), -12);
      const float significand = !mostly_agree && random.percent(strays) ? 1 + inset - 0x1p-12F : 2 - inset;
      const bool is_negative = (std::popcount(i & row) % 2 == 1) != random.percent(strays);
      values[i] = std::ldexp(is_negative ? -significand : significand,
                             top - (random.percent(lower) ? random.any_magnitude(deepest) : 0));
    }
  }

  // Two lanes make up what one sum lacks of a round number, or of the last bit to either side of it. A whole
  // sum goes to a tie, where its low bits show. A part of one goes to a multiple of a large power of two,
  // which sends a carry the whole way.
  void steer(std::vector<float>& values) {
    const auto size = static_cast<int>(values.size());
    const bool is_to_tie = random.one_in(3);
    const int count = is_to_tie ? size : std::max(size >> random.pick({0, 0, 0, 1, 1, 2, 3}), 2);
    const int start = random.below(size / count) * count, row = random.below(size);
    const int first = start + random.below(count), second = first ^ random.between(1, count - 1);
    const auto signed_for = [&](int lane, double value) {
      return std::popcount(0U + (lane & row)) % 2 == 1 ? -value : value;
    };
    values[first] = values[second] = 0;
    float largest = 0;
    for (float& value : values) largest = std::max(largest, std::abs(value = as_input(value)));
    if (!std::isnormal(largest)) return;
    const double last_bit = std::ldexp(1.0, std::ilogb(largest) + 1 - detail::rotation_bits);
    double sum = 0;
    for (int lane = start; lane < start + count; ++lane)
      sum += signed_for(lane, std::trunc(values[lane] / last_bit));
    const double step = std::ldexp(
        1.0, detail::rotation_bits +
                 (is_to_tie ? random.between(0, 3) - config.format.mantissa_bits : random.between(-3, 1)));
    double lacking = std::round(sum / step) * step + (is_to_tie ? step / 2 : 0) + random.between(-1, 1) - sum;
    for (const int lane : {first, second}) {
      const float part = as_input(static_cast<float>(lacking * last_bit));
      values[lane] = static_cast<float>(signed_for(lane, part));
      lacking -= part / last_bit;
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
  std::uint64_t extra_runs_ = 0;
  Config config_of_weights_ = config;
};

}  // namespace

std::unique_ptr<Scenarios> rotation_scenarios(const Config& config, std::uint64_t seed,
                                              std::unique_ptr<Scenarios> plain) {
  return std::make_unique<RotationScenarios>(config, seed + 1, std::move(plain));
}

}  // namespace mxhw::tb
