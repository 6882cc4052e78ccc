#include "checkpoint/formats/bases_file.hpp"

#include <fmt/format.h>

#include <limits>

#include "checkpoint/formats/file_version.hpp"
#include "checkpoint/formats/json.hpp"
#include "support/output_file.hpp"

namespace mxhw::io {
namespace {

float positive_float(const Json& value, const std::string& name, const InputFile& file) {
  using Limits = std::numeric_limits<float>;
  const double number = value.is_number() ? value.get<double>() : 0;
  if (number > 0 && number <= Limits::max() && static_cast<float>(number) > 0)
    return static_cast<float>(number);
  throw file.error(fmt::format("the global scale of {} must be a positive number within FP32", quote(name)));
}

}  // namespace

void write_bases(const std::filesystem::path& path, const Bases& bases) {
  Json document{{"version", version_for(bases.config)},
                {"config", stored_config(bases.config)},
                {"bases", bases.bases}};
  if (bases.config.format.has_float_scale()) document["global_scales"] = bases.global_scales;
  if (bases.config.rotate) document["of_activations"] = bases.config.is_activations;
  support::write_file(path, json_text(document, 2) + '\n');
}

Bases read_bases(const InputFile& file) {
  const Json document = read_object(file);
  const std::string& place = file.name();
  if (!document.contains("bases")) throw file.error("holds no bases; `mxhw analyze` writes such a file");
  const auto version =
      static_cast<int>(number_at(document, "version", std::numeric_limits<int>::max(), place));
  if (version < 1 || version > newest_version) {
    throw file.error(
        fmt::format("is a bases file of version {}, and this mxhw reads versions 1 to {}; upgrade mxhw",
                    version, newest_version));
  }

  Bases result{read_stored_config(object_at(document, "config", place), version, place), {}};
  result.config.is_activations = document.value("of_activations", Json()) == true;
  const Json& bases = object_at(document, "bases", place);
  for (const auto& item : bases.items()) {
    result.bases[item.key()] =
        static_cast<int>(number_at(bases, item.key(), greatest_base(result.config), place));
  }
  if (result.config.format.has_float_scale()) {
    for (const auto& item : object_at(document, "global_scales", place).items())
      result.global_scales[item.key()] = positive_float(item.value(), item.key(), file);
  }
  return result;
}

}  // namespace mxhw::io
