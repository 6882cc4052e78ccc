// The compiled folder of docs/reference/compile.md.
#pragma once

#include "compile/host_parts.hpp"
#include "compile/report.hpp"
#include "gen/generate.hpp"

namespace mxhw::compile {

// Throws Error if writing there would lose or hide anything, so that the refusal can come before long work.
void check_folder(const std::filesystem::path& folder);

void write_folder(const std::filesystem::path& folder, const Report& report, const TunedModel& tuned,
                  const HostParts& host);

// Where the image has each of the host's tensors.
std::vector<program::Region> host_regions(const Compilation& compilation);

// The text of compiled.json.
std::string index_text(const Compilation& compilation, const HostParts& host);

// model.h and model.c, by name.
std::map<std::string, std::string> c_table(const Compilation& compilation, const HostParts& host,
                                           const gen::Design& engine);

}  // namespace mxhw::compile
