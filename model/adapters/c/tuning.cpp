#include "model/adapters/c/handles.hpp"

using namespace mxhw::detail;

float mxhw_gain_value(uint8_t code) { return mxhw::gain_value(code); }

mxhw_status mxhw_nearest_gains(const float* gains, size_t count, uint8_t* codes, mxhw_error* error) {
  return guarded(error, [&] {
    for (size_t i = 0; i < count; ++i)
      non_null(codes, "codes")[i] = mxhw::nearest_gain(non_null(gains, "gains")[i]);
  });
}

mxhw_status mxhw_adjust(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                        const float* offsets, const uint8_t* gains, float* adjusted, mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::adjust(any_config_of(config), values, {rows, cols}, offsets, gains, adjusted);
  });
}

mxhw_status mxhw_rotate(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                        float* rotated, mxhw_error* error) {
  return guarded(error, [&] { mxhw::rotate(config_of(config), values, {rows, cols}, rotated); });
}

mxhw_status mxhw_calibrated_base(const mxhw_config* config, uint8_t lo, uint8_t hi, int* base,
                                 mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::Span span;
    span.add(lo);
    span.add(hi);
    *non_null(base, "base") = span.calibrated_base(config_of(config));
  });
}

mxhw_status mxhw_round_columns(const mxhw_config* config, const mxhw_column_block* block, uint8_t* elements,
                               uint8_t* scales, mxhw_error* error) {
  return guarded(error, [&] {
    non_null(block, "block");
    mxhw::round_columns(config_of(config),
                        {block->values, block->rows, block->feedback, block->importance, block->base,
                         block->global_scale, block->searches != 0},
                        elements, scales);
  });
}
