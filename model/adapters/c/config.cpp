#include "model/adapters/c/handles.hpp"
#include "model/spec/options.hpp"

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
  return create(config, error, [&] { return mxhw::parse_config(non_null(options, "options")); });
}

mxhw_status mxhw_config_operand_b(const mxhw_config* config, mxhw_config** operand_b, mxhw_error* error) {
  return create(operand_b, error, [&] { return any_config_of(config).operand_b(); });
}

void mxhw_config_destroy(mxhw_config* config) { delete config; }

mxhw_status mxhw_get_option(const mxhw_config* config, const char* name, mxhw_option_value* value,
                            mxhw_error* error) {
  return guarded(error, [&] {
    const std::string text = mxhw::get_option(any_config_of(config), non_null(name, "name"));
    std::snprintf(non_null(value, "value")->text, sizeof value->text, "%s", text.c_str());
  });
}

const char* mxhw_option_role(const char* name) {
  for (const OptionInfo& option : options()) {
    if (name != nullptr && option.name == name) return role_name(option.role).data();
  }
  return nullptr;
}

int mxhw_block_size(const mxhw_config* config) { return config != nullptr ? config->value.block_size : 0; }

int mxhw_element_bits(const mxhw_config* config) { return config != nullptr ? config->value.format.bits : 0; }

int mxhw_scale_bits(const mxhw_config* config) { return config != nullptr ? config->value.scale_bits : 0; }

size_t mxhw_block_bytes(const mxhw_config* config) {
  return config != nullptr ? mxhw::block_bytes(config->value) : 0;
}

size_t mxhw_block_count(const mxhw_config* config, size_t rows, size_t cols) {
  constexpr size_t most_values = PTRDIFF_MAX / sizeof(float);
  if (config == nullptr || rows == 0 || cols > most_values / rows) return 0;
  return mxhw::block_count(config->value, {rows, cols});
}
