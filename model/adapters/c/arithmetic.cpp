#include "model/adapters/c/handles.hpp"
#include "model/reference/mac_bytes.hpp"

using namespace mxhw::detail;

struct mxhw_mac {
  mxhw::Mac value;
};

namespace {

int checked_base(int base) {
  if (base < 0 || base > 255) throw mxhw::Error("the base must be 0 to 255, not " + std::to_string(base));
  return base;
}

mxhw::BlockView from_c(const mxhw_block* block) {
  non_null(block, "a block");
  return {non_null(block->elements, "a block's elements"), block->scale, checked_base(block->base)};
}

mxhw::TensorView from_c(const mxhw_tensor* tensor, float global_scale) {
  non_null(tensor, "a tensor");
  return {tensor->elements, tensor->scales, {tensor->rows, tensor->cols}, tensor->base, global_scale};
}

mxhw_scale_result to_c(const mxhw::ScaleResult& result) { return {result.scale, result.flags}; }

mxhw_span to_c(const mxhw::Span& span, const mxhw::Config& config) {
  return {span.lo(), span.hi(), span.b_min(config), span.base(config)};
}

}  // namespace

mxhw_status mxhw_pack_scale(const mxhw_config* config, uint8_t code, int is_zero, int base,
                            mxhw_scale_result* result, mxhw_error* error) {
  return guarded(error, [&] {
    *non_null(result, "result") =
        to_c(mxhw::pack_scale(config_of(config), code, is_zero != 0, checked_base(base)));
  });
}

mxhw_status mxhw_unpack_scale(const mxhw_config* config, uint8_t field, int base, mxhw_scale_result* result,
                              mxhw_error* error) {
  return guarded(error, [&] {
    *non_null(result, "result") = to_c(mxhw::unpack_scale(config_of(config), field, checked_base(base)));
  });
}

mxhw_status mxhw_scale_span(const mxhw_config* config, const uint8_t* codes, const uint8_t* is_zero,
                            size_t count, mxhw_span* span, mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::Span found;
    for (size_t i = 0; i < count; ++i)
      found.add(non_null(codes, "codes")[i], is_zero != nullptr && is_zero[i] != 0);
    *non_null(span, "span") = to_c(found, config_of(config));
  });
}

mxhw_status mxhw_encode_block(const mxhw_config* config, const float* values, uint8_t* elements, int base,
                              mxhw_scale_result* result, mxhw_error* error) {
  return guarded(error, [&] {
    *non_null(result, "result") = to_c(mxhw::encode_block(
        config_of(config), non_null(values, "values"), non_null(elements, "elements"), checked_base(base)));
  });
}

mxhw_status mxhw_decode_block(const mxhw_config* config, const mxhw_block* block, float* values,
                              mxhw_error* error) {
  return guarded(error,
                 [&] { mxhw::decode_block(config_of(config), from_c(block), non_null(values, "values")); });
}

mxhw_status mxhw_decode_block_bf16(const mxhw_config* config, const mxhw_block* block, uint16_t* bf16_bits,
                                   mxhw_error* error) {
  return guarded(
      error, [&] { mxhw::decode_block(config_of(config), from_c(block), non_null(bf16_bits, "bf16_bits")); });
}

mxhw_status mxhw_pack_elements(const mxhw_config* config, const uint8_t* codes, uint8_t* packed,
                               mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::pack_elements(config_of(config), non_null(codes, "codes"), non_null(packed, "packed"));
  });
}

mxhw_status mxhw_unpack_elements(const mxhw_config* config, const uint8_t* packed, uint8_t* codes,
                                 mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::unpack_elements(config_of(config), non_null(packed, "packed"), non_null(codes, "codes"));
  });
}

mxhw_status mxhw_dot(const mxhw_config* config, const uint8_t* a_elements, const uint8_t* b_elements,
                     mxhw_dot_result* result, mxhw_error* error) {
  return guarded(error, [&] {
    const mxhw::DotResult sum =
        mxhw::dot(config_of(config), non_null(a_elements, "a_elements"), non_null(b_elements, "b_elements"));
    *non_null(result, "result") = {sum.low, sum.high, sum.flags};
  });
}

mxhw_status mxhw_mac_create(const mxhw_config* config, mxhw_mac** mac, mxhw_error* error) {
  return create(mac, error, [&] { return mxhw::Mac(config_of(config)); });
}

mxhw_status mxhw_mac_start(mxhw_mac* mac, uint32_t bits, mxhw_error* error) {
  return guarded(error, [&] { non_null(mac, "mac")->value.start(bits); });
}

mxhw_status mxhw_mac_add(mxhw_mac* mac, const mxhw_block* a, const mxhw_block* b, mxhw_error* error) {
  return guarded(error, [&] { non_null(mac, "mac")->value.add(from_c(a), from_c(b)); });
}

mxhw_status mxhw_mac_finish(mxhw_mac* mac, mxhw_mac_result* result, mxhw_error* error) {
  return guarded(error, [&] {
    non_null(result, "result");
    const mxhw::MacResult finished = non_null(mac, "mac")->value.finish();
    *result = {finished.bits, finished.flags};
  });
}

void mxhw_mac_destroy(mxhw_mac* mac) { delete mac; }

mxhw_status mxhw_mac_save(const mxhw_mac* mac, void* bytes, size_t* size, mxhw_error* error) {
  return guarded(error, [&] { give_saved(MacBytes::save(non_null(mac, "mac")->value), bytes, size); });
}

mxhw_status mxhw_mac_restore(mxhw_mac* mac, const void* bytes, size_t size, mxhw_error* error) {
  return guarded(error, [&] { MacBytes::restore(non_null(mac, "mac")->value, saved_in(bytes, size)); });
}

mxhw_status mxhw_scan(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                      mxhw_span* span, mxhw_error* error) {
  return guarded(error, [&] {
    *non_null(span, "span") = to_c(mxhw::scan(config_of(config), values, {rows, cols}), config_of(config));
  });
}

mxhw_status mxhw_finite_amax(const float* values, size_t rows, size_t cols, float* amax, mxhw_error* error) {
  return guarded(error, [&] { *non_null(amax, "amax") = mxhw::finite_amax(values, {rows, cols}); });
}

mxhw_status mxhw_global_scale_for(float amax, float* global_scale, mxhw_error* error) {
  return guarded(error, [&] { *non_null(global_scale, "global_scale") = mxhw::global_scale_for(amax); });
}

mxhw_status mxhw_encode_global(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                               uint8_t* elements, uint8_t* scales, int base, float global_scale,
                               mxhw_encode_result* result, mxhw_error* error) {
  return guarded(error, [&] {
    const std::optional<int> given = base == MXHW_AUTO_BASE ? std::nullopt : std::optional<int>(base);
    const mxhw::EncodeResult encoded =
        mxhw::encode(config_of(config), values, {rows, cols}, elements, scales, given, global_scale);
    *non_null(result, "result") = {encoded.base, encoded.clamped_up, encoded.clamped_down};
  });
}

mxhw_status mxhw_decode_global(const mxhw_config* config, const mxhw_tensor* tensor, float global_scale,
                               float* values, mxhw_error* error) {
  return guarded(error, [&] { mxhw::decode(config_of(config), from_c(tensor, global_scale), values); });
}

mxhw_status mxhw_decode_bf16_global(const mxhw_config* config, const mxhw_tensor* tensor, float global_scale,
                                    uint16_t* bf16_bits, mxhw_error* error) {
  return guarded(error, [&] { mxhw::decode(config_of(config), from_c(tensor, global_scale), bf16_bits); });
}

mxhw_status mxhw_matmul_global(const mxhw_config* config, const mxhw_tensor* a, float a_global_scale,
                               const mxhw_tensor* b, float b_global_scale, float* out, uint8_t* flags,
                               int threads, mxhw_error* error) {
  return guarded(error, [&] {
    mxhw::matmul(config_of(config), from_c(a, a_global_scale), from_c(b, b_global_scale), out, flags,
                 threads);
  });
}

mxhw_status mxhw_encode(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                        uint8_t* elements, uint8_t* scales, int base, mxhw_encode_result* result,
                        mxhw_error* error) {
  return mxhw_encode_global(config, values, rows, cols, elements, scales, base, 1, result, error);
}

mxhw_status mxhw_decode(const mxhw_config* config, const mxhw_tensor* tensor, float* values,
                        mxhw_error* error) {
  return mxhw_decode_global(config, tensor, 1, values, error);
}

mxhw_status mxhw_decode_bf16(const mxhw_config* config, const mxhw_tensor* tensor, uint16_t* bf16_bits,
                             mxhw_error* error) {
  return mxhw_decode_bf16_global(config, tensor, 1, bf16_bits, error);
}

mxhw_status mxhw_matmul(const mxhw_config* config, const mxhw_tensor* a, const mxhw_tensor* b, float* out,
                        uint8_t* flags, int threads, mxhw_error* error) {
  return mxhw_matmul_global(config, a, 1, b, 1, out, flags, threads, error);
}
