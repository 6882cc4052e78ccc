#include "synth/flow/macros.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <regex>
#include <set>

#include "synth/flow/liberty_merge.hpp"
#include "synth/flow/library.hpp"

namespace mxhw::synth {
namespace {

namespace fs = std::filesystem;
using liberty::Statement;
using Role = MacroPin::Role;

// Liberty does not say what a control pin does, so its name must: as IHP, OpenRAM and FakeRAM spell them.
struct Convention {
  const char* pattern;
  Role role;
  bool is_active_low = false;
};
constexpr std::array conventions{Convention{R"((\w_)?MEN|ce_in)", Role::is_enabled},
                                 Convention{R"(csb\d)", Role::is_enabled, true},
                                 Convention{R"(\w_WEN|we_in)", Role::writes},
                                 Convention{R"(web\d)", Role::writes, true},
                                 Convention{R"(\w_REN)", Role::reads},
                                 Convention{R"(\w_BM|\w_DLY|wmask\d|w_mask_in)", Role::high},
                                 Convention{R"(\w_BIST_\w+)", Role::low}};

// Of the numbers in the tables below this statement, in groups that `wanted` takes.
double greatest_value(const Statement& statement, const std::function<bool(const Statement&)>& wanted) {
  double greatest = 0;
  for (const Statement& member : statement.members) {
    if (member.kind == Statement::Kind::group && wanted(member))
      greatest = std::max(greatest, greatest_value(member, wanted));
    if (member.name != "values") continue;
    for (const std::string_view item : liberty::items_of(member))
      greatest = std::max(greatest, liberty::as_number(item).value_or(0));
  }
  return greatest;
}

bool is_setup_or_access(const Statement& group) {
  const std::string type = group.word("timing_type");
  if (group.name == "timing")
    return type == "setup_rising" || type == "rising_edge" || type == "falling_edge";
  return group.name == "pin" || group.name.starts_with("cell_") || group.name.ends_with("_constraint");
}

bool is_checked_against(const Statement& pin, const std::string& clock) {
  return std::ranges::any_of(pin.members, [&](const Statement& member) {
    return member.word("related_pin") == clock || is_checked_against(member, clock);
  });
}

class MacroReader {
 public:
  MacroReader(const liberty::File& file, const Statement& cell)
      : file_(file), cell_(cell), units_(liberty::units_of(file)) {}

  Macro read() {
    const Statement& memory = *cell_.find("memory");
    const double address_bits = memory.number("address_width");
    if (address_bits < 1 || address_bits > 30 || memory.number("word_width") < 1 ||
        memory.number("word_width") > 1 << 16)
      refuse("its memory group gives no usable address_width and word_width");
    macro_ = {cell_.word(), static_cast<int>(memory.number("word_width")),
              1 << static_cast<int>(address_bits), cell_.number("area")};
    if (macro_.area <= 0 || !liberty::is_identifier(macro_.name))
      refuse("it needs an area, and a name that Verilog takes");
    macro_.leakage_mw = cell_.number("cell_leakage_power") * units_.leakage_nw * 1e-6;
    find_port();
    for (const Statement& member : cell_.members) {
      if (member.name == "pin" || member.name == "bus") add_pin(member);
    }
    for (const Role role : {Role::clock, Role::address, Role::read_data, Role::is_enabled, Role::writes}) {
      if (macro_.pin(role) == nullptr)
        refuse("it has no port with a clock, an address, data both ways and both enables");
    }
    macro_.read_pj = clock_energy(false);
    macro_.write_pj = clock_energy(true);
    return macro_;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw Error(fmt::format("{}: cannot use the macro {:.80}: {}", file_.name, cell_.word(), why));
  }

  void find_port() {
    for (const Statement* bus : cell_.all("bus")) {
      const Statement* write = bus->find("memory_write");
      if (write == nullptr || bus->word().find("BIST") != std::string::npos) continue;
      write_data_ = bus->word();
      address_ = write->word("address");
      clock_ = write->word("clocked_on");
      return;
    }
    refuse("no bus has a memory_write group");
  }

  int width_of(const Statement& pin) const {
    for (const Statement* scope : {&cell_, &file_.library}) {
      for (const Statement* type : scope->all("type")) {
        if (type->word() == pin.word("bus_type"))
          return static_cast<int>(std::clamp(type->number("bit_width"), 1.0, 65536.0));
      }
    }
    if (pin.name == "bus") refuse(fmt::format("the bus {:.80} has no type", pin.word()));
    return 1;
  }

  void add_pin(const Statement& source) {
    MacroPin pin{source.word(),
                 Role::low,
                 false,
                 width_of(source),
                 source.number("capacitance") * units_.capacitance_pf,
                 greatest_value(source, is_setup_or_access) * units_.time_ns};
    if (!liberty::is_identifier(pin.name))
      refuse(fmt::format("Verilog does not take the pin {:.80}", pin.name));
    const Statement* read = source.find("memory_read");
    const auto known = std::ranges::find_if(conventions, [&](const Convention& one) {
      return std::regex_match(pin.name, std::regex(one.pattern));
    });
    const bool is_ours = is_checked_against(source, clock_);
    if (source.word("direction") != "input") {
      if (read == nullptr || read->word("address") != address_) return;
      pin.role = Role::read_data;
    } else if (pin.name == clock_ || pin.name == address_ || pin.name == write_data_) {
      pin.role = pin.name == clock_ ? Role::clock : pin.name == address_ ? Role::address : Role::write_data;
    } else if (known != conventions.end()) {
      const bool is_tied = known->role == Role::high || known->role == Role::low;
      pin.role = is_ours || is_tied ? known->role : known->is_active_low ? Role::high : Role::low;
      pin.is_active_low = known->is_active_low;
    } else if (is_ours) {
      refuse(fmt::format(
          "mxhw does not know what its pin {} does; it knows the names of IHP, OpenRAM and FakeRAM",
          pin.name));
    }
    macro_.pins.push_back(pin);
  }

  // A condition is taken as pins, some of them negated, that must all hold.
  bool holds(const std::string& condition, bool writes) const {
    static const std::regex literal(R"((!?)[ (]*(\w+))");
    for (std::sregex_iterator match(condition.begin(), condition.end(), literal), end; match != end;
         ++match) {
      const auto pin = std::ranges::find(macro_.pins, match->str(2), &MacroPin::name);
      if (pin == macro_.pins.end()) return false;
      const bool is_active =
          pin->role == Role::is_enabled || pin->role == (writes ? Role::writes : Role::reads);
      const bool is_high =
          pin->role == Role::high || (pin->role != Role::low && is_active != pin->is_active_low);
      if (is_high == (match->str(1) == "!")) return false;
    }
    return true;
  }

  double clock_energy(bool writes) const {
    const auto pins = cell_.all("pin");
    const auto clock =
        std::ranges::find_if(pins, [&](const Statement* pin) { return pin->word() == clock_; });
    if (clock == pins.end()) refuse("its clock is a bus");
    double energy = 0;
    for (const Statement* power : (*clock)->all("internal_power")) {
      if (!holds(power->word("when"), writes)) continue;
      double of_both_edges = 0;
      for (const Statement& edge : power->members) of_both_edges += greatest_value(edge, is_setup_or_access);
      energy = std::max(energy, of_both_edges);
    }
    return energy * units_.energy_pj;
  }

  const liberty::File& file_;
  const Statement& cell_;
  liberty::Units units_;
  Macro macro_;
  std::string clock_, address_, write_data_;
};

std::vector<fs::path> files_in(const fs::path& path) {
  if (path.empty()) throw Error("--sram needs the name of a file or a folder");
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.') && (name.ends_with(".lib") || name.ends_with(".lib.gz")))
      files.push_back(entry.path());
  }
  if (files.empty())
    throw Error(fmt::format("--sram {} has no file that ends in .lib or .lib.gz", path.string()));
  std::ranges::sort(files);
  return files;
}

void add_file(MacroLibrary& library, const fs::path& path) {
  const std::string text = read_process_text(path);
  const liberty::File file{path.string(), liberty::parse_library(text, path, read_process_text)};
  const std::size_t before = library.macros.size();
  for (const Statement* cell : file.library.all("cell")) {
    if (cell->find("memory") == nullptr) continue;
    if (std::ranges::count(library.macros, cell->word(), &Macro::name) > 0)
      throw Error(fmt::format("{} defines the macro {:.80} again; give --sram the files of one corner",
                              file.name, cell->word()));
    library.macros.push_back(MacroReader(file, *cell).read());
  }
  if (library.macros.size() == before)
    throw Error(fmt::format("--sram {} has no cell with a memory group", file.name));
  library.texts.push_back(liberty::print(file.library));
}

}  // namespace

const MacroPin* Macro::pin(MacroPin::Role role) const {
  const auto found = std::ranges::find(pins, role, &MacroPin::role);
  return found == pins.end() ? nullptr : &*found;
}

MacroLibrary load_macros(const std::vector<fs::path>& paths) {
  MacroLibrary library;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    for (const fs::path& file : files_in(path)) {
      if (seen.insert(fs::weakly_canonical(file)).second) add_file(library, file);
    }
  }
  return library;
}

}  // namespace mxhw::synth
