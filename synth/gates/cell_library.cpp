#include "synth/gates/cell_library.hpp"

#include <algorithm>

namespace mxhw::synth::gates {
namespace {

using liberty::Statement;

constexpr double milliwatts_in_a_nanowatt = 1e-6;

std::vector<float> numbers_in(const Statement* statement) {
  std::vector<float> numbers;
  if (statement == nullptr) return numbers;
  for (const std::string_view item : liberty::items_of(*statement))
    numbers.push_back(static_cast<float>(liberty::as_number(item).value_or(0)));
  return numbers;
}

class Templates {
 public:
  explicit Templates(const Statement& library) {
    for (const Statement& member : library.members) {
      if (member.name.ends_with("_template")) templates_[member.word()] = &member;
    }
  }

  // Any further axis is read at its first point.
  Table table(const Statement* group) const {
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
          numbers_in(index != nullptr ? index : shape->second->find("index_" + number));
      if (is_load || kind.starts_with("input_") || kind == "constrained_pin_transition") {
        axes[is_load ? 1 : 0] = points;
        strides[is_load ? 1 : 0] = size;
      }
      size *= points.size();
    }
    const std::vector<float> all = numbers_in(group->find("values"));
    if (size == 0 || all.size() < size) return {};
    std::vector<float> values;
    for (std::size_t slew = 0; slew < axes[0].size(); ++slew) {
      for (std::size_t load = 0; load < axes[1].size(); ++load)
        values.push_back(all[slew * strides[0] + load * strides[1]]);
    }
    return {axes[0], axes[1], values};
  }

 private:
  std::map<std::string, const Statement*> templates_;
};

constexpr ByEdge<const char*> edge_names{"fall", "rise"};

class CellReader {
 public:
  CellReader(const Templates& templates, const Statement& group) : templates_(templates), group_(group) {}

  std::optional<Cell> read() {
    cell_ = {group_.word(), group_.number("area"), leakage(), group_.word("dont_use") != "true"};
    add_pins("input");
    cell_.inputs = cell_.pin_count();
    add_pins("output");
    const bool has_buses = group_.find("bus") != nullptr || group_.find("bundle") != nullptr;
    if (has_buses || cell_.pin_count() >= most_variables || cell_.inputs == cell_.pin_count())
      return std::nullopt;
    for (int pin = 0; pin < cell_.pin_count(); ++pin) variables_[cell_.pins[pin].name] = variable(pin);
    read_storage();
    for (int pin = 0; pin < cell_.pin_count(); ++pin) {
      if (pin >= cell_.inputs && !cell_.clock_gate)
        cell_.pins[pin].function = function(*pins_[pin], "function", true);
      for (const Statement* timing : pins_[pin]->all("timing")) add_timing(pin, *timing);
      for (const Statement* power : pins_[pin]->all("internal_power")) add_energy(pin, *power);
    }
    return is_sound_ ? std::optional(cell_) : std::nullopt;
  }

 private:
  // A cell that gives its leakage only state by state has their mean.
  double leakage() const {
    double sum = 0;
    int states = 0;
    for (const Statement* state : group_.all("leakage_power")) {
      if (is_of_ground(*state)) continue;
      sum += state->number("value");
      ++states;
    }
    return milliwatts_in_a_nanowatt * group_.number("cell_leakage_power", sum / std::max(states, 1));
  }

  // What flows to ground came from the supply, where it is counted.
  bool is_of_ground(const Statement& group) const {
    return std::ranges::any_of(group_.all("pg_pin"), [&](const Statement* rail) {
      return rail->word() == group.word("related_pg_pin") && rail->word("pg_type").ends_with("ground");
    });
  }

  void add_pins(std::string_view direction) {
    for (const Statement* group : group_.all("pin")) {
      if (group->word("direction") != direction) continue;
      pins_.push_back(group);
      Pin& pin = cell_.pins.emplace_back(Pin{group->word(), direction == "output"});
      for (const int edge : {0, 1}) {
        const std::string own = std::string(edge_names[edge]) + "_capacitance";
        pin.capacitance[edge] = static_cast<float>(group->number(own, group->number("capacitance")));
        const std::vector<float> range = numbers_in(group->find(own + "_range"));
        pin.worst_capacitance[edge] = range.empty() ? pin.capacitance[edge] : range.back();
      }
      is_sound_ = is_sound_ && group->find("three_state") == nullptr && liberty::is_identifier(pin.name);
    }
  }

  Function function(const Statement& group, std::string_view member, bool is_needed = false) {
    const Statement* text = group.find(member);
    const auto parsed = text == nullptr ? std::nullopt : parse_function(text->word(), variables_);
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
    is_sound_ = is_sound_ && group_.all("ff").size() + group_.all("latch").size() == 1 &&
                group->find("clocked_on_also") == nullptr && group->find("enable_also") == nullptr;
    if (group->values.size() > 1) variables_[group->values[1]] = ~stored;
    variables_[group->word()] = stored;
    cell_.storage = {latch != nullptr, function(*group, latch != nullptr ? "enable" : "clocked_on", true),
                     function(*group, latch != nullptr ? "data_in" : "next_state", true),
                     function(*group, "clear"), function(*group, "preset")};
  }

  // Libraries describe its inside in several ways, but all mark its pins.
  void read_clock_gate(const Function& stored) {
    const auto marked = [&](const std::string& role) {
      const auto found = std::ranges::find_if(
          pins_, [&](const Statement* pin) { return pin->word("clock_gate_" + role + "_pin") == "true"; });
      return found == pins_.end() ? "" : (*found)->word();
    };
    const ClockGatePins gate{marked("clock"), marked("enable"), marked("test"), marked("out")};
    is_sound_ = is_sound_ && !gate.clock.empty() && !gate.enable.empty() && !gate.output.empty();
    cell_.clock_gate = gate;
    if (!is_sound_) return;
    cell_.storage = {true, ~variables_[gate.clock], variables_[gate.enable] | variables_[gate.test]};
    cell_.pins[cell_.pin(gate.output)].function = variables_[gate.clock] & stored;
  }

  // The input that `related_pin` names, or -1.
  int related_pin(const Statement& group) const {
    const int pin = cell_.pin(group.word("related_pin"));
    return pin < cell_.inputs ? pin : -1;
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
        cell_.pins[pin].setup[edge].raise_to(templates_.table(timing.find(name + "_constraint")));
      const Table delay = templates_.table(timing.find("cell_" + name));
      if (!is_arc || delay.empty() || pin < cell_.inputs || related_pin(timing) < 0) continue;
      const Table slew = templates_.table(timing.find(name + "_transition"));
      for (const int from_edge : {0, 1}) {
        const bool is_wrong_way = type.ends_with("_edge")
                                      ? (type == "rising_edge") != (from_edge == 1)
                                      : sense == (from_edge == edge ? "negative_unate" : "positive_unate");
        if (!is_wrong_way) add_arc({related_pin(timing), pin, from_edge, edge, delay, slew});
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
    InternalEnergy entry{pin, pin < cell_.inputs ? -1 : related_pin(power)};
    if (const Statement* when = power.find("when")) entry.when = parse_function(when->word(), variables_);
    for (const int edge : {0, 1}) {
      const Statement* own = power.find(std::string(edge_names[edge]) + "_power");
      entry.energy[edge] = templates_.table(own != nullptr ? own : power.find("power"));
    }
    cell_.energies.push_back(entry);
  }

  const Templates& templates_;
  const Statement& group_;
  Cell cell_;
  std::vector<const Statement*> pins_;
  Variables variables_;
  bool is_sound_ = true;
};

Table default_wire_load(const Statement& library) {
  for (const Statement* model : library.all("wire_load")) {
    if (model->word() != library.word("default_wire_load")) continue;
    const auto for_a_length = static_cast<float>(model->number("capacitance"));
    std::vector<float> fanouts{0};
    std::vector<float> capacitances{0};
    for (const Statement* entry : model->all("fanout_length")) {
      const std::vector<float> numbers = numbers_in(entry);
      if (numbers.size() < 2 || numbers[0] <= fanouts.back()) continue;
      fanouts.push_back(numbers[0]);
      capacitances.push_back(numbers[1] * for_a_length);
    }
    fanouts.push_back(fanouts.back() + 1);
    capacitances.push_back(capacitances.back() + static_cast<float>(model->number("slope")) * for_a_length);
    return {{0}, fanouts, capacitances};
  }
  return {};
}

}  // namespace

int Cell::pin(std::string_view pin_name) const {
  const auto found = std::ranges::find(pins, pin_name, &Pin::name);
  return found == pins.end() ? -1 : static_cast<int>(found - pins.begin());
}

std::vector<const Cell*> CellLibrary::buffers() const {
  std::vector<const Cell*> found;
  for (const auto& [name, cell] : cells) {
    if (cell.is_usable && cell.is_buffer()) found.push_back(&cell);
  }
  std::ranges::stable_sort(found, {}, &Cell::area);
  return found;
}

CellLibrary::CellLibrary(const Statement& library)
    : volts(library.number("nom_voltage")),
      knows_leakage(library.find("leakage_power_unit") != nullptr),
      wire_load(default_wire_load(library)) {
  const Templates templates(library);
  for (const Statement* conditions : library.all("operating_conditions")) {
    if (conditions->word() == library.word("default_operating_conditions"))
      volts = conditions->number("voltage", volts);
  }
  for (const Statement* group : library.all("cell")) {
    if (std::optional<Cell> cell = CellReader(templates, *group).read())
      cells.emplace(group->word(), std::move(*cell));
  }
}

}  // namespace mxhw::synth::gates
