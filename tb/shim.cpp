#include "tb/shim.hpp"

#include <fmt/format.h>

namespace mxhw::tb {
namespace {

constexpr const char* fixed_part = R"(
#include <cstdarg>
#include <stdexcept>
#if VM_COVERAGE
#include "verilated_cov.h"
#endif

// An assertion's message says more than the $stop that follows it.
void mxhw_print(const char* format, ...) {
  char* printed = nullptr;
  va_list values;
  va_start(values, format);
  if (vasprintf(&printed, format, values) < 0) throw std::bad_alloc();
  va_end(values);
  const std::string text = printed;
  free(printed);
  if (text.rfind("ASSERTION FAILED", 0) == 0) throw std::runtime_error(text);
  fputs(text.c_str(), stdout);
}

// Verilator's own versions end the process, and one of them with status 0.
void vl_fatal(const char* file, int line, const char*, const char* message) {
  throw std::runtime_error(std::string(file ? file : "") + ":" + std::to_string(line) + ": " + message);
}
void vl_finish(const char* file, int line, const char* scope) { vl_fatal(file, line, scope, "Verilog $finish"); }

struct Design {
  VerilatedContext context;
  std::unique_ptr<Vdut> top;
#if VM_TRACE
  std::unique_ptr<VerilatedVcdC> trace;
#endif

  void step() {
    Verilated::threadContextp(&context);
    top->eval();
#if VM_TRACE
    trace->dump(context.time());
#endif
    context.timeInc(5);
  }
};

#define EXPORT extern "C" __attribute__((visibility("default")))

EXPORT void* mxhw_open(int seed, const char* trace_file) {
  auto design = std::make_unique<Design>();
  Verilated::threadContextp(&design->context);
  design->context.threads(1);
  design->context.randReset(2);
  design->context.randSeed(seed);
#if VM_TRACE
  design->context.traceEverOn(true);
#endif
  design->top = std::make_unique<Vdut>(&design->context);
#if VM_TRACE
  design->trace = std::make_unique<VerilatedVcdC>();
  design->top->trace(design->trace.get(), 99);
  design->trace->open(trace_file);
#endif
  return design.release();
}

EXPORT void mxhw_settle(Design* design, const uint32_t* inputs, uint32_t* outputs) {
  // Verilator sees the first reset only as an edge.
  if (design->context.time() == 0) {
    power_up(*design->top);
    design->step();
  }
  write_inputs(*design->top, inputs);
  design->step();
  read_outputs(*design->top, outputs);
}

EXPORT void mxhw_raise_clock(Design* design) {
  raise_clock(*design->top);
  design->step();
}

EXPORT void mxhw_close(Design* design, const char* coverage_file) {
  Verilated::threadContextp(&design->context);
#if VM_COVERAGE
  design->context.coveragep()->write(coverage_file);
#endif
  delete design;
}
)";

}  // namespace

std::string shim_source(const Layout& layout) {
  std::string writes;
  std::string reads;
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    // Verilator keeps a port in the smallest integer that holds it, or in 32-bit words.
    if (port.is_input) {
      writes += fmt::format("  memcpy(&top.{0}, pins + {1}, sizeof top.{0});\n", port.name,
                            layout.fields[i].first_word);
    } else {
      reads += fmt::format("  memcpy(pins + {1}, &top.{0}, sizeof top.{0});\n", port.name,
                           layout.fields[i].first_word);
    }
  }
  return fmt::format(
      "static void write_inputs(Vdut& top, const uint32_t* pins) {{\n{}}}\n"
      "static void read_outputs(Vdut& top, uint32_t* pins) {{\n{}}}\n"
      "static void power_up(Vdut& top) {{ {} }}\n"
      "static void raise_clock(Vdut& top) {{ {} }}\n{}",
      writes, reads,
      layout.is_clocked() ? fmt::format("top.clk = 0; top.{} = {:d};", layout.reset_kind.port(),
                                        layout.reset_kind.is_active_low)
                          : "",
      layout.is_clocked() ? "top.clk = 1;" : "", fixed_part);
}

}  // namespace mxhw::tb
