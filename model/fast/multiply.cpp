// Each result takes the first of three routes that is exact for its data: the MXFP4 kernel, block sums in
// double precision, or the reference.
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>

#include "model/fast/strip.hpp"
#include "model/fast/tensor.hpp"
#include "model/reference/accumulator.hpp"

namespace mxhw::detail::fast {
namespace {

using reference::Int128;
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
  const std::uint8_t infinity = value > 0 ? flag_positive_infinity : flag_negative_infinity;
  return {reference::bits_at(&value), std::isinf(value) ? infinity : std::uint8_t{0}};
}

// What the routes need to know of one side of the product.
class Operand {
 public:
  Operand(const Config& side, const TensorView& tensor)
      : config(side), base(side.is_narrow() ? tensor.base : 0), first_{tensor.elements, tensor.scales} {}

  // The tensor from this block on.
  Row from(std::size_t block) const { return {first_.elements + block * bytes_, first_.scales + block}; }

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
  // A division is slow beside a whole run of the MXFP4 kernel, so the usual block size has a shift.
  std::size_t blocks = a.config.block_size == 32 ? (cols + 31) / 32 : blocks_per_row(a.config, cols);
  int unit_exponent = a.config.format.unit_exponent() + b.config.format.unit_exponent();
  int base_exponent = a.base + b.base - 2 * e8m0_bias;
};

class Mxfp4Route : Operands {
 public:
  explicit Mxfp4Route(const Operands& operands) : Operands(operands) {}

  bool applies() const {
    return a.config.format == mxfp4 && (b.config.format == mxfp4 || b.config.format == mxint8) &&
           a.config.block_size == 32 && a.config.acc != Accumulator::truncate;
  }

  float run(std::size_t first_a, std::size_t first_b) const {
    const int exponent = unit_exponent + base_exponent;
    Scratch<float> terms;
    double total = 0;
    float magnitudes = 0;
    int least = Float::max_exponent;
    for (std::size_t done = 0; done < blocks; done += strip_values) {
      const std::size_t count = std::min(strip_values, blocks - done);
      const TermTally tally = kernels.mxfp4_terms(b.config.format.bits, a.from(first_a + done),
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

 private:
  static constexpr int greatest_sum_bits = 16;  // 32 * 12 * 128 units
};

class DoubleRoute : Operands {
 public:
  explicit DoubleRoute(const Operands& operands) : Operands(operands) {}

  float run(std::size_t first_a, std::size_t first_b) const {
    if (a.config.acc == Accumulator::fp32) return run_rounding(first_a, first_b);
    if (a.config.acc == Accumulator::exact) return run_with(reference::FixedPoint(), first_a, first_b);
    return run_with(reference::TruncatingAccumulator(sum_bits_), first_a, first_b);
  }

 private:
  // A double holds a block's sum if no product is smaller than this, but for zeros.
  float least_product() const {
    if (sum_bits_ <= double_digits) return 0;
    const int product_digits = a.config.format.mantissa_bits + b.config.format.mantissa_bits + 2;
    return static_cast<float>(power_of_two(unit_exponent + sum_bits_ - double_digits + product_digits));
  }

  void unscaled_values(const Config& config, Row row, Blocks part, const float* ones, float* values) const {
    Scratch<std::uint8_t> unpacked;
    const std::uint8_t* codes = unpack_blocks(kernels, config, row.elements, part, unpacked.data());
    kernels.dequantise(config.format, codes, part, ones, values);
  }

  // Calls add(a block's sum of unscaled products, its scales' exponent). False if a block's is not a number.
  template <typename Add>
  bool add_blocks(std::size_t first_a, std::size_t first_b, Add add) const {
    Scratch<float> ones, values_a, values_b;
    Scratch<double> sums;
    std::fill_n(ones.begin(), std::min(blocks, strip_values), 1.0F);
    bool is_number = true;
    for_each_strip(a.config, {1, cols}, [&](const Strip& strip) {
      const Row row_a = a.from(first_a + strip.first_block);
      const Row row_b = b.from(first_b + strip.first_block);
      unscaled_values(a.config, row_a, strip.blocks, ones.data(), values_a.data());
      unscaled_values(b.config, row_b, strip.blocks, ones.data(), values_b.data());
      kernels.block_dots(values_a.data(), values_b.data(), strip.blocks, least_product(), sums.data());
      for (std::size_t i = 0; is_number && i < strip.blocks.count; ++i) {
        is_number = std::isfinite(sums[i]) && a.is_finite(row_a.scales[i]) && b.is_finite(row_b.scales[i]);
        if (is_number) add(sums[i], base_exponent + row_a.scales[i] + row_b.scales[i]);
      }
    });
    return is_number;
  }

  float run_rounding(std::size_t first_a, std::size_t first_b) const {
    float total = 0;
    const auto add = [&](double sum, int exponent) {
      total = add_rounding_once(total, sum * power_of_two(exponent));
    };
    if (!add_blocks(first_a, first_b, add)) return unsure;
    return total;
  }

  template <typename Total>
  float run_with(Total total, std::size_t first_a, std::size_t first_b) const {
    const auto add = [&](double sum, int exponent) {
      const double units = sum * power_of_two(-unit_exponent);
      total.add(std::abs(units) < 0x1p63 ? static_cast<std::int64_t>(units) : static_cast<Int128>(units),
                exponent + unit_exponent);
    };
    if (!add_blocks(first_a, first_b, add)) return unsure;
    return reference::mac_result(total.value(), 0).value();
  }

  int sum_bits_ = dot_sum_bits(a.config);
};

}  // namespace

void multiply(const Kernels& kernels, const Config& config, const Config& config_b, const Product& product) {
  const Operands operands{kernels, {config, product.a}, {config_b, product.b}, product.a.shape.cols};
  if (config.acc == Accumulator::exact && operands.blocks > static_cast<std::size_t>(config.max_blocks)) {
    const MacResult too_long = reference::mac_result({}, flag_nan | flag_too_long);
    for (std::size_t index = product.begin; index < product.end; ++index) product.store(index, too_long);
    return;
  }
  const Mxfp4Route mxfp4_route(operands);
  const bool is_mxfp4 = mxfp4_route.applies();
  std::optional<Mac> fallback;
  const std::size_t rows_b = product.b.shape.rows;
  std::size_t row_a = product.begin < rows_b ? 0 : product.begin / rows_b;
  std::size_t row_b = product.begin - row_a * rows_b;
  for (std::size_t index = product.begin; index < product.end; ++index, ++row_b) {
    if (row_b == rows_b) {
      ++row_a;
      row_b = 0;
    }
    const std::size_t first_a = row_a * operands.blocks;
    const std::size_t first_b = row_b * operands.blocks;
    float result = is_mxfp4 ? mxfp4_route.run(first_a, first_b) : unsure;
    if (std::isnan(result)) result = DoubleRoute(operands).run(first_a, first_b);
    if (!std::isnan(result)) {
      product.store(index, result_of(result));
      continue;
    }
    if (!fallback) fallback.emplace(config);
    product.store(index, reference::product_at(config, product, index, *fallback));
  }
}

}  // namespace mxhw::detail::fast
