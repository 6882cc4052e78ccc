#include "engine.hpp"

namespace mxhw::detail {

std::vector<Port> bus_ports(const Config& config) {
  std::vector<Port> ports{
      {"irq", 1, false, false, false, 1, "the work has ended, and the interrupt is enabled"}};
  struct Signal {
    const char* name;
    int width;
    const char* meaning;
  };
  const auto add_channel = [&](const std::string& prefix, bool is_input, const std::string& what,
                               const std::vector<Signal>& signals) {
    ports.push_back({prefix + "valid", 1, is_input, false, false, 1, what + " is offered"});
    ports.push_back({prefix + "ready", 1, !is_input, false, false, 1, "it is taken on this edge"});
    for (const Signal& signal : signals)
      ports.push_back({prefix + signal.name, signal.width, is_input, false, false, 1, signal.meaning});
  };
  const Signal offset{"addr", 8, "its offset"};
  const Signal response{"resp", 2, "OKAY, or else an error"};
  const Signal id{"id", 3, "its ID, which is always 0"};
  add_channel("s_axil_aw", true, "AXI4-Lite: a register to write", {offset});
  add_channel("s_axil_w", true, "its new half",
              {{"data", 32, "that half"}, {"strb", 4, "its bytes to write"}});
  add_channel("s_axil_b", false, "the write's response", {response});
  add_channel("s_axil_ar", true, "a register to read", {offset});
  add_channel("s_axil_r", false, "its half", {{"data", 32, "that half"}, response});
  const std::vector<Signal> burst{id,
                                  {"addr", engine_address_bits, "its address, which is that of a whole word"},
                                  {"len", 8, "its words, less one"},
                                  {"size", 3, "always the whole bus"},
                                  {"burst", 2, "always INCR"},
                                  {"cache", 4, "always normal, neither cacheable nor bufferable"},
                                  {"prot", 3, "always unprivileged, non-secure data"}};
  const Signal word{"data", config.bus_bits, "that word"};
  const Signal last{"last", 1, "it ends its burst"};
  add_channel("m_axi_aw", false, "AXI4: a burst to write", burst);
  add_channel("m_axi_w", false, "a word of it",
              {word, {"strb", config.bus_bits / 8, "its bytes to write"}, last});
  add_channel("m_axi_b", true, "the write's response", {id, response});
  add_channel("m_axi_ar", false, "a burst to read", burst);
  add_channel("m_axi_r", true, "a word of it", {id, word, response, last});
  return ports;
}

}  // namespace mxhw::detail
