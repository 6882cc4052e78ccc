#include "checkpoint/formats/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "checkpoint/tensors/input_file.hpp"
#include "checkpoint/tensors/limits.hpp"

namespace mxhw::io {
namespace {

// Vets a document before any of it is built in memory.
class Vetter : public Json::json_sax_t {
 public:
  Vetter(std::string_view text, const std::string& place, RepeatedKeys repeats)
      : text_(text), place_(place), repeats_(repeats) {}

  bool null() override { return count(); }
  bool boolean(bool) override { return count(); }
  bool number_integer(number_integer_t) override { return count(); }
  bool number_unsigned(number_unsigned_t) override { return count(); }
  bool number_float(number_float_t, const string_t&) override { return count(); }
  bool string(string_t&) override { return count(); }
  bool binary(binary_t&) override { return count(); }
  bool start_object(std::size_t) override { return descend(); }
  bool start_array(std::size_t) override { return descend(); }
  bool end_object() override { return ascend(); }
  bool end_array() override { return ascend(); }

  bool key(string_t& name) override {
    if (repeats_ == RepeatedKeys::refused && !keys_.back().insert(name).second)
      fail(fmt::format("names {} twice", quote(name)));
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const Json::exception&) override {
    const std::string_view before = text_.substr(0, position - 1);
    fail(fmt::format("is not valid JSON, at line {}, column {}; correct it, or download it again",
                     std::count(before.begin(), before.end(), '\n') + 1, before.size() - before.rfind('\n')));
  }

 private:
  bool count() {
    if (++values_ > max_json_values)
      fail(fmt::format("is over the limit of {} JSON values", max_json_values));
    return true;
  }

  bool descend() {
    if (keys_.size() == max_json_depth)
      fail(fmt::format("is nested over the limit of {} levels", max_json_depth));
    keys_.emplace_back();
    return count();
  }

  bool ascend() {
    keys_.pop_back();
    return true;
  }

  [[noreturn]] void fail(const std::string& problem) const { throw Error(place_ + " " + problem); }

  std::string_view text_;
  const std::string& place_;
  RepeatedKeys repeats_;
  std::vector<std::set<std::string>> keys_;  // of each open object or array
  std::size_t values_ = 0;
};

const Json& member(const Json& parent, const std::string& key, const std::string& place) {
  const auto found = parent.find(key);
  if (found == parent.end()) throw Error(fmt::format("{}: {} is missing", place, quote(key)));
  return *found;
}

Error wrong_type(const std::string& place, std::string_view key, std::string_view expected) {
  return Error{fmt::format("{}: {} must be {}", place, quote(key), expected)};
}

}  // namespace

void check_limits(std::string_view text, const std::string& place, RepeatedKeys repeats) {
  if (text.size() > max_json_bytes)
    throw Error(fmt::format("{} is over the limit of {} bytes", place, max_json_bytes));
  Vetter vetter(text, place, repeats);
  Json::sax_parse(text, &vetter);
}

Json parse_object(std::string_view text, const std::string& place, RepeatedKeys repeats) {
  check_limits(text, place, repeats);
  Json object = Json::parse(text);
  if (!object.is_object()) throw Error(place + " is not a JSON object");
  return object;
}

Json read_object(const InputFile& file) {
  return parse_object(file.text(0, max_json_bytes + 1), file.name());
}

const Json& object_at(const Json& parent, const std::string& key, const std::string& place) {
  const Json& value = member(parent, key, place);
  if (!value.is_object()) throw wrong_type(place, key, "a JSON object");
  return value;
}

std::string text_at(const Json& parent, const std::string& key, const std::string& place) {
  const Json& value = member(parent, key, place);
  if (!value.is_string()) throw wrong_type(place, key, "a string");
  return value.get<std::string>();
}

std::uint64_t number_at(const Json& parent, const std::string& key, std::uint64_t greatest,
                        const std::string& place) {
  const Json& value = member(parent, key, place);
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > greatest) {
    throw wrong_type(place, key, fmt::format("a whole number from 0 to {}", greatest));
  }
  return value.get<std::uint64_t>();
}

Shape numbers_at(const Json& parent, const std::string& key, const std::string& place) {
  const Json& list = member(parent, key, place);
  const auto is_number = [](const Json& item) { return item.is_number_unsigned(); };
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_number)) {
    throw wrong_type(place, key, "a list of whole numbers, none negative");
  }
  return list.get<Shape>();
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace mxhw::io
