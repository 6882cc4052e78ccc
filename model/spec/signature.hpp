// What a design shows to the chip around it. Every design has one, so tools need not ask which unit it is.
#pragma once

#include <mxhw/unit.hpp>
#include <string>
#include <vector>

#include "timing.hpp"

namespace mxhw::detail {

enum class Interface {
  combinational,
  streams,  // beats in and out, each under valid and ready
  bus,      // registers on AXI4-Lite, and an AXI4 master
};

// Equal instances of the module NAME_ram, which has one port and takes two clocks for an access.
struct Memory {
  std::string holds;
  int count = 0;
  int width = 0;
  int depth = 0;

  long long bits() const { return static_cast<long long>(count) * width * depth; }
};

struct Signature {
  Interface interface = Interface::streams;
  ResetSpec reset;
  std::vector<Port> ports;
  std::vector<Memory> memories;

  long long memory_bits() const {
    long long bits = 0;
    for (const Memory& memory : memories) bits += memory.bits();
    return bits;
  }
};

Interface interface_of(Unit unit, const Config& config);

// Throws Error if the unit cannot be built in this configuration.
Signature signature_of(Unit unit, const Config& config);

// The input of a design with gated clocks that opens every gate.
inline constexpr const char* test_enable_port = "test_enable";

}  // namespace mxhw::detail
