#include "gen/names.hpp"

#include <algorithm>
#include <cctype>
#include <mxhw/error.hpp>

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {
namespace {

// With a submodule's suffix it must stay under 128 characters, where Verilator starts to hash names.
constexpr std::size_t longest_name = 64;

// Of SystemVerilog, which most tools read .v files as, and the few more that Icarus and Verilator reserve.
constexpr std::string_view keywords =
    " accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before "
    "begin"
    " bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell chandle checker class "
    "clocking"
    " cmos config const constraint context continue cover covergroup coverpoint cross deassign default "
    "defparam"
    " design disable dist do edge else end endcase endchecker endclass endclocking endconfig endfunction"
    " endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence"
    " endspecify endtable endtask enum event eventually expect export extends extern final first_match for "
    "force"
    " foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins"
    " illegal_bins implements implies import incdir include initial inout input inside instance int integer"
    " interconnect interface intersect join join_any join_none large let liblist library local localparam "
    "logic"
    " longint macromodule mailbox matches medium modport module nand negedge nettype new nexttime nmos nor"
    " noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge primitive "
    "priority"
    " process program property protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent "
    "pure"
    " rand randc randcase randsequence rcmos real realtime ref reg reject_on release repeat restrict return "
    "rnmos"
    " rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared semaphore"
    " sequence shortint shortreal showcancelled signed small soft solve specify specparam static std string "
    "strong"
    " strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this "
    "throughout"
    " time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union "
    "unique"
    " unique0 unsigned until until_with untyped use uwire var vectored virtual void wait wait_order wand weak"
    " weak0 weak1 while wildcard wire with within wone wor wreal xnor xor ";

bool is_identifier(const std::string& name) {
  const auto is_word_character = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::ranges::all_of(name, is_word_character);
}

}  // namespace

void check_name(const std::string& name, const std::vector<Port>& ports) {
  const auto refuse = [&](const std::string& reason) { throw Error("--name '" + name + "' " + reason); };
  if (!is_identifier(name)) refuse("must start with a letter and hold only letters, digits and underscores");
  if (name.size() > longest_name) refuse("is longer than " + std::to_string(longest_name) + " characters");
  if (keywords.find(" " + name + " ") != std::string_view::npos) refuse("is a Verilog keyword");
  if (reserved_names().contains(name) || std::ranges::count(ports, name, &Port::name) > 0) {
    refuse("is the name of one of the unit's signals");
  }
}

void check_name(const std::string& name, const Netlist& top) {
  for (const Statement& statement : top.statements) {
    for (const int net : driven_nets(statement)) {
      if (top.nets[net].name == name)
        throw Error("--name '" + name + "' is the name of one of the unit's signals");
    }
  }
}

}  // namespace mxhw::gen
