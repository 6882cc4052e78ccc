#include "presets.hpp"

#include <mxhw/error.hpp>
#include <string>

namespace mxhw::detail {

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all{
      {"tile-mxfp4", Unit::array,
       "--scale-bits 4 --acc exact --max-blocks 256 --stages 10 --rows 4 --cols 4 --double-buffer "
       "--clock-gating "
       "--zero-gating --mapping timing",
       "A 4 by 4 tile: MXFP4, 4-bit scales and exact sums"},
      {"tile-int4", Unit::array,
       "--format mxint4 --scale-mantissa 4 --acc exact --max-blocks 256 --stages 14 --rows 4 --cols 4 "
       "--double-buffer "
       "--clock-gating --mapping timing",
       "The same tile with 4-bit integers and E4M4 scales"},
      {"engine-mxfp4", Unit::engine,
       "--scale-bits 4 --rotate --acc exact --stages 10 --rows 8 --cols 8 --clock-gating "
       "--zero-gating --mapping timing "
       "--bus-bits 256 --buffer-bytes 131072",
       "An engine of 8 by 8 cells on a 256-bit bus: MXFP4, 4-bit scales and a rotation"},
      {"engine-int4", Unit::engine,
       "--format mxint4 --scale-mantissa 4 --rotate --acc exact --stages 12 --rows 8 --cols 8 --clock-gating "
       "--mapping timing --bus-bits 256 --buffer-bytes 131072",
       "The same engine with 4-bit integers and E4M4 scales"},
      {"quant_mxfp4_s8_stages4", Unit::quant, "--stages 4", "BF16 to OCP MXFP4, a block a clock", true},
      {"quant_mxfp4_s8_m4_stages4", Unit::quant, "--scale-mantissa 4 --stages 4",
       "BF16 to 4-bit elements with E4M4 scales", true},
      {"quant_nvfp4_stages4", Unit::quant, "--format nvfp4 --stages 4", "BF16 to NVFP4, in blocks of 16",
       true},
      {"dequant_mxfp4_s8", Unit::dequant, "--format mxfp4", "OCP MXFP4 to FP32", true},
      {"dequant_nvfp4", Unit::dequant, "--format nvfp4", "NVFP4 to FP32, before the tensor's scale", true},
      {"scale_span_s4", Unit::scale_span, "--scale-bits 4", "Finds a tensor's base for 4-bit scales", true},
      {"dot_mxfp4_stages4", Unit::dot, "--stages 4",
       "The sum of 32 MXFP4 products, for an accumulator of your own", true},
      {"mac_mxfp4_s8_fp32", Unit::mac, "--format mxfp4 --acc fp32",
       "The plain MAC: OCP MXFP4, summed in FP32", true},
      {"mac_mxfp4_s8_m4_exact_stages4", Unit::mac, "--scale-mantissa 4 --acc exact --stages 4",
       "An exact MAC with E4M4 scales: MXFP4's storage, with less error", true},
      {"mac_nvfp4_exact_stages4", Unit::mac, "--format nvfp4 --acc exact --stages 4",
       "An exact MAC for NVFP4", true},
      {"array_mxfp4_s4_exact_max_blocks256_stages8", Unit::array,
       "--scale-bits 4 --acc exact --max-blocks 256 --stages 8",
       "A 2 by 2 tile with exact sums: MXFP4, 4-bit scales, and one shared read-out", true}};
  return all;
}

const Preset& find_preset(std::string_view name) {
  std::string known;
  for (const Preset& preset : presets()) {
    if (preset.name == name) return preset;
    known += (known.empty() ? "" : ", ") + std::string(preset.name);
  }
  throw Error("unknown --preset '" + std::string(name) + "'; choose from " + known);
}

}  // namespace mxhw::detail
