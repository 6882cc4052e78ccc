// A product run by run. Each result takes the first of three routes that is exact for its data: the MXFP4
// kernel, block sums in double precision, or the reference.
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>

#include "model/fast/multiply.hpp"
#include "model/fast/strip.hpp"
#include "model/reference/accumulator.hpp"
#include "model/reference/scale.hpp"

namespace mxhw::detail::fast {
namespace {

using reference::Int128;
using reference::Number;
using Float = std::numeric_limits<float>;

constexpr int double_digits = std::numeric_limits<double>::digits;

double power_of_two(int exponent) {
  const std::uint64_t bits = static_cast<std::uint64_t>(exponent + 1023) << (double_digits - 1);
  double power = 0;
  std::memcpy(&power, &bits, sizeof power);
  return power;
}

// The sum, rounded once. Rounding it to double first, to odd, leaves the second rounding's outcome unchanged.
float add_rounding_once(float accumulated, double term) {
  const double sum = accumulated + term + 0.0;  // an exact zero is +0
  const double term_part = sum - accumulated;
  const double error = (accumulated - (sum - term_part)) + (term - term_part);
  if (error == 0 || std::isinf(sum)) return static_cast<float>(sum);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &sum, sizeof bits);
  const bool rounded_away = (error < 0) != (sum < 0);
  bits = (bits - (rounded_away ? 1 : 0)) | 1;
  double odd = 0;
  std::memcpy(&odd, &bits, sizeof odd);
  return static_cast<float>(odd);
}

// A route gives this if it cannot be sure of its result. So every real NaN comes from the reference.
constexpr float unsure = Float::quiet_NaN();

MacResult result_of(float value) {
  if (!std::isinf(value)) return {reference::bits_at(&value), 0};
  return {reference::bits_at(&value), value > 0 ? flag_positive_infinity : flag_negative_infinity};
}

// What the routes need to know of one side of the product.
class Operand {
 public:
  Operand(const Config& side, const TensorView& tensor)
      : config(side), base(side.is_narrow() ? tensor.base : 0), first_{tensor.elements, tensor.scales} {}

  // The tensor from this block on.
  Row from(std::size_t block) const { return {first_.elements + block * bytes_, first_.scales + block}; }

  // For a power of two.
  bool is_finite(int field) const { return field < finite_fields_; }

  const Config& config;
  const int base;

 private:
  Row first_;
  std::size_t bytes_ = block_bytes(config);
  int finite_fields_ = config.scale_codes();
};

// A run is named by its first block in each operand.
struct Operands {
  const Kernels& kernels;
  Operand a;
  Operand b;
  std::size_t cols;
  // A division is slow beside a whole run of the kernel for nibbles, so the usual block size has a shift.
  std::size_t blocks = a.config.block_size == 32 ? (cols + 31) / 32 : blocks_per_row(a.config, cols);
  int unit_exponent = a.config.format.unit_exponent() + b.config.format.unit_exponent();
  int base_exponent = a.base + b.base - 2 * e8m0_bias;
};

bool takes_nibble_route(const Config& a, const Config& b) {
  const auto has_nibbles = [](const Format& format) { return format.bits == 4 && !format.has_float_scale(); };
  const bool has_kernel = has_nibbles(a.format)
                              ? has_nibbles(b.format) || b.format.is_integer() || b.format == mxint6
                              : a.format == mxint6 && b.format == mxint6;
  return has_kernel && a.block_size == 32 && (a.acc == Accumulator::fp32 || a.acc == Accumulator::exact) &&
         a.scale_mantissa == 0 && b.scale_mantissa == 0 && a.scale_adapter == ScaleAdapter::none;
}

inline float nibble_route(const Operands& operands, std::size_t first_a, std::size_t first_b) {
  constexpr int greatest_sum_bits = 16;  // 32 * 12 * 128 units
  const Operand& a = operands.a;
  const Operand& b = operands.b;
  const std::size_t blocks = operands.blocks;
  const int exponent = operands.unit_exponent + operands.base_exponent;
  Scratch<float> terms;
  double total = 0;
  float magnitudes = 0;
  int least = Float::max_exponent;
  for (std::size_t done = 0; done < blocks; done += strip_values) {
    const std::size_t count = std::min(strip_values, blocks - done);
    const TermTally tally =
        operands.kernels.nibble_terms(a.config.format, b.config.format, a.from(first_a + done),
                                      b.from(first_b + done), count, exponent, terms.data());
    least = std::min(least, exponent + tally.least_fields);
    const int greatest = exponent + tally.greatest_field_a + tally.greatest_field_b;
    const bool are_normal =
        least >= Float::min_exponent && greatest + greatest_sum_bits <= Float::max_exponent;
    if (!are_normal || !a.is_finite(tally.greatest_field_a) || !b.is_finite(tally.greatest_field_b))
      return unsure;

    // Every partial sum, in any order, is a multiple of 2^least and no greater than `magnitudes`. While
    // that is few enough bits nothing rounds, and the two accumulators agree.
    magnitudes += tally.sum_of_magnitudes;
    if (magnitudes < power_of_two(least + Float::digits)) {
      total += tally.sum;
    } else if (a.config.acc == Accumulator::fp32) {
      total = std::accumulate(terms.begin(), terms.begin() + count, static_cast<float>(total));
    } else if (magnitudes < power_of_two(least + double_digits - 1)) {
      // The spare bit allows for the rounding of `magnitudes` itself.
      total = std::reduce(terms.begin(), terms.begin() + count, total, std::plus<double>());
    } else {
      return unsure;
    }
  }
  return static_cast<float>(total);
}

// The totals add sum * 2^exponent. A sum too wide for a double comes as an integer.
struct RoundingTotal {
  void add(double sum, int exponent) { total = add_rounding_once(total, sum * power_of_two(exponent)); }

  void add_wide(Int128 units, int exponent) {
    const Number old = reference::unpack(reference::fp32, reference::bits_at(&total));
    if (old.kind != reference::Kind::finite) return;
    reference::RoundingAccumulator accumulator;
    accumulator.add(old.negative ? -Int128{old.significand} : Int128{old.significand}, old.exponent);
    accumulator.add(units, exponent);
    total = reference::mac_result(accumulator.value(), 0).value();
  }

  float value() const { return total; }

  float total = 0;
};

template <typename Integers>
struct IntegerTotal {
  void add(double sum, int exponent) {
    const double units = sum * power_of_two(-unit_exponent);
    total.add(std::abs(units) < 0x1p63 ? static_cast<std::int64_t>(units) : static_cast<Int128>(units),
              exponent + unit_exponent);
  }
  void add_wide(Int128 units, int exponent) { total.add(units, exponent); }
  float value() const { return reference::mac_result(total.value(), 0).value(); }

  Integers total;
  int unit_exponent;
};

class DoubleRoute : Operands {
 public:
  explicit DoubleRoute(const Operands& operands) : Operands(operands) {}

  float run(std::size_t first_a, std::size_t first_b) const {
    using Truncating = reference::TruncatingAccumulator;
    switch (a.config.acc) {
      case Accumulator::fp32:
        return run_with(RoundingTotal(), first_a, first_b);
      case Accumulator::exact:
        return run_with(IntegerTotal<reference::FixedPoint>{{}, unit_exponent}, first_a, first_b);
      case Accumulator::blackwell:  // a block's sum is not enough for it
        return unsure;
      case Accumulator::truncate:
        break;
    }
    return run_with(IntegerTotal<Truncating>{Truncating(term_bits_), unit_exponent}, first_a, first_b);
  }

 private:
  // A double holds a block's sum, times the significands, if no product is smaller than this, but for zeros.
  float least_product() const {
    if (term_bits_ <= double_digits) return 0;
    const int product_digits = a.config.format.mantissa_bits + b.config.format.mantissa_bits + 2;
    return static_cast<float>(power_of_two(unit_exponent + term_bits_ - double_digits + product_digits));
  }

  Number scale_product(std::uint8_t field_a, std::uint8_t field_b) const {
    if (are_powers_of_two_ && a.is_finite(field_a) && b.is_finite(field_b))
      return {reference::Kind::finite, false, 1, base_exponent + field_a + field_b};
    return reference::multiply(reference::field_value(scale_a_, field_a, a.base),
                               reference::field_value(scale_b_, field_b, b.base));
  }

  // A strip of one operand.
  struct Unpacked {
    Unpacked(const Kernels& kernels, const Config& config, Row row, Blocks part, const float* ones)
        : codes(unpack_blocks(kernels, config, row.elements, part, scratch.data())), scales(row.scales) {
      kernels.dequantise(config.format, codes, part, ones, values.data());
    }

    Scratch<std::uint8_t> scratch;
    Scratch<float> values;
    const std::uint8_t* codes;
    const std::uint8_t* scales;
  };

  template <typename Total>
  float run_with(Total total, std::size_t first_a, std::size_t first_b) const {
    Scratch<float> ones;
    Scratch<double> sums;
    std::fill_n(ones.begin(), std::min(blocks, strip_values), 1.0F);
    bool is_number = true;
    for_each_strip(a.config, {1, cols}, [&](const Strip& strip) {
      const Unpacked of_a(kernels, a.config, a.from(first_a + strip.first_block), strip.blocks, ones.data());
      const Unpacked of_b(kernels, b.config, b.from(first_b + strip.first_block), strip.blocks, ones.data());
      kernels.block_dots(of_a.values.data(), of_b.values.data(), strip.blocks, least_product(), sums.data());
      for (std::size_t i = 0; is_number && i < strip.blocks.count; ++i) {
        const Number scale = scale_product(of_a.scales[i], of_b.scales[i]);
        const auto significand = static_cast<int>(scale.significand);
        is_number = scale.kind == reference::Kind::finite;
        if (std::isfinite(sums[i])) {
          total.add(sums[i] * significand, scale.exponent);
          continue;
        }
        const DotResult wide =
            dot(a.config, of_a.codes + i * strip.blocks.size, of_b.codes + i * strip.blocks.size);
        is_number = is_number && wide.flags == 0;
        total.add_wide((wide.high * (Int128{1} << 64) + wide.low) * significand,
                       scale.exponent + unit_exponent);
      }
    });
    return is_number ? total.value() : unsure;
  }

  int term_bits_ = term_bits(a.config);
  ScaleSpec scale_a_ = scale_of(a.config);
  ScaleSpec scale_b_ = scale_of(b.config);
  bool are_powers_of_two_ = scale_a_.is_power_of_two() && scale_b_.is_power_of_two();
};

// Out of line, as the MXFP4 route's short calls would otherwise pay for its frame. Of the routes, only the
// reference knows scale adapters.
[[gnu::noinline]] MacResult by_other_routes(const Job& job, const Operands& operands, std::size_t row_a,
                                            std::size_t row_b, std::optional<Mac>& fallback) {
  if (job.config.scale_adapter == ScaleAdapter::none) {
    if (job.is_too_long(operands.blocks)) return reference::mac_result({}, flag_nan | flag_too_long);
    const float sum = DoubleRoute(operands).run(row_a * operands.blocks, row_b * operands.blocks);
    const float result = sum * job.global_factor();
    if (!std::isnan(result)) return result_of(result);
  }
  if (!fallback) fallback.emplace(job.config);
  return reference::product_at(job.config, job.product, row_a * job.product.b.shape.rows + row_b, *fallback);
}

}  // namespace

double cycles_by_runs(const Job& job, const Patch& patch) {
  double an_element = job.config.scale_adapter == ScaleAdapter::none ? 2 : 12;
  if (takes_nibble_route(job.config, job.config_b)) an_element = 0.12;
  const double a_run = 80 + an_element * static_cast<double>(job.product.a.shape.cols);
  return a_run * static_cast<double>(patch.a.count * patch.b.count);
}

void multiply_runs(const Job& job, const Patch& patch) {
  const Product& product = job.product;
  const Operands operands{
      job.kernels, {job.config, product.a}, {job.config_b, product.b}, product.a.shape.cols};
  const bool has_nibbles = takes_nibble_route(job.config, job.config_b) && !job.is_too_long(operands.blocks);
  std::optional<Mac> fallback;
  for (std::size_t row_a = patch.a.first; row_a < patch.a.end(); ++row_a) {
    for (std::size_t row_b = patch.b.first; row_b < patch.b.end(); ++row_b) {
      const float quick =
          has_nibbles ? nibble_route(operands, row_a * operands.blocks, row_b * operands.blocks) : unsure;
      product.store(
          row_a * product.b.shape.rows + row_b,
          std::isnan(quick) ? by_other_routes(job, operands, row_a, row_b, fallback) : result_of(quick));
    }
  }
}

}  // namespace mxhw::detail::fast
