#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "checkpoint/analysis/explanation.hpp"

namespace mxhw::analysis {

std::string explanation_json(const std::vector<Explanation>& formats) {
  using Json = nlohmann::ordered_json;
  Json all;
  for (const Explanation& format : formats) {
    Json values;
    for (const ExplainedValue& value : format.values) {
      values.push_back({{"value", value.value},
                        {"bits", fmt::format("{:0{}b}", value.code, format.config.format.bits)},
                        {"element", value.element},
                        {"decoded", value.decoded},
                        {"error", value.error()},
                        {"saturated", value.saturated},
                        {"became_zero", value.became_zero}});
    }
    all.push_back({{"format", format.config.format.name},
                   {"amax", format.amax},
                   {"code", format.e8m0_code},
                   {"base", format.base},
                   {"bits", fmt::format("{:0{}b}", format.field.scale, format.config.scale_bits)},
                   {"scale", format.scale()},
                   {"scale_format", detail::scale_of(format.config).name()},
                   {"global_scale", format.global_scale},
                   {"clamped", (format.field.flags & (flag_clamped_up | flag_clamped_down)) != 0},
                   {"block_size", format.config.block_size},
                   {"values", values},
                   {"max_error", format.distortion.max_error},
                   {"rms_error", format.rms_error()},
                   {"sqnr_db", format.distortion.sqnr_db()},
                   {"block_bits", format.block_bits()},
                   {"bits_per_value", format.bits_per_value()}});
    if (format.config.rotate) all.back().update({{"given", format.given}, {"restored", format.restored}});
  }
  return Json{{"formats", all}}.dump(2) + '\n';
}

}  // namespace mxhw::analysis
