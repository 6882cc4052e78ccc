// A product under a GPU's sums, by tiles. What a tile cannot be sure of comes from the reference: a sum that
// is ever subnormal or infinite, and a row with a NaN or an infinity.
#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "model/fast/multiply.hpp"
#include "model/fast/panels/operand.hpp"
#include "model/fast/strip.hpp"
#include "model/reference/scale.hpp"

namespace mxhw::detail::fast {
namespace {

using reference::Kind;
using reference::Number;

// An element or a scale.
struct Factor {
  Factor() = default;
  Factor(const Number& number, int mantissa_bits, int unit_exponent)
      : nominal_exponent(number.is_zero() ? no_exponent : number.exponent + mantissa_bits),
        is_special(number.kind != Kind::finite) {
    const float magnitude =
        std::ldexp(static_cast<float>(number.significand), number.exponent - unit_exponent);
    value = number.negative ? -magnitude : magnitude;
  }

  float value = 0;  // in units
  int nominal_exponent = no_exponent;
  bool is_special = false;
};

// Some rows of one operand, in panels of `width`.
class StepOperand {
 public:
  StepOperand(const Job& job, bool is_a, std::size_t width, std::size_t rows)
      : kernels_(job.kernels),
        config_(is_a ? job.config : job.config_b),
        tensor_(is_a ? job.product.a : job.product.b),
        step_(accumulator_of(job.config).step),
        width_(width),
        is_special_(rows) {
    const Format& format = config_.format;
    const ScaleSpec scale = scale_of(config_);
    for (std::uint32_t code = 0; code < elements_.size(); ++code) {
      elements_[code] = {reference::unpack(format, code), format.mantissa_bits,
                         step_.counts_elements() ? 0 : format.unit_exponent()};
      const Number field = reference::field_value(scale, static_cast<std::uint8_t>(code), 0);
      scales_[code] = {field, scale.mantissa_bits, field.exponent};
    }
    const auto reserve = [&](Arena arena) {
      const std::size_t values = rows * cols_;
      if (step_.counts_elements()) all_.values = arena.take<float>(values);
      if (!step_.counts_elements()) all_.pairs = arena.take<std::int32_t>(values / 2);
      all_.marks = arena.take<std::int32_t>(values / group_);
      all_.scales = arena.take<std::int32_t>(values / span_);
      return arena;
    };
    memory_ = reserve(Arena(reserve(Arena()).used()));
  }

  int fraction_bits() const { return scale_of(config_).mantissa_bits - config_.format.unit_exponent(); }
  std::size_t steps() const { return cols_ / (step_.terms * group_); }
  bool is_special(std::size_t row) const { return is_special_[row] != 0; }

  StepPanel panel(std::size_t first_row) const {
    const std::size_t before = first_row * cols_;
    const bool has_values = step_.counts_elements();
    return {has_values ? all_.values + before : nullptr, has_values ? nullptr : all_.pairs + before / 2,
            all_.marks + before / group_, all_.scales + before / span_};
  }

  // The last row stands in for any that are missing from the last panel.
  void pack(RowRange rows) {
    for (std::size_t row = 0; row < round_up(rows.count, width_); ++row)
      pack_row(rows.first + std::min(row, rows.count - 1), row);
  }

 private:
  void pack_row(std::size_t source, std::size_t row) {
    const std::size_t first_block = source * blocks_;
    const std::uint8_t* packed = tensor_.elements + first_block * block_bytes(config_);
    const std::uint8_t* codes = unpack_blocks(kernels_, config_, packed, {blocks_, size_}, codes_.data());
    const std::size_t lane = row % width_, width = width_, span = span_;
    const StepPanel to = panel(row - lane);
    bool is_special = false;
    for (std::size_t first = 0, index = 0; first < cols_; first += span, ++index) {
      const bool is_padding = first >= blocks_ * size_;
      const Factor scale = is_padding ? Factor() : scales_[tensor_.scales[first_block + first / size_]];
      const std::uint8_t* own = is_padding ? codes : codes + first;
      is_special |= scale.is_special;
      to.scales[index * width + lane] = scale.nominal_exponent;
      if (step_.counts_elements()) {
        float* values = to.values + first * width + lane;
        std::int32_t* marks = to.marks + first * width + lane;
        for (std::size_t i = 0; i < span; ++i) {
          const Factor& element = elements_[own[i]];
          values[i * width] = element.value;
          marks[i * width] = element.nominal_exponent;
          is_special |= element.is_special;
        }
        continue;
      }
      std::int32_t nonzero = 0;
      for (std::size_t i = 0; i < span; i += 2) {
        const auto low = static_cast<std::int32_t>(elements_[own[i]].value * scale.value);
        const auto high = static_cast<std::int32_t>(elements_[own[i + 1]].value * scale.value);
        to.pairs[(first + i) / 2 * width + lane] = high * 0x10000 + (low & 0xFFFF);
        nonzero = 4 * nonzero + (low != 0 ? 2 : 0) + (high != 0 ? 1 : 0);
      }
      to.marks[index * width + lane] = nonzero;
    }
    is_special_[row] = is_special ? 1 : 0;
  }

  const Kernels& kernels_;
  const Config& config_;
  TensorView tensor_;
  StepSpec step_;
  std::size_t width_;
  std::size_t size_ = static_cast<std::size_t>(config_.block_size);
  std::size_t blocks_ = blocks_per_row(config_, tensor_.shape.cols);
  std::size_t group_ = static_cast<std::size_t>(step_.group);
  std::size_t span_ = step_.counts_elements() ? size_ : group_;  // the columns that a panel's scale covers
  std::size_t cols_ = round_up(blocks_ * size_, group_* static_cast<std::size_t>(step_.terms));
  std::array<Factor, 256> elements_;
  std::array<Factor, 256> scales_;
  std::vector<std::uint8_t> codes_ = std::vector<std::uint8_t>(cols_ + max_vector_bytes);
  std::vector<std::uint8_t> is_special_;
  StepPanel all_;
  Arena memory_;
};

// The operand with more rows takes the lanes. The sums do not care which is which.
class SteppedProduct {
 public:
  SteppedProduct(const PanelKernels& kernels, const Job& job, const Patch& patch)
      : kernels_(kernels),
        job_(job),
        is_swapped_(patch.a.count > patch.b.count),
        few_(is_swapped_ ? patch.b : patch.a),
        many_(is_swapped_ ? patch.a : patch.b) {}

  void run() {
    constexpr std::size_t most_values = 1 << 21;
    const std::size_t chunk = round_up(
        std::min(few_.count, std::clamp<std::size_t>(most_values / job_.product.a.shape.cols, 1, 512)),
        rows_a_step);
    const std::size_t width = kernels_.step_width;
    StepOperand broadcast(job_, !is_swapped_, rows_a_step, chunk);
    StepOperand lanes(job_, is_swapped_, width, width);
    const StepSpec step = accumulator_of(job_.config).step;
    StepTile tile{{},
                  lanes.panel(0),
                  lanes.steps(),
                  step.window,
                  step.floor,
                  step.counts_elements(),
                  lanes.fraction_bits() + broadcast.fraction_bits()};
    TileResults results;
    for (std::size_t first = few_.first; first < few_.end(); first += chunk) {
      const RowRange rows{first, std::min(chunk, few_.end() - first)};
      broadcast.pack(rows);
      for (std::size_t first_lane = many_.first; first_lane < many_.end(); first_lane += width) {
        const RowRange columns{first_lane, std::min(width, many_.end() - first_lane)};
        lanes.pack(columns);
        for (std::size_t row = 0; row < rows.count; ++row) {
          if (row % rows_a_step == 0) {
            tile.a = broadcast.panel(row);
            kernels_.multiply_steps(tile, results);
          }
          for (std::size_t lane = 0; lane < columns.count; ++lane) {
            const bool is_special = broadcast.is_special(row) || lanes.is_special(lane);
            store(rows.first + row, columns.first + lane,
                  is_special ? unsure_bits : results[row % rows_a_step * tile_stride + lane]);
          }
        }
      }
    }
  }

 private:
  void store(std::size_t row_a, std::size_t row_b, std::uint32_t bits) {
    if (is_swapped_) std::swap(row_a, row_b);
    const std::size_t index = row_a * job_.product.b.shape.rows + row_b;
    const float result = MacResult{bits, 0}.value() * factor_;
    if (std::isfinite(result)) return job_.product.store(index, {reference::bits_at(&result), 0});
    if (!fallback_) fallback_.emplace(job_.config);
    job_.product.store(index, reference::product_at(job_.config, job_.product, index, *fallback_));
  }

  const PanelKernels& kernels_;
  const Job& job_;
  bool is_swapped_;
  RowRange few_;
  RowRange many_;
  float factor_ = job_.global_factor();
  std::optional<Mac> fallback_;
};

}  // namespace

void multiply_steps(const Job& job, const Patch& patch) {
  constexpr std::size_t least_products = 2048, most_cols = 1 << 18;
  const PanelKernels* kernels = panel_kernels();
  const std::size_t cols = job.product.a.shape.cols, results = patch.a.count * patch.b.count;
  if (kernels == nullptr || results < 4 || results * cols < least_products || cols > most_cols)
    return multiply_runs(job, patch);
  SteppedProduct(*kernels, job, patch).run();
}

}  // namespace mxhw::detail::fast
