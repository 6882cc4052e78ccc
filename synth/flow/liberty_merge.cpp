#include "synth/flow/liberty_merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <mxhw/error.hpp>

#include "synth/gates/liberty.hpp"

namespace mxhw::synth::liberty {
namespace {

struct Units {
  double ps = 1000;
  double ff = 1000;

  std::string statements() const {
    return fmt::format("\n  time_unit : \"{}\";\n  capacitive_load_unit (1,{});",
                       ps == 1000 ? "1ns" : fmt::format("{:g}ps", ps), ff == 1 ? "ff" : "pf");
  }

  // ABC takes any other unit for a nanosecond or a picofarad, with no error.
  Units as_tools_know() const {
    return {ps == 1 || ps == 10 || ps == 100 ? ps : 1000, ff == 1 ? 1.0 : 1000.0};
  }
};

// Reads "10ps" or "1,ff".
double read_unit(const Statement& library, const std::string& file, std::string_view attribute,
                 const std::map<std::string, double>& sizes) {
  std::string word = library.word(attribute);
  if (word.empty()) return 1000;
  std::erase(word, ',');
  for (char& c : word) c = static_cast<char>(std::tolower(c));
  double number = 1;
  const auto size = sizes.find(std::from_chars(word.data(), word.data() + word.size(), number).ptr);
  if (size == sizes.end() || !std::isnormal(number) || number < 0) {
    throw Error(fmt::format("{}: cannot read the {} '{:.40}'", file, attribute, library.word(attribute)));
  }
  return number * size->second;
}

Units units_of(const Statement& library, const std::string& file) {
  return {
      read_unit(library, file, "time_unit",
                {{"fs", 1e-3}, {"ps", 1}, {"ns", 1e3}, {"us", 1e6}, {"ms", 1e9}, {"s", 1e12}}),
      read_unit(library, file, "capacitive_load_unit", {{"af", 1e-3}, {"ff", 1}, {"pf", 1e3}, {"nf", 1e6}})};
}

bool has_part(std::string_view name, std::string_view part) {
  return name.find(part) != std::string_view::npos;
}

// Rewrites one file in other units, with a suffix on its templates' names: the files of a library often give
// one name to different templates.
class Conversion {
 public:
  Conversion(const File& file, const Statement& library, Units from, Units to, std::string suffix)
      : edits_(file.text), time_(from.ps / to.ps), capacitance_(from.ff / to.ff), suffix_(std::move(suffix)) {
    edits_.prepend(library, to.statements());
    for (const Statement& member : library.members) {
      if (member.is_group && member.name.ends_with("_template")) templates_[member.word()] = &member;
    }
    convert(library, library);
  }

  std::string text() { return edits_.result(); }

 private:
  // By the name of an attribute, or of a template's variable.
  double factor_of(std::string_view name) const {
    if (has_part(name, "capacitance") || name.ends_with("_pin_cap")) return capacitance_;
    const bool is_time = has_part(name, "transition") || name.starts_with("min_pulse_width") ||
                         name == "min_period" || name.starts_with("intrinsic_");
    return is_time ? time_ : 1;
  }

  double factor_in_table(std::string_view name, const Statement& shape, const Statement& holder) const {
    if (name.starts_with("index_")) return factor_of(shape.word(fmt::format("variable_{}", name.substr(6))));
    if (name != "values") return 1;
    // Energy is counted in the unit of capacitance times that of voltage squared.
    return holder.name == "timing" ? time_ : holder.name == "internal_power" ? capacitance_ : 1;
  }

  void convert(const Statement& group, const Statement& holder) {
    const auto shape = templates_.find(group.word());
    const bool is_table = shape != templates_.end() && group.name != "cell" && group.name != "pin";
    if (is_table && !suffix_.empty()) edits_.replace(group.value, shape->first + suffix_);
    for (const Statement& member : group.members) {
      if (member.is_group) {
        convert(member, group);
      } else if (member.name == "time_unit" || member.name == "capacitive_load_unit") {
        edits_.replace(member.whole, "");
      } else if (const double factor =
                     is_table || member.name == "values"
                         ? factor_in_table(member.name, is_table ? *shape->second : group, holder)
                         : factor_of(member.name);
                 factor != 1) {
        edits_.replace(member.value, scaled(member.value, factor));
      }
    }
  }

  Edits edits_;
  double time_;
  double capacitance_;
  std::string suffix_;
  std::map<std::string, const Statement*> templates_;
};

// What a library may say only once: an attribute, or a group or a definition of one name.
std::string identity(const Statement& member) {
  const bool is_named = member.is_group || member.name == "define" || member.name == "voltage_map";
  const std::string word = member.word();
  return fmt::format("{} {}", member.name, is_named ? word.substr(0, word.find(',')) : "");
}

}  // namespace

Merged merge(const std::vector<File>& files) {
  std::vector<std::string> texts;
  Units first;
  for (const File& file : files) {
    if (std::any_of(files.data(), &file, [&](const File& earlier) { return earlier.text == file.text; })) {
      texts.emplace_back();
      continue;
    }
    const Statement library = parse_library(file.text, file.name);
    const Units units = units_of(library, file.name);
    if (texts.empty()) first = units;
    const std::string suffix = texts.empty() ? "" : fmt::format("_file{}", texts.size() + 1);
    texts.push_back(Conversion(file, library, units, first.as_tools_know(), suffix).text());
  }

  const Statement library = parse_library(texts[0], files[0].name);
  Edits edits(texts[0]);
  std::map<std::string, std::size_t> first_file;
  for (const Statement& member : library.members) first_file.emplace(identity(member), 0);
  for (std::size_t i = 1; i < files.size(); ++i) {
    if (texts[i].empty()) continue;
    const Statement added = parse_library(texts[i], files[i].name);
    for (const Statement& member : added.members) {
      const std::size_t owner = first_file.emplace(identity(member), i).first->second;
      if (owner == i) {
        edits.append(library, fmt::format("  {}\n", member.whole));
      } else if (member.name == "cell") {
        throw Error(
            fmt::format("{} and {} both define the cell {:.80}: --add-liberty takes the other files of "
                        "one corner",
                        files[owner].name, files[i].name, member.word()));
      }
    }
  }
  return {edits.result(), first.ps / 1000};
}

}  // namespace mxhw::synth::liberty
