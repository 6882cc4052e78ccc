// Reports as JSON: what users read, and what the jobs of a sweep leave for each other.
#pragma once

#include "explore/report.hpp"
#include "synth/reports/json.hpp"

namespace mxhw::explore {

using synth::Json;
using synth::json_text;

void to_json(Json& json, const Request& request);
void from_json(const Json& json, Request& request);

void to_json(Json& json, const Workload& workload);
void from_json(const Json& json, Workload& workload);

void to_json(Json& json, const Quality& quality);
void from_json(const Json& json, Quality& quality);

void to_json(Json& json, const Result& result);

}  // namespace mxhw::explore
