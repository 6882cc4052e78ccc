#include "synth/flow/liberty_merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <mxhw/error.hpp>
#include <set>

#include "synth/gates/function.hpp"

namespace mxhw::synth::liberty {
namespace {

std::string in_lower_case(std::string word) {
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return word;
}

// Reads "10ps" or "1, ff" as a multiple of `own`, which is also the unit of a file that names none.
double read_unit(const File& file, std::string_view attribute, const std::string& symbol, double own) {
  static const std::map<std::string, double> prefixes{{"a", 1e-18}, {"f", 1e-15}, {"p", 1e-12}, {"n", 1e-9},
                                                      {"u", 1e-6},  {"m", 1e-3},  {"", 1},      {"k", 1e3}};
  const Statement* unit = file.library.find(attribute);
  if (unit == nullptr) return 1;
  const std::string word = fmt::format("{}", fmt::join(items_of(*unit), ""));
  double number = 1;
  const std::string rest = in_lower_case(std::from_chars(word.data(), word.data() + word.size(), number).ptr);
  const auto prefix =
      rest.ends_with(symbol) ? prefixes.find(rest.substr(0, rest.size() - symbol.size())) : prefixes.end();
  if (prefix == prefixes.end() || !std::isnormal(number) || number < 0)
    throw Error(fmt::format("{}: cannot read the {} '{:.40}'", file.name, attribute, word));
  return number * prefix->second / own;
}

// OpenSTA refuses a library without them, though the format has these defaults.
void add_thresholds(Statement& library) {
  for (const auto& [kind, percent] :
       {std::pair{"input", "50"}, {"output", "50"}, {"slew_lower", "20"}, {"slew_upper", "80"}}) {
    for (const char* edge : {"rise", "fall"}) {
      const std::string name = fmt::format("{}_threshold_pct_{}", kind, edge);
      if (library.find(name) == nullptr) library.set(name, percent);
    }
  }
}

// The time of a whole swing, for a transition of 1 in the library's tables.
double swing_of(const File& file) {
  const Statement& library = file.library;
  const double swing =
      100 * library.number("slew_derate_from_library", 1) /
      (library.number("slew_upper_threshold_pct_rise") - library.number("slew_lower_threshold_pct_rise"));
  if (!std::isnormal(swing) || swing < 0)
    throw Error(fmt::format("{}: its slew thresholds or slew_derate_from_library make no sense", file.name));
  return swing;
}

// What each kind of a file's numbers is multiplied by.
struct Factors {
  Factors(const File& file, const File& first)
      : time(units_of(file).time_ns),
        transition(time * swing_of(file) / swing_of(first)),
        capacitance(read_unit(file, "capacitive_load_unit", "f", 1e-12)),
        voltage(read_unit(file, "voltage_unit", "v", 1)),
        resistance(read_unit(file, "pulling_resistance_unit", "ohm", 1e3)),
        leakage(read_unit(file.library.find("leakage_power_unit") != nullptr ? file : first,
                          "leakage_power_unit", "w", 1e-9)) {}

  // By the name of an attribute, or of a template's variable. Empty for what is no measure.
  std::optional<double> of(std::string_view name) const {
    if (name.starts_with("k_")) return std::nullopt;
    if (name.ends_with("capacitance") || name.ends_with("capacitance_range") || name.ends_with("_pin_cap"))
      return capacitance;
    if (name.ends_with("_transition") || name == "input_transition_time") return transition;
    if (name.starts_with("min_pulse_width") || name == "min_period") return time;
    if (name.ends_with("resistance")) return resistance;
    if (name.ends_with("cell_leakage_power") || name == "value") return leakage;
    if (name == "voltage" || name == "nom_voltage") return voltage;
    return name == "area" ? std::optional(1.0) : std::nullopt;
  }

  double time, transition, capacitance, voltage, resistance, leakage;
};

// `pin (A, B)` and `related_pin : "A B"` each stand for several groups.
void split_lists(Statement& group) {
  std::vector<Statement> members;
  for (Statement& member : group.members) {
    const auto list_in = [](Statement& one) { return one.name == "pin" ? &one : one.find("related_pin"); };
    const auto names =
        list_in(member) != nullptr ? items_of(*list_in(member)) : std::vector<std::string_view>();
    if (names.size() < 2) {
      members.push_back(std::move(member));
      continue;
    }
    for (const std::string_view name : names)
      list_in(members.emplace_back(member))->values = {std::string(name)};
  }
  group.members = std::move(members);
}

// Rewrites one file's library. Its templates are numbered, since files often give one name to different ones,
// and those that no table uses are dropped.
class Conversion {
 public:
  Conversion(File& file, const Factors& factors, int& template_count)
      : file_(file), factors_(factors), template_count_(template_count) {}

  void run() {
    Statement& library = file_.library;
    for (const Statement& member : library.members) {
      if (member.name.ends_with("_template")) templates_[{member.name, member.word()}] = member;
    }
    std::erase_if(library.members, [](const Statement& one) { return one.name.ends_with("_template"); });
    for (Statement& member : library.members) {
      if (member.name == "cell") add_defaults(member);
    }
    convert(library, library);
    for (auto& [name, shape] : used_templates_) library.members.push_back(std::move(shape));
  }

 private:
  using TemplateName = std::pair<std::string, std::string>;

  void add_defaults(Statement& cell) const {
    const auto take = [&](Statement& group, const std::string& name, std::string_view default_name) {
      const Statement* given = file_.library.find(default_name);
      if (given != nullptr && group.find(name) == nullptr) group.set(name, given->word());
    };
    if (cell.find("leakage_power") == nullptr) take(cell, "cell_leakage_power", "default_cell_leakage_power");
    for (Statement& pin : cell.members) {
      if (pin.word("direction") == "input" && pin.find("rise_capacitance") == nullptr)
        take(pin, "capacitance", "default_input_pin_cap");
    }
  }

  std::vector<std::string> scaled(const Statement& numbers, double factor) const {
    std::vector<std::string> items;
    for (const std::string_view item : items_of(numbers)) {
      const std::optional<double> number = as_number(item);
      if (!number)
        throw Error(fmt::format("{}: the {} '{:.40}' is no number", file_.name, numbers.name, item));
      items.push_back(fmt::format("{:.10g}", *number * factor));
    }
    return items;
  }

  // However the numbers were grouped, they become a string for each row.
  void scale_rows(Statement& numbers, double factor, std::size_t row_length = 0) const {
    const std::vector<std::string> items = scaled(numbers, factor);
    numbers = {numbers.name, {}, Statement::Kind::complex};
    for (std::size_t i = 0; i < items.size(); ++i) {
      const bool starts_row = i == 0 || (row_length > 0 && i % row_length == 0);
      (starts_row ? numbers.values.emplace_back() : numbers.values.back() += ", ") += items[i];
    }
  }

  void scale_indexes(Statement& table, const Statement& shape) const {
    for (Statement& index : table.members) {
      if (index.name.starts_with("index_"))
        scale_rows(index, factors_.of(shape.word("variable_" + index.name.substr(6))).value_or(1));
    }
  }

  // ABC reads a delay only over both a transition and a load, so a table that lacks one is made flat along
  // it.
  void add_missing_axis(Statement& table) {
    const auto found = templates_.find({"lu_table_template", table.word()});
    if (found == templates_.end() || found->second.find("variable_2") != nullptr) return;
    Statement shape = found->second;
    const bool is_by_load = shape.word("variable_1").ends_with("capacitance");
    for (Statement* group : {&shape, &table}) {
      for (Statement& member : group->members) {
        if (member.name.ends_with("_1")) member.name.back() = '2';
      }
    }
    shape.members.insert(
        shape.members.begin(),
        {{"variable_1", {is_by_load ? "input_net_transition" : "total_output_net_capacitance"}},
         {"index_1", {"0, 1"}}});
    std::vector<std::string>& rows = table.find("values")->values;
    const std::vector<std::string> once = rows;
    rows.insert(rows.end(), once.begin(), once.end());
    table.values = {table.word() + " with both axes"};
    templates_[{"lu_table_template", table.word()}] = std::move(shape);
  }

  void convert_table(Statement& table, const Statement& holder) {
    if (table.name.starts_with("cell_") || table.name.ends_with("_transition")) add_missing_axis(table);
    const bool is_energy = holder.name == "internal_power";
    const TemplateName name{is_energy ? "power_lut_template" : "lu_table_template", table.word()};
    std::size_t row_length = 0;
    if (const auto found = templates_.find(name); found != templates_.end()) {
      const Statement& shape = found->second;
      const auto [used, is_new] = used_templates_.try_emplace(name, shape);
      if (is_new) {
        used->second.values = {fmt::format("template_{}", ++template_count_)};
        scale_indexes(used->second, shape);
      }
      table.values = used->second.values;
      scale_indexes(table, shape);
      for (const char* axis : {"index_1", "index_2", "index_3"}) {
        if (const Statement* index = table.find(axis) != nullptr ? table.find(axis) : shape.find(axis))
          row_length = items_of(*index).size();
      }
    } else if (table.word() != "scalar") {
      throw Error(fmt::format("{} has no {} '{:.40}', which a {} names", file_.name, name.first, name.second,
                              table.name));
    }
    // Energy is counted in the unit of capacitance times that of voltage squared.
    const double energy = factors_.capacitance * factors_.voltage * factors_.voltage;
    scale_rows(*table.find("values"), is_energy ? energy : factors_.of(table.name).value_or(factors_.time),
               row_length);
  }

  void convert(Statement& group, const Statement& holder) {
    static const std::set<std::string_view> expressions{"function", "next_state", "clocked_on", "clear",
                                                        "preset",   "data_in",    "enable",     "when"};
    if (group.find("values") != nullptr) return convert_table(group, holder);
    split_lists(group);
    for (Statement& member : group.members) {
      const std::string lower = in_lower_case(member.word());
      if (member.kind == Statement::Kind::group) {
        convert(member, group);
      } else if (expressions.contains(member.name)) {
        member.values = {gates::parenthesised(member.word())};  // ABC binds ^ and & the wrong way round
      } else if (lower == "true" || lower == "false") {
        member.values = {lower};
      } else if (const std::optional<double> factor = factors_.of(member.name)) {
        member.values = scaled(member, *factor);
        if (member.kind == Statement::Kind::simple && member.values.size() != 1)
          throw Error(fmt::format("{}: a {}'s {} is not one number", file_.name, group.name, member.name));
      }
    }
  }

  File& file_;
  Factors factors_;
  int& template_count_;
  std::map<TemplateName, Statement> templates_, used_templates_;
};

void refuse_other_voltage(const File& file, const File& first) {
  const double volts = file.library.number("nom_voltage");
  const double first_volts = first.library.number("nom_voltage");
  if (volts > 0 && first_volts > 0 && std::abs(volts / first_volts - 1) > 0.001) {
    throw Error(
        fmt::format("{} is for {:g} V and {} for {:g} V: --add-liberty takes the other files of one corner",
                    first.name, first_volts, file.name, volts));
  }
}

}  // namespace

Units units_of(const File& file) {
  const double picofarads = read_unit(file, "capacitive_load_unit", "f", 1e-12);
  const double volts = read_unit(file, "voltage_unit", "v", 1);
  return {read_unit(file, "time_unit", "s", 1e-9), picofarads, picofarads * volts * volts,
          read_unit(file, "leakage_power_unit", "w", 1e-9)};
}

Statement merge(std::vector<File> files) {
  for (File& file : files) add_thresholds(file.library);
  Statement merged{"library", files[0].library.values, Statement::Kind::group};
  merged.members = {{"time_unit", {"1ns"}},
                    {"capacitive_load_unit", {"1", "pf"}, Statement::Kind::complex},
                    {"voltage_unit", {"1V"}},
                    {"pulling_resistance_unit", {"1kohm"}},
                    {"current_unit", {"1mA"}}};
  if (files[0].library.find("leakage_power_unit") != nullptr) merged.set("leakage_power_unit", "1nW");

  // Who first gave each attribute, and each group of one name.
  std::map<std::pair<std::string, std::string>, const File*> owners;
  int template_count = 0;
  for (File& file : files) {
    Conversion(file, Factors(file, files[0]), template_count).run();
    refuse_other_voltage(file, files[0]);
  }
  for (File& file : files) {
    for (Statement& member : file.library.members) {
      const bool is_group = member.kind == Statement::Kind::group;
      const auto [owner, is_new] = owners.try_emplace({member.name, is_group ? member.word() : ""}, &file);
      if (member.name == "cell" && owner->second != &file) {
        throw Error(fmt::format(
            "{} and {} both define the cell {:.80}: --add-liberty takes the other files of one corner",
            owner->second->name, file.name, member.word()));
      }
      const bool is_of_measuring =
          member.name.ends_with("_unit") || (member.name.starts_with("slew_") && &file != files.data());
      if (is_new && !is_of_measuring) merged.members.push_back(std::move(member));
    }
  }
  // OpenSTA needs each template before its use.
  std::stable_partition(merged.members.begin(), merged.members.end(),
                        [](const Statement& one) { return one.name != "cell"; });
  return merged;
}

}  // namespace mxhw::synth::liberty
