#include <mxhw/error.hpp>
#include <mxhw/format.hpp>
#include <string>

namespace mxhw {

const std::vector<Format>& formats() {
  // Never destroyed, so that a host's own static objects can use the model to the end.
  static const auto& all =
      *new std::vector<Format>{mxfp4, mxfp6_e2m3, mxfp6_e3m2, mxfp8_e4m3, mxfp8_e5m2, mxint8, mxint4, mxint6};
  return all;
}

const std::vector<Format>& float_scaled_formats() {
  static const auto& all = *new std::vector<Format>{nvfp4, nvfp4_e5m3};
  return all;
}

Format parse_format(std::string_view name) {
  if (name == "mxfp8") return mxfp8_e4m3;
  std::string known = "mxfp8";
  for (const std::vector<Format>* family : {&formats(), &float_scaled_formats()}) {
    for (const Format& format : *family) {
      if (format.name == name) return format;
      known += ", " + std::string(format.name);
    }
  }
  throw Error("unknown format '" + std::string(name) + "'; choose from " + known);
}

}  // namespace mxhw
