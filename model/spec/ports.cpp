#include <mxhw/unit.hpp>

#include "accumulator.hpp"
#include "engine.hpp"
#include "operand.hpp"
#include "signature.hpp"
#include "unit_info.hpp"

namespace mxhw {
namespace {

using detail::OperandSpec;
using detail::ScaleKind;
using detail::ScaleSpec;

int float_bits(FloatType type) { return type == FloatType::fp32 ? 32 : 16; }
std::string float_name(FloatType type) { return type == FloatType::fp32 ? "FP32" : "BF16"; }

class PortList {
 public:
  void input(const std::string& name, int bits, const std::string& description, int items = 1) {
    ports.push_back({name, bits * items, true, false, false, items, description});
  }
  void output(const std::string& name, int bits, const std::string& description, int items = 1) {
    ports.push_back({name, bits * items, false, false, false, items, description});
  }
  void control(const std::string& name, bool is_input, const std::string& description) {
    ports.push_back({name, 1, is_input, true, false, 1, description});
  }
  void floats(const std::string& name, const std::string& what, const Config& config) {
    input(name, float_bits(config.in_type), float_name(config.in_type) + " " + what, config.block_size);
  }
  void base(const std::string& name, const OperandSpec& operand) {
    if (operand.scale.has_base()) input(name, 8, "the E8M0 code of field 0");
  }
  void elements(const std::string& name, const OperandSpec& operand, int blocks = 1) {
    input(name, operand.element_bits(), operand.format_names() + " elements", operand.block_size * blocks);
  }
  void format(const std::string& name, const OperandSpec& operand) {
    std::string choices;
    for (int index = 0; index < operand.format_count(); ++index) {
      choices +=
          (index == 0 ? "" : ", ") + std::to_string(index) + " " + std::string(operand.format_at(index).name);
    }
    if (operand.format_count() > 1)
      input(name, operand.format_port_bits(), "the elements' format: " + choices);
  }
  void code() {
    input("in_code", 8, "a block's E8M0 scale code");
    input("in_zero", 1, "the block is all zero");
  }
  void flags(int items = 1) {
    output("out_flags", 8, "0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped down", items);
  }

  std::vector<Port> ports;
};

std::string scale_description(const ScaleSpec& scale) {
  switch (scale.kind) {
    case ScaleKind::e8m0:
      return "E8M0 scale code";
    case ScaleKind::narrow:
      return "scale code less the base";
    case ScaleKind::mantissa:
      return scale.name() + " scale: {code less the base, fraction}";
    case ScaleKind::floating:
      break;
  }
  return scale.name() + (scale.nan_field() < 0x80 ? " scale; bit 7 is not used" : " scale, unsigned");
}

void add_operand(PortList& list, const std::string& prefix, const OperandSpec& operand, int blocks,
                 bool double_rate) {
  const ScaleSpec on_port = operand.adapter == ScaleAdapter::narrow ? ScaleSpec{} : operand.scale;
  list.elements(prefix + "_elems", operand, blocks);
  list.input(prefix + "_scale", on_port.bits(), scale_description(on_port), blocks);
  if (double_rate)
    list.input(prefix + "_second_scale", on_port.bits(),
               "the scale of the MXFP4 block in the elements' upper four bits", blocks);
  list.base(prefix + "_base", operand);
  list.format(prefix + "_format", operand);
}

void add_tile(PortList& list, const Config& config, int rows, int cols, int results, bool takes_start) {
  add_operand(list, "a", detail::operand_a(config), rows, config.double_rate);
  add_operand(list, "b", detail::operand_b(config), cols, config.double_rate);
  if (takes_start)
    list.input("in_c", 32, "the FP32 value that the sum starts from, read with a run's first beat");
  list.input("in_last", 1, "the last beat of a run");
  list.output("out_data", 32, "a run's sum, in FP32", results);
  list.flags(results);
}

std::string sum_unit(const Config& config) {
  const OperandSpec a = detail::operand_a(config);
  const OperandSpec b = detail::operand_b(config);
  if (a.format_count() + b.format_count() > 2) return "the product of the chosen formats' smallest values";
  return "2^" + std::to_string(a.format.unit_exponent() + b.format.unit_exponent());
}

void add_data_ports(PortList& list, Unit unit, const Config& config) {
  const OperandSpec a = detail::operand_a(config);
  const int scale_bits = a.scale.bits();
  switch (unit) {
    case Unit::scale_pack:
      list.code();
      list.base("base", a);
      list.output("out_scale", scale_bits, scale_description(a.scale));
      list.flags();
      break;
    case Unit::scale_unpack:
      list.input("in_scale", scale_bits, scale_description(a.scale));
      list.base("base", a);
      list.output("out_code", 8, scale_description({}));
      list.flags();
      break;
    case Unit::scale_span:
      list.code();
      list.input("in_last", 1, "the tensor's last block");
      list.output("out_base", 8, "the tensor's base");
      list.output("out_b_min", 4, "the fewest scale bits that truncate no block");
      list.output("out_lo", 8, "the least code of a finite, non-zero block");
      list.output("out_hi", 8, "the greatest such code");
      break;
    case Unit::quant:
      list.floats("in_data", "values", config);
      list.base("base", a);
      list.format("format", a);
      list.output("out_elems", a.element_bits(), a.format_names() + " elements", config.block_size);
      list.output("out_scale", scale_bits, scale_description(a.scale));
      list.flags();
      break;
    case Unit::dequant:
      list.elements("in_elems", a);
      list.input("in_scale", scale_bits, scale_description(a.scale));
      list.base("base", a);
      list.format("format", a);
      list.output("out_data", float_bits(config.out_type), float_name(config.out_type) + " values",
                  config.block_size);
      break;
    case Unit::dot:
      list.elements("a_elems", a);
      list.format("a_format", a);
      list.elements("b_elems", detail::operand_b(config));
      list.format("b_format", detail::operand_b(config));
      list.output("out_sum", dot_sum_bits(config), "the sum of products, in units of " + sum_unit(config));
      list.ports.back().is_signed = true;
      list.flags();
      break;
    case Unit::mac:
      add_tile(list, config, 1, 1, 1, detail::accumulator_of(config).adds_in_steps());
      break;
    case Unit::array:
      add_tile(list, config, config.rows, config.cols, config.ports, false);
      list.output("out_last", 1, "the last beat of results");
      break;
    case Unit::engine:
      for (const Port& port : detail::bus_ports(config)) list.ports.push_back(port);
      break;
    case Unit::adjust:
      list.floats("in_data", "values", config);
      list.floats("in_offset", "offsets", config);
      list.input("in_gain", 8, "gains: an exponent with the bias 15, over 3 bits of fraction",
                 config.block_size);
      list.output("out_data", float_bits(config.in_type),
                  float_name(config.in_type) + " values, (in_data - in_offset) * in_gain", config.block_size);
      break;
  }
}

}  // namespace

std::vector<Port> ports(Unit unit, const Config& config) { return detail::signature_of(unit, config).ports; }

namespace detail {

Interface interface_of(Unit unit, const Config& config) {
  if (unit_info(unit).has_bus) return Interface::bus;
  return config.stages > 0 ? Interface::streams : Interface::combinational;
}

Signature signature_of(Unit unit, const Config& config) {
  validate(unit, config);
  const Interface interface = interface_of(unit, config);
  const ResetSpec reset = reset_of(config);
  PortList list;
  if (interface != Interface::combinational) {
    list.control("clk", true, "clock");
    list.control(reset.port(), true, reset.description());
    if (config.clock_gating)
      list.control(test_enable_port, true, "opens every clock gate, for scan; otherwise 0");
  }
  if (interface == Interface::streams) {
    list.control("in_valid", true, "an input beat is offered");
    list.control("in_ready", false, "an offered beat is accepted on this edge");
    list.control("out_valid", false, "an output beat is offered");
    list.control("out_ready", true, "an offered result is taken on this edge");
  }
  add_data_ports(list, unit, config);
  return {interface, reset, list.ports,
          interface == Interface::bus ? engine_memories(config) : std::vector<Memory>{}};
}

}  // namespace detail
}  // namespace mxhw
