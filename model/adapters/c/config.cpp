#include "model/adapters/c/handles.hpp"

using namespace mxhw::detail;

static_assert(MXHW_FLAG_NAN == mxhw::flag_nan &&
              MXHW_FLAG_POSITIVE_INFINITY == mxhw::flag_positive_infinity &&
              MXHW_FLAG_NEGATIVE_INFINITY == mxhw::flag_negative_infinity &&
              MXHW_FLAG_TOO_LONG == mxhw::flag_too_long && MXHW_FLAG_CLAMPED_UP == mxhw::flag_clamped_up &&
              MXHW_FLAG_CLAMPED_DOWN == mxhw::flag_clamped_down);

const char* mxhw_version(void) { return mxhw::version(); }

const char* mxhw_status_message(mxhw_status status) {
  switch (status) {
    case MXHW_OK:
      return "success";
    case MXHW_INVALID_ARGUMENT:
      return "invalid argument";
    case MXHW_NON_FINITE_BLOCK:
      return "a block holds a NaN or an infinity, and the scale has no NaN";
    case MXHW_OUT_OF_MEMORY:
      return "out of memory";
    case MXHW_SYSTEM_ERROR:
      return "system error";
  }
  return "unknown status";
}

mxhw_status mxhw_config_create(const char* options, mxhw_config** config, mxhw_error* error) {
  return create(config, error, [&] {
    mxhw::Config parsed = mxhw::parse_config(non_null(options, "options"));
    mxhw::validate(parsed);
    return parsed;
  });
}

mxhw_status mxhw_config_operand_b(const mxhw_config* config, mxhw_config** operand_b, mxhw_error* error) {
  return create(operand_b, error, [&] { return config_of(config).operand_b(); });
}

void mxhw_config_destroy(mxhw_config* config) { delete config; }

int mxhw_block_size(const mxhw_config* config) { return config != nullptr ? config->value.block_size : 0; }

int mxhw_element_bits(const mxhw_config* config) { return config != nullptr ? config->value.format.bits : 0; }

int mxhw_scale_bits(const mxhw_config* config) { return config != nullptr ? config->value.scale_bits : 0; }

size_t mxhw_block_bytes(const mxhw_config* config) {
  return config != nullptr ? mxhw::block_bytes(config->value) : 0;
}

size_t mxhw_block_count(const mxhw_config* config, size_t rows, size_t cols) {
  return config != nullptr ? mxhw::block_count(config->value, {rows, cols}) : 0;
}
