#include <mxhw/error.hpp>
#include <mxhw/format.hpp>
#include <string>

namespace mxhw {

const std::vector<Format>& formats() {
  // Never destroyed, so that a host's own static objects can use the model to the end.
  static const auto& all =
      *new std::vector<Format>{mxfp4, mxfp6_e2m3, mxfp6_e3m2, mxfp8_e4m3, mxfp8_e5m2, mxint8};
  return all;
}

Format parse_format(std::string_view name) {
  if (name == "mxfp8") return mxfp8_e4m3;
  if (name == nvfp4.name) return nvfp4;
  std::string known;
  for (const Format& format : formats()) {
    if (format.name == name) return format;
    known += std::string(format.name) + ", ";
  }
  throw Error("unknown format '" + std::string(name) + "'; choose from " + known + "mxfp8, nvfp4");
}

}  // namespace mxhw
