#include <cmath>
#include <cstring>

#include "model/fast/strip.hpp"
#include "model/fast/tensor.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::detail::fast {
namespace {

// Under this range a field is the wide code itself.
FieldRange every_code(int mantissa_bits) {
  return {0, (e8m0_nan << mantissa_bits) - 1, ((e8m0_nan + 1) << mantissa_bits) - 1};
}

// A NaN's field is apart from the rest even where the scale cannot store it.
FieldRange over_base(const ScaleSpec& scale, int base) {
  return {base << scale.mantissa_bits, scale.greatest_field(), scale.nan_field() + (scale.has_nan ? 0 : 1)};
}

// A strip's values, padded, and its blocks' largest magnitudes.
struct MeasuredStrip {
  MeasuredStrip(const Kernels& kernels, const float* tensor, const Strip& strip)
      : values(tensor + strip.first_value), blocks(strip.blocks) {
    if (strip.is_padded()) {
      std::memcpy(padded.data(), values, strip.values * sizeof(float));
      std::fill(&padded[strip.values], &padded[blocks.values()], 0.0F);
      values = padded.data();
    }
    kernels.find_amax(values, blocks, amax.data());
  }

  Scratch<float> padded;
  Scratch<std::int32_t> amax;
  const float* values;
  Blocks blocks;
};

// The two ways of scaling have the same members. Each chooses a strip's fields, and may then quantise it.
struct RangeScaler {
  RangeScaler(const Kernels& of_machine, const Config& options, FieldRange field_range)
      : kernels(of_machine), config(options), range(field_range) {}

  int nan_field() const { return range.nan_field; }
  ScaleTally choose(MeasuredStrip& strip) {
    return kernels.choose_scales(config, range, strip.amax.data(), strip.blocks.count, fields.data(),
                                 scales.data());
  }
  void quantise(const MeasuredStrip& strip, std::uint8_t* codes) const {
    kernels.quantise(config, strip.values, strip.blocks, scales.data(), codes);
  }

  Scratch<std::uint16_t> fields;
  Scratch<float> scales;
  const Kernels& kernels;
  const Config& config;
  FieldRange range;
};

struct Nvfp4Scaler {
  Nvfp4Scaler(const Kernels& of_machine, const ScaleSpec& spec, Rounding rounding, float g)
      : kernels(of_machine), format(spec.as_format()), global_scale(g) {
    // Half way from each code to the next, and 1 where that tie goes up.
    constexpr std::array<double, 8> ties{0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5, 7};
    Thresholds goes_up{};
    for (std::size_t i = 0; i < ties.size(); ++i)
      goes_up[i] = rounding == Rounding::ties_away || (rounding == Rounding::ties_even && i % 2 == 1) ? 1 : 0;

    of_field[0].fill(0);
    double step = std::ldexp(double{global_scale}, format.unit_exponent());
    double scale = step;
    for (int field = 1; field <= nan_field(); ++field, scale += step) {
      for (std::size_t i = 0; i < ties.size(); ++i) {
        const double exact = ties[i] * scale;
        const auto nearest = static_cast<float>(exact);
        std::int32_t bits = 0;
        std::memcpy(&bits, &nearest, sizeof bits);
        of_field[field][i] = bits - (nearest > exact ? 1 : 0) - (nearest == exact ? goes_up[i] : 0);
      }
      if (field >= 16 && field % 8 == 0) step *= 2;  // the scale enters another binade
    }
  }

  int nan_field() const { return static_cast<int>(format.largest_code()) + 1; }
  ScaleTally choose(MeasuredStrip& strip) {
    return kernels.choose_nvfp4_scales(format, global_scale, strip.amax.data(), strip.blocks.count,
                                       fields.data());
  }
  void quantise(const MeasuredStrip& strip, std::uint8_t* codes) const {
    kernels.quantise_nvfp4(of_field.data(), strip.values, strip.blocks, fields.data(), codes);
  }

  Scratch<std::uint16_t> fields;
  std::array<Thresholds, 256> of_field;
  const Kernels& kernels;
  Format format;  // of the scale
  float global_scale;
};

enum class Output { everything, scales };

struct Encoder {
  const Kernels& kernels;
  const Config& config;
  const float* values;
  Shape shape;
  std::uint8_t* elements;
  std::uint8_t* scales;

  // Stores the low byte of each field.
  template <typename Scaler>
  ScaleTally run(Scaler&& scaler, Output output = Output::everything) const {
    ScaleTally total;
    Scratch<std::uint8_t> codes;
    for_each_strip(config, shape, [&](const Strip& strip) {
      MeasuredStrip measured(kernels, values, strip);
      const ScaleTally tally = scaler.choose(measured);
      std::copy_n(scaler.fields.begin(), strip.blocks.count, scales + strip.first_block);
      total.span.add(tally.span);
      total.clamped_up += tally.clamped_up;
      total.clamped_down += tally.clamped_down;
      total.any_uncounted |= tally.any_uncounted;
      if (output == Output::scales) return;

      scaler.quantise(measured, codes.data());
      for (std::size_t i = 0; tally.any_non_finite && i < strip.blocks.count; ++i) {
        if (scaler.fields[i] != scaler.nan_field()) continue;
        if (!scale_of(config).has_nan) throw NonFiniteBlock(strip.first_block + i);
        std::fill_n(&codes[i * strip.blocks.size], strip.blocks.size, 0);
      }
      pack_blocks(kernels, config, codes.data(), strip.blocks,
                  elements + strip.first_block * block_bytes(config));
    });
    return total;
  }

  ScaleTally run_in(FieldRange range, Output output = Output::everything) const {
    return run(RangeScaler(kernels, config, range), output);
  }

  // From the low bytes of wide codes to fields, when every code but the uncounted blocks' is in range.
  void subtract_base(FieldRange range, bool any_uncounted) const {
    std::uint8_t* const end = scales + block_count(config, shape);
    const auto bottom = static_cast<std::uint8_t>(range.bottom);
    const auto nan_field = static_cast<std::uint8_t>(range.nan_field);
    if (!any_uncounted) {
      std::transform(scales, end, scales, [=](std::uint8_t code) { return code - bottom; });
    } else if (config.scale_mantissa == 0) {
      std::transform(scales, end, scales, [=](std::uint8_t code) {
        return std::min(static_cast<std::uint8_t>(std::max(code, bottom) - bottom), nan_field);
      });
    } else {
      run_in(range, Output::scales);  // a byte no longer tells those blocks from the rest
    }
  }
};

}  // namespace

Span scan(const Kernels& kernels, const Config& config, const float* values, Shape shape, BlockInfo* blocks) {
  const int mantissa_bits = config.scale_mantissa;
  RangeScaler scaler(kernels, config, every_code(mantissa_bits));
  Span span;
  for_each_strip(config, shape, [&](const Strip& strip) {
    MeasuredStrip measured(kernels, values, strip);
    span.add(scaler.choose(measured).span);
    for (std::size_t i = 0; blocks != nullptr && i < strip.blocks.count; ++i) {
      const int field = scaler.fields[i];
      const int fraction = field == scaler.nan_field() ? 0 : field & ((1 << mantissa_bits) - 1);
      blocks[strip.first_block + i] = {static_cast<std::uint32_t>(measured.amax[i]),
                                       static_cast<std::uint8_t>(field >> mantissa_bits),
                                       static_cast<std::uint8_t>(fraction)};
    }
  });
  return span;
}

float finite_amax(const Kernels& kernels, const float* values, Shape shape) {
  const std::int32_t bits = kernels.finite_amax(values, shape.rows * shape.cols);
  float amax = 0;
  std::memcpy(&amax, &bits, sizeof amax);
  return amax;
}

EncodeResult encode(const Kernels& kernels, const Config& config, const float* values, Shape shape,
                    std::uint8_t* elements, std::uint8_t* scales, std::optional<int> base,
                    float global_scale) {
  const Encoder encoder{kernels, config, values, shape, elements, scales};
  const ScaleSpec scale = scale_of(config);
  if (scale.kind == ScaleKind::floating) {
    const ScaleTally tally = encoder.run(Nvfp4Scaler(kernels, scale, config.rounding, global_scale));
    return {0, tally.clamped_up, tally.clamped_down, global_scale};
  }
  if (!scale.has_base()) base = 0;
  if (!base) {
    // A span that fits gives the elements of unlimited scales, so one pass over the values usually does.
    const ScaleTally tally = encoder.run_in(every_code(scale.mantissa_bits));
    base = tally.span.base(config);
    if (tally.span.size() <= scale.exponent_fields()) {
      encoder.subtract_base(over_base(scale, *base), tally.any_uncounted);
      return {*base, 0, 0};
    }
  }
  const ScaleTally tally = encoder.run_in(over_base(scale, *base));
  return {*base, tally.clamped_up, tally.clamped_down};
}

}  // namespace mxhw::detail::fast
