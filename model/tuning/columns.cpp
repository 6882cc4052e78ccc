// Rounds a block of weights with error feedback (GPTQ, by Frantar et al.), under each scale that is worth
// trying.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mxhw/tuning.hpp>
#include <vector>

#include "model/fast/float_environment.hpp"
#include "model/fast/kernels.hpp"
#include "model/reference/block.hpp"
#include "model/reference/scale.hpp"
#include "model/tensor_checks.hpp"

namespace mxhw {

using namespace detail;

namespace {

// As distances from the encoder's own field, nearest first. With a mantissa they span about 0.8 to 1.55 times
// its scale.
std::vector<int> steps_to_try(const ScaleSpec& scale, bool searches) {
  std::vector<int> steps{0};
  if (!searches) return steps;
  const int octave = 1 << scale.mantissa_bits;
  const int stride = std::max(octave / 16, 1);
  for (int step = stride; step <= std::max(octave * 5 / 8, 1); step += stride) {
    steps.push_back(step);
    if (step <= std::max(octave * 3 / 8, 1)) steps.push_back(-step);
  }
  return steps;
}

// What Kernels::round_columns does.
void round_in_turn(const Config& config, const fast::Trial& trial) {
  std::array<float, max_block_size> left;
  const auto size = static_cast<std::size_t>(config.block_size);
  for (std::size_t row = 0; row < fast::trial_rows; ++row) {
    for (std::size_t i = 0; i < size; ++i) left[i] = trial.values[i * fast::trial_rows + row];
    float cost = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const float scaled = std::clamp(left[i] / trial.scales[row], -0x1p100F, 0x1p100F);
      const std::uint8_t code =
          reference::quantise(config, reference::unpack(reference::fp32, reference::bits_at(&scaled)));
      const float rounded = element_value(config.format, code) * trial.scales[row];
      const float error = left[i] - rounded;
      cost += error * error * trial.importance[i];
      for (std::size_t j = i + 1; j < size; ++j) left[j] -= error * trial.feedback[i * size + j];
      if (trial.codes != nullptr) trial.codes[i * fast::trial_rows + row] = code;
    }
    trial.costs[row] = cost;
  }
}

class ColumnRounder {
 public:
  ColumnRounder(const Config& config, const ColumnBlock& block)
      : config_(without_rotation(config)),
        block_(block),
        scale_(scale_of(config)),
        factor_(reference::tensor_factor(config, block.global_scale)),
        steps_(steps_to_try(scale_, block.searches)),
        size_(static_cast<std::size_t>(config.block_size)),
        values_(size_ * fast::trial_rows),
        codes_(values_.size()) {
    config_.overflow = Overflow::saturate;  // a smaller scale must clip a weight, and never make it NaN
    for (int field = 0; field <= scale_.greatest_field(); ++field) {
      const reference::Number exact = reference::multiply(
          reference::field_value(scale_, static_cast<std::uint8_t>(field), block.base), factor_);
      reference::store_bits(
          std::clamp(reference::pack_ieee(reference::fp32, exact), 1U, reference::fp32.largest_code()),
          &scale_values_[field]);
    }
    for (int code = 0; code < 1 << config.format.bits; ++code)
      element_values_[code] = element_value(config.format, static_cast<std::uint8_t>(code));
  }

  void round(std::size_t first, std::uint8_t* elements, std::uint8_t* scales) {
    const std::size_t count = std::min(fast::trial_rows, block_.rows - first);
    std::fill(values_.begin(), values_.end(), 0.0F);
    for (std::size_t i = 0; i < size_; ++i)
      std::copy_n(block_.values + i * block_.rows + first, count, &values_[i * fast::trial_rows]);
    const Fields best = search(own_fields());
    try_fields(best, codes_.data());
    for (std::size_t row = 0; row < count; ++row) scales[first + row] = static_cast<std::uint8_t>(best[row]);
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t row = 0; row < count; ++row) {
        const std::size_t at = i * block_.rows + first + row;
        elements[at] = codes_[i * fast::trial_rows + row];
        block_.values[at] = element_values_[elements[at]] * scale_values_[best[row]];
      }
    }
  }

 private:
  using Fields = std::array<int, fast::trial_rows>;
  using Floats = std::array<float, fast::trial_rows>;

  Fields own_fields() const {
    Fields fields{};
    for (std::size_t row = 0; row < fast::trial_rows; ++row) {
      std::uint32_t amax = 0;
      for (std::size_t i = 0; i < size_; ++i)
        amax = std::max(
            amax, reference::bits_at(&values_[i * fast::trial_rows + row]) & reference::fp32_magnitude_mask);
      const BlockInfo info = reference::block_info(config_, amax);
      if (!info.is_finite()) throw Error("the weights hold a NaN or an infinity");
      fields[row] = reference::choose_field(config_, info, block_.base, factor_).scale;
    }
    return fields;
  }

  Fields search(const Fields& own) {
    Fields best = own;
    Floats least;
    least.fill(std::numeric_limits<float>::infinity());
    const int least_field = scale_.kind == ScaleKind::floating ? 1 : 0;
    for (std::size_t turn = 0; steps_.size() > 1 && turn < steps_.size(); ++turn) {
      Fields fields = own;
      // The field 0 is a zero block's, and stays: scales near it would be subnormal, or zero.
      for (int& field : fields) {
        if (field > 0 || scale_.has_base())
          field = std::clamp(field + steps_[turn], least_field, scale_.greatest_field());
      }
      const Floats costs = try_fields(fields, nullptr);
      for (std::size_t row = 0; row < fast::trial_rows; ++row) {
        if (!(costs[row] < least[row])) continue;
        least[row] = costs[row];
        best[row] = fields[row];
      }
    }
    return best;
  }

  Floats try_fields(const Fields& fields, std::uint8_t* codes) {
    Floats scales;
    Floats costs;
    std::transform(fields.begin(), fields.end(), scales.begin(),
                   [&](int field) { return scale_values_[field]; });
    const fast::Trial trial{values_.data(),    scales.data(), block_.feedback,
                            block_.importance, costs.data(),  codes};
    (kernels_ == nullptr ? round_in_turn : kernels_->round_columns)(config_, trial);
    return costs;
  }

  Config config_;
  const ColumnBlock& block_;
  const fast::Kernels* kernels_ = fast::kernels();
  ScaleSpec scale_;
  reference::Number factor_;
  std::vector<int> steps_;
  std::size_t size_;
  std::array<float, 256> scale_values_{};
  std::array<float, 256> element_values_{};
  std::vector<float> values_;
  std::vector<std::uint8_t> codes_;
};

}  // namespace

void round_columns(const Config& config, const ColumnBlock& block, std::uint8_t* elements,
                   std::uint8_t* scales) {
  validate_one_pair(config);
  const Shape shape{block.rows, static_cast<std::size_t>(config.block_size)};
  check_tensor(config, {elements, scales, shape, 0, block.global_scale});
  check_base(config, block.base, reference::greatest_base(config));
  check_buffer(block.values, shape, "the buffer of values");
  check_buffer(block.feedback, shape, "the feedback");
  check_buffer(block.importance, shape, "the importance");
  const fast::DefaultFloatEnvironment environment;
  ColumnRounder rounder(config, block);
  for (std::size_t first = 0; first < block.rows; first += fast::trial_rows)
    rounder.round(first, elements, scales);
}

}  // namespace mxhw
