// Results as JSON: what users read, and what the jobs of a sweep leave for each other.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "synth/reports/report.hpp"

namespace mxhw::synth {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<double>& value);

void to_json(Json& json, const Provenance& provenance);
void from_json(const Json& json, Provenance& provenance);

void to_json(Json& json, const Request& request);
void from_json(const Json& json, Request& request);

// A failed point has null figures.
void to_json(Json& json, const Result& result);
void from_json(const Json& json, Result& result);

// Indented, with any bytes that are not UTF-8 replaced.
std::string json_text(const Json& json);

// One design and its provenance, as a single object.
std::string json_text(const Result& result, const Provenance& provenance);

}  // namespace mxhw::synth
