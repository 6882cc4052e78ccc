#include "checkpoint/analysis/result.hpp"

#include <numeric>

#include "model/spec/operand.hpp"

namespace mxhw::analysis {

int Result::b_min() const {
  int greatest = 1;
  for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor)
    greatest = std::max(greatest, b_min(tensor));
  return greatest;
}

std::vector<std::size_t> Result::widest_first() const {
  std::vector<std::size_t> order(tensors.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return span(a) > span(b); });
  return order;
}

std::vector<std::size_t> Result::setting_b_min() const {
  std::vector<std::size_t> order = widest_first();
  std::erase_if(order, [this, greatest = b_min()](std::size_t tensor) { return b_min(tensor) < greatest; });
  return order;
}

ScaleStatistics Result::pooled() const {
  ScaleStatistics all;
  for (const TensorResult& tensor : tensors) all.add(tensor.scales);
  return all;
}

std::vector<Config> Result::widths() const {
  std::vector<Config> all;
  for (int scale_bits = is_nvfp4() ? e8m0_bits : config.scale_mantissa + 1; scale_bits <= e8m0_bits;
       ++scale_bits)
    all.push_back(with_scale_bits(config, scale_bits));
  return all;
}

void Result::add_errors(std::size_t tensor, TrialErrors of_tensor, bool keeps_splits) {
  std::vector<TrialError> own;
  for (const Config& width : widths()) {
    TrialError& error = of_tensor[trial_of(width)];
    error.truncated = truncated(width, tensor);  // by the stored scales, where there are any
    own.push_back(error);
  }
  while (own.size() > 1 && own.back() == own[own.size() - 2]) own.pop_back();
  tensors[tensor].widths.assign(own.begin(), own.end());
  if (keeps_splits) tensors[tensor].splits.assign(of_tensor.begin(), of_tensor.end());
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    errors[trial].add(of_tensor[trial]);
    const Distortion& distortion = of_tensor[trial].distortion;
    if (distortion.signal == 0) continue;
    const double loss = distortion.loss_db(of_tensor[e8m0_trial].distortion);
    worst_losses_db[trial] = std::max(worst_losses_db[trial].value_or(loss), loss);
  }
}

std::uint64_t Result::truncated(const Config& width, std::size_t tensor) const {
  return is_nvfp4() ? tensors[tensor].clamped : tensors[tensor].scales.truncated(width);
}

const TrialError& Result::error(const Config& width, std::size_t tensor) const {
  const std::vector<TrialError>& own = tensors[tensor].widths;
  const std::size_t index = is_nvfp4() ? 0 : width.scale_bits - config.scale_mantissa - 1;
  return own.at(std::min(index, own.size() - 1));
}

std::uint64_t Result::truncated(const Config& scale) const {
  if (scale.format != config.format || scale.scale_mantissa != config.scale_mantissa)
    return error(scale).truncated;
  std::uint64_t sum = 0;
  for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor) sum += truncated(scale, tensor);
  return sum;
}

std::uint64_t Result::bytes(const Config& scale) const {
  const auto whole_bytes = [](std::uint64_t bits) { return (bits + 7) / 8; };
  const detail::ScaleSpec spec = detail::scale_of(scale);
  const std::size_t shared = scale.format.has_float_scale() ? sizeof(float) : std::size_t{spec.has_base()};
  std::uint64_t sum = 0;
  for (const TensorResult& tensor : tensors) {
    const std::uint64_t blocks = tensor.scales.blocks();
    sum += whole_bytes(blocks * config.block_size * config.format.bits) + whole_bytes(blocks * spec.bits()) +
           shared;
  }
  return sum;
}

double Result::worst_loss_db(const Config& width) const {
  double worst = 0;
  for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor)
    worst = std::max(worst, error(width, tensor).distortion.loss_db(error(config, tensor).distortion));
  return worst;
}

std::optional<Config> Result::best_split(int scale_bits) const {
  std::optional<Config> best;
  for (int fraction = 0; fraction < scale_bits; ++fraction) {
    const Config split = trial_config(config, split_trial(scale_bits, fraction));
    if (truncated(split) > 0) continue;
    if (!best || error(split).distortion.noise < error(*best).distortion.noise) best = split;
  }
  return best;
}

double Result::mean_span_of_first(std::uint64_t rows) const {
  double sum = 0;
  double count = 0;
  for (const TensorResult& tensor : tensors) {
    if (tensor.growth.empty()) continue;
    sum += tensor.growth.of_first(rows).size();
    ++count;
  }
  return sum / count;
}

Span Result::widest_of_first(std::uint64_t rows) const {
  Span widest;
  for (const TensorResult& tensor : tensors) {
    const Span span = tensor.growth.of_first(rows);
    if (span.size() > widest.size()) widest = span;
  }
  return widest;
}

}  // namespace mxhw::analysis
