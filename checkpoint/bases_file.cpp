#include "checkpoint/bases_file.hpp"

#include <fmt/core.h>

#include <limits>

#include "checkpoint/json.hpp"
#include "support/output_file.hpp"

namespace mxhw::io {
namespace {

constexpr std::uint64_t bases_version = 1;

}  // namespace

void write_bases(const std::filesystem::path& path, const Bases& bases) {
  const Json document{
      {"version", bases_version}, {"config", config_json(bases.config)}, {"bases", bases.bases}};
  support::write_file(path, json_text(document, 2) + '\n');
}

Bases read_bases(const InputFile& file) {
  const Json document = read_object(file);
  const std::string& place = file.name();
  if (!document.contains("bases")) throw file.error("holds no bases; `mxhw analyze` writes such a file");
  const std::uint64_t version = number_at(document, "version", std::numeric_limits<int>::max(), place);
  if (version != bases_version) {
    throw file.error(
        fmt::format("is a bases file of version {}, and this mxhw reads version {}; upgrade mxhw", version,
                    bases_version));
  }

  Bases result{config_from(object_at(document, "config", place), place), {}};
  const Json& bases = object_at(document, "bases", place);
  for (const auto& item : bases.items()) {
    result.bases[item.key()] =
        static_cast<int>(number_at(bases, item.key(), greatest_base(result.config), place));
  }
  return result;
}

}  // namespace mxhw::io
