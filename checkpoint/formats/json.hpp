// JSON from users' files, within limits, with messages that name the place.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

using Json = nlohmann::json;

enum class RepeatedKeys { refused, last_counts };

// In each of these, `place` starts the message of the Error.
void check_limits(std::string_view text, const std::string& place,
                  RepeatedKeys repeats = RepeatedKeys::refused);
Json parse_object(std::string_view text, const std::string& place,
                  RepeatedKeys repeats = RepeatedKeys::refused);
Json read_object(const InputFile& file);

const Json& object_at(const Json& parent, const std::string& key, const std::string& place);
std::string text_at(const Json& parent, const std::string& key, const std::string& place);
std::uint64_t number_at(const Json& parent, const std::string& key, std::uint64_t greatest,
                        const std::string& place);
Shape numbers_at(const Json& parent, const std::string& key, const std::string& place);

// A file's name need not be UTF-8; such bytes are replaced.
std::string json_text(const Json& value, int indent = -1);

}  // namespace mxhw::io
