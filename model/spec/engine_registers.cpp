#include <algorithm>

#include "engine.hpp"
#include "operand.hpp"

namespace mxhw::detail {

std::vector<RegisterInfo> all_engine_registers() {
#define MXHW_REGISTER_INFO(name, offset, access, meaning) {#name, offset, Access::access, meaning},
  return {MXHW_ENGINE_REGISTERS(MXHW_REGISTER_INFO)};
#undef MXHW_REGISTER_INFO
}

std::vector<RegisterInfo> engine_registers(const Config& config) {
  std::vector<RegisterInfo> all = all_engine_registers();
  if (operand_a(config).format_count() + operand_b(config).format_count() > 2) return all;
  const auto chooses_format = [](const RegisterInfo& one) { return one.access == Access::format; };
  all.erase(std::remove_if(all.begin(), all.end(), chooses_format), all.end());
  return all;
}

std::vector<std::pair<std::string_view, std::uint32_t>> engine_codes() {
  return {{"mode_fp32", engine_mode::fp32},
          {"mode_bf16", engine_mode::bf16},
          {"mode_mx", engine_mode::mx},
          {"mode_relu", engine_mode::relu},
          {"mode_bias", engine_mode::bias},
          {"mode_tiled", engine_mode::tiled},
          {"mode_load_bf16", engine_mode::load_bf16},
          {"mode_load_fp32", engine_mode::load_fp32},
          {"mode_adjust", engine_mode::adjust},
          {"mode_quantise", engine_mode::quantise},
          {"mode_as_weights", engine_mode::as_weights},
          {"status_idle", engine_status::idle},
          {"status_busy", engine_status::busy},
          {"status_done", engine_status::done},
          {"status_bad_job", engine_status::bad_job},
          {"status_bus_error", engine_status::bus_error}};
}

}  // namespace mxhw::detail
