// Builds Verilog into a shared object with Verilator, and loads it as a Device.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "gen/generate.hpp"
#include "support/process.hpp"
#include "tb/device.hpp"
#include "tb/shim.hpp"

namespace mxhw::tb {

// From about here, the optimiser saves more time than it takes.
constexpr bool is_worth_optimising(std::uint64_t beats) { return beats >= 50000; }

struct BuildOptions {
  bool is_optimised = false;  // slower to build, faster to run
  bool is_cached = true;
  // Verilator's const-bit-op-tree pass, which is on by default. Version 5.006 gets ~(a | b | ~(c | d)) wrong
  // with it.
  bool merges_bit_operations = false;
  bool has_trace = false;
  bool has_coverage = false;
  // The user's files or folders, in place of the design's sources. They are never cached, as they may include
  // others.
  std::vector<std::filesystem::path> verilog = {};
};

// The first line of `verilator --version`.
const std::string& verilator_version();

// Writes a design's sources into a folder, and returns their names.
std::vector<std::string> write_sources(const gen::Design& design, const std::filesystem::path& folder);

// Registers start with random bits. Throws Error if the Verilog does not build or has the wrong ports.
class VerilatedDevice : public Device {
 public:
  VerilatedDevice(const gen::Design& design, const BuildOptions& options, std::uint64_t seed);
  ~VerilatedDevice() override { close(); }

  void settle(const Word* inputs, Word* outputs) override;
  void raise_clock() override;

  // Ends the simulation, and completes the two files, which last as long as this object.
  void close();
  std::filesystem::path trace_file() const { return scratch_.path() / "trace.vcd"; }
  std::filesystem::path coverage_file() const { return scratch_.path() / "coverage.dat"; }

 private:
  support::ScratchFolder scratch_;
  std::unique_ptr<void, int (*)(void*)> library_;
  ShimSettle* settle_;
  ShimRaiseClock* raise_clock_;
  ShimClose* close_;
  void* design_;
};

}  // namespace mxhw::tb
