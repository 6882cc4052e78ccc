#include "synth/gates/cell_library.hpp"

#include <algorithm>
#include <charconv>

#include "synth/gates/liberty.hpp"

namespace mxhw::synth::gates {
namespace {

using liberty::Statement;

std::vector<float> numbers_in(const Statement* statement, double factor = 1) {
  std::vector<float> numbers;
  if (statement == nullptr) return numbers;
  const char* end = statement->value.data() + statement->value.size();
  for (const char* at = statement->value.data(); at != end;) {
    double number = 0;
    const auto parsed = std::from_chars(at, end, number);
    if (parsed.ec == std::errc{}) numbers.push_back(static_cast<float>(number * factor));
    at = parsed.ec == std::errc{} ? parsed.ptr : at + 1;
  }
  return numbers;
}

double number_of(const Statement& group, std::string_view member, double otherwise = 0) {
  const std::string word = group.word(member);
  std::from_chars(word.data(), word.data() + word.size(), otherwise);
  return otherwise;
}

// "10ps" or "1,ff", as a multiple of `own`, which is the size of our unit.
double unit_of(const Statement& library, std::string_view member, double own) {
  static const std::map<char, double> prefixes{
      {'f', 1e-15}, {'p', 1e-12}, {'n', 1e-9}, {'u', 1e-6}, {'m', 1e-3}};
  const std::string word = library.word(member);
  if (word.size() < 2) return 1;
  const auto prefix = prefixes.find(word[word.size() - 2]);
  return number_of(library, member, 1) * (prefix == prefixes.end() ? 1 : prefix->second) / own;
}

std::vector<const Statement*> groups_of(const Statement& holder, std::string_view name) {
  std::vector<const Statement*> found;
  for (const Statement& member : holder.members) {
    if (member.name == name) found.push_back(&member);
  }
  return found;
}

// What all of a library's cells are read with.
class Context {
 public:
  explicit Context(const Statement& library)
      : ns(unit_of(library, "time_unit", 1e-9)),
        pf(unit_of(library, "capacitive_load_unit", 1e-12)),
        volt(unit_of(library, "voltage_unit", 1)),
        mw(unit_of(library, "leakage_power_unit", 1e-3)) {
    for (const Statement& member : library.members) {
      if (member.name.ends_with("_template")) templates_[member.word()] = &member;
    }
  }

  // Any further axis is read at its first point.
  Table table(const Statement* group, double unit) const {
    if (group == nullptr) return {};
    const auto shape = templates_.find(group->word());
    std::array<std::vector<float>, 2> axes{{{0}, {0}}};
    std::array<std::size_t, 2> strides{};
    std::size_t size = 1;
    for (const std::string number : {"3", "2", "1"}) {
      const std::string kind = shape == templates_.end() ? "" : shape->second->word("variable_" + number);
      if (kind.empty()) continue;
      const bool is_load = kind == "total_output_net_capacitance";
      const Statement* index = group->find("index_" + number);
      const std::vector<float> points =
          numbers_in(index != nullptr ? index : shape->second->find("index_" + number), is_load ? pf : ns);
      if (is_load || kind.starts_with("input_") || kind == "constrained_pin_transition") {
        axes[is_load ? 1 : 0] = points;
        strides[is_load ? 1 : 0] = size;
      }
      size *= points.size();
    }
    const std::vector<float> all = numbers_in(group->find("values"), unit);
    if (size == 0 || all.size() < size) return {};
    std::vector<float> values;
    for (std::size_t slew = 0; slew < axes[0].size(); ++slew) {
      for (std::size_t load = 0; load < axes[1].size(); ++load)
        values.push_back(all[slew * strides[0] + load * strides[1]]);
    }
    return {axes[0], axes[1], values};
  }

  double ns, pf, volt, mw;

 private:
  std::map<std::string, const Statement*> templates_;
};

constexpr ByEdge<const char*> edge_names{"fall", "rise"};

class CellReader {
 public:
  CellReader(const Context& context, const Statement& group) : context_(context), group_(group) {}

  std::optional<Cell> read() {
    cell_ = {group_.word(), number_of(group_, "area"), leakage(), group_.word("dont_use") != "true"};
    add_pins("input");
    cell_.inputs = cell_.pin_count();
    add_pins("output");
    if (cell_.pin_count() >= most_variables || cell_.inputs == cell_.pin_count()) return std::nullopt;
    for (int pin = 0; pin < cell_.pin_count(); ++pin) variables_[cell_.pins[pin].name] = variable(pin);
    read_storage();
    for (int pin = 0; pin < cell_.pin_count(); ++pin) {
      if (pin >= cell_.inputs && !cell_.clock_gate)
        cell_.pins[pin].function = function(*pins_[pin], "function", true);
      for (const Statement* timing : groups_of(*pins_[pin], "timing")) add_timing(pin, *timing);
      for (const Statement* power : groups_of(*pins_[pin], "internal_power")) add_energy(pin, *power);
    }
    return is_sound_ ? std::optional(cell_) : std::nullopt;
  }

 private:
  // A cell that gives its leakage only state by state has their mean.
  double leakage() const {
    double sum = 0;
    int states = 0;
    for (const Statement* state : groups_of(group_, "leakage_power")) {
      if (is_of_ground(*state)) continue;
      sum += number_of(*state, "value");
      ++states;
    }
    return context_.mw * number_of(group_, "cell_leakage_power", sum / std::max(states, 1));
  }

  // What flows to ground came from the supply, where it is counted.
  bool is_of_ground(const Statement& group) const {
    return std::ranges::any_of(groups_of(group_, "pg_pin"), [&](const Statement* rail) {
      return rail->word() == group.word("related_pg_pin") && rail->word("pg_type").ends_with("ground");
    });
  }

  void add_pins(std::string_view direction) {
    for (const Statement* group : groups_of(group_, "pin")) {
      if (group->word("direction") != direction) continue;
      pins_.push_back(group);
      Pin& pin = cell_.pins.emplace_back(Pin{group->word(), direction == "output"});
      for (const int edge : {0, 1}) {
        const std::string own = std::string(edge_names[edge]) + "_capacitance";
        pin.capacitance[edge] =
            static_cast<float>(context_.pf * number_of(*group, own, number_of(*group, "capacitance")));
      }
      is_sound_ = is_sound_ && group->find("three_state") == nullptr;
    }
  }

  Function function(const Statement& group, std::string_view member, bool is_needed = false) {
    const Statement* text = group.find(member);
    const auto parsed = text == nullptr ? std::nullopt : parse_function(text->value, variables_);
    is_sound_ = is_sound_ && (parsed || (text == nullptr && !is_needed));
    return parsed.value_or(Function());
  }

  void read_storage() {
    const Function& stored = variable(cell_.pin_count());
    const std::string gating = group_.word("clock_gating_integrated_cell");
    if (gating.starts_with("latch_posedge")) return read_clock_gate(stored);
    const Statement* latch = group_.find("latch");
    const Statement* group = latch != nullptr ? latch : group_.find("ff");
    if (group == nullptr) return;
    const std::string names = group->word();
    variables_[names.substr(names.find(',') + 1)] = ~stored;
    variables_[names.substr(0, names.find(','))] = stored;
    cell_.storage = {latch != nullptr, function(*group, latch != nullptr ? "enable" : "clocked_on", true),
                     function(*group, latch != nullptr ? "data_in" : "next_state", true),
                     function(*group, "clear"), function(*group, "preset")};
  }

  // Libraries describe its inside in several ways, but all mark its pins. A test pin is taken to be low.
  void read_clock_gate(const Function& stored) {
    const auto marked = [&](const std::string& role) {
      const auto found = std::ranges::find_if(
          pins_, [&](const Statement* pin) { return pin->word("clock_gate_" + role + "_pin") == "true"; });
      is_sound_ = is_sound_ && found != pins_.end();
      return (found == pins_.end() ? pins_[0] : *found)->word();
    };
    const ClockGatePins& gate =
        cell_.clock_gate.emplace(ClockGatePins{marked("clock"), marked("enable"), marked("out")});
    cell_.storage = {true, ~variables_[gate.clock], variables_[gate.enable]};
    cell_.pins[cell_.pin(gate.output)].function = variables_[gate.clock] & stored;
  }

  // Of the input pins that `related_pin` lists.
  std::vector<int> related_pins(const Statement& group) const {
    std::vector<int> related;
    const Statement* list = group.find("related_pin");
    const auto all = list == nullptr ? std::nullopt : parse_function(list->value, variables_);
    const std::size_t all_high = Function().size() - 1;
    for (int pin = 0; all && pin < cell_.inputs; ++pin) {
      if (!(*all)[all_high ^ (1U << pin)]) related.push_back(pin);
    }
    return related;
  }

  void add_timing(int pin, const Statement& timing) {
    const std::string type = timing.word("timing_type");
    const std::string sense = timing.word("timing_sense");
    const bool is_arc = cell_.storage && !cell_.clock_gate
                            ? type.ends_with("_edge")
                            : type.empty() || type.starts_with("combinational");
    for (const int edge : {0, 1}) {
      const std::string name = edge_names[edge];
      if (type.starts_with("setup_") || type.starts_with("recovery_"))
        cell_.pins[pin].setup[edge].raise_to(context_.table(timing.find(name + "_constraint"), context_.ns));
      const Table delay = context_.table(timing.find("cell_" + name), context_.ns);
      if (!is_arc || delay.empty() || pin < cell_.inputs) continue;
      const Table slew = context_.table(timing.find(name + "_transition"), context_.ns);
      for (const int from : related_pins(timing)) {
        for (const int from_edge : {0, 1}) {
          const bool is_wrong_way = type.ends_with("_edge")
                                        ? (type == "rising_edge") != (from_edge == 1)
                                        : sense == (from_edge == edge ? "negative_unate" : "positive_unate");
          if (!is_wrong_way) add_arc({from, pin, from_edge, edge, delay, slew});
        }
      }
    }
  }

  void add_arc(const Arc& arc) {
    const auto ends = [](const Arc& one) { return std::array{one.from, one.to, one.from_edge, one.to_edge}; };
    const auto known = std::ranges::find(cell_.arcs, ends(arc), ends);
    if (known == cell_.arcs.end()) return cell_.arcs.push_back(arc);
    known->delay.raise_to(arc.delay);
    known->slew.raise_to(arc.slew);
  }

  void add_energy(int pin, const Statement& power) {
    if (is_of_ground(power)) return;
    InternalEnergy entry{pin};
    if (const Statement* when = power.find("when")) entry.when = parse_function(when->value, variables_);
    for (const int edge : {0, 1}) {
      const Statement* own = power.find(std::string(edge_names[edge]) + "_power");
      entry.energy[edge] = context_.table(own != nullptr ? own : power.find("power"),
                                          context_.pf * context_.volt * context_.volt);
    }
    const std::vector<int> causes = pin < cell_.inputs ? std::vector<int>() : related_pins(power);
    if (causes.empty()) cell_.energies.push_back(entry);
    for (const int cause : causes) cell_.energies.emplace_back(entry).cause = cause;
  }

  const Context& context_;
  const Statement& group_;
  Cell cell_;
  std::vector<const Statement*> pins_;
  Variables variables_;
  bool is_sound_ = true;
};

Table default_wire_load(const Statement& library, double pf) {
  for (const Statement* model : groups_of(library, "wire_load")) {
    if (model->word() != library.word("default_wire_load")) continue;
    const auto for_a_length = static_cast<float>(pf * number_of(*model, "capacitance"));
    std::vector<float> fanouts{0};
    std::vector<float> capacitances{0};
    for (const Statement* entry : groups_of(*model, "fanout_length")) {
      const std::vector<float> numbers = numbers_in(entry);
      if (numbers.size() < 2 || numbers[0] <= fanouts.back()) continue;
      fanouts.push_back(numbers[0]);
      capacitances.push_back(numbers[1] * for_a_length);
    }
    fanouts.push_back(fanouts.back() + 1);
    capacitances.push_back(capacitances.back() +
                           static_cast<float>(number_of(*model, "slope")) * for_a_length);
    return {{0}, fanouts, capacitances};
  }
  return {};
}

}  // namespace

int Cell::pin(std::string_view pin_name) const {
  const auto found = std::ranges::find(pins, pin_name, &Pin::name);
  return found == pins.end() ? -1 : static_cast<int>(found - pins.begin());
}

CellLibrary::CellLibrary(std::string_view text, const std::string& file) {
  const Statement library = liberty::parse_library(text, file);
  const Context context(library);
  volts = number_of(library, "nom_voltage");
  for (const Statement* conditions : groups_of(library, "operating_conditions")) {
    if (conditions->word() == library.word("default_operating_conditions"))
      volts = number_of(*conditions, "voltage", volts);
  }
  volts *= context.volt;
  wire_load = default_wire_load(library, context.pf);
  for (const Statement* group : groups_of(library, "cell")) {
    if (std::optional<Cell> cell = CellReader(context, *group).read())
      cells.emplace(group->word(), std::move(*cell));
  }
}

}  // namespace mxhw::synth::gates
