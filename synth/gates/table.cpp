#include "synth/gates/table.hpp"

#include <algorithm>
#include <utility>

namespace mxhw::synth::gates {
namespace {

struct Interval {
  std::size_t low = 0;
  std::size_t high = 0;
  float offset = 0;
  float inverse_length = 0;
};

Interval interval_of(const std::vector<float>& axis, float point) {
  if (axis.size() < 2) return {};
  std::size_t high = 1;
  while (high + 1 < axis.size() && axis[high] < point) ++high;
  const float length = axis[high] - axis[high - 1];
  return {high - 1, high, point - axis[high - 1], length > 0 ? 1 / length : 0};
}

}  // namespace

Table::Table(std::vector<float> slews, std::vector<float> loads, std::vector<float> values)
    : slews_(std::move(slews)), loads_(std::move(loads)), values_(std::move(values)) {}

Table::Reading Table::at(float slew, float load) const {
  if (empty()) return {};
  const Interval row = interval_of(slews_, slew);
  const Interval column = interval_of(loads_, load);
  const float* low = &values_[row.low * loads_.size()];
  const float* high = &values_[row.high * loads_.size()];
  const float low_slope = (low[column.high] - low[column.low]) * column.inverse_length;
  const float high_slope = (high[column.high] - high[column.low]) * column.inverse_length;
  const float at_low = low[column.low] + low_slope * column.offset;
  const float by_slew = (high[column.low] + high_slope * column.offset - at_low) * row.inverse_length;
  return {at_low + by_slew * row.offset, by_slew,
          low_slope + (high_slope - low_slope) * row.inverse_length * row.offset};
}

void Table::raise_to(const Table& other) {
  if (empty()) *this = other;
  for (std::size_t i = 0; i < values_.size(); ++i)
    values_[i] = std::max(values_[i], other(slews_[i / loads_.size()], loads_[i % loads_.size()]));
}

}  // namespace mxhw::synth::gates
