// A job for the engine: what memory holds, and what the registers are given.
#pragma once

#include <map>
#include <mxhw/engine.hpp>

#include "tb/feed.hpp"
#include "tb/random.hpp"

namespace mxhw::tb {

struct Region {
  std::uint64_t address = 0;
  std::uint64_t size = 0;

  bool meets(std::uint64_t first, std::uint64_t count) const {
    return first < address + size && address < first + count;
  }
};

struct Setup : EngineMemory {
  bool is_output(std::uint64_t address) const {
    return output.meets(address, 1) || out_scales.meets(address, 1);
  }
  bool is_faulty(std::uint64_t address, std::uint64_t size) const {
    return fault.size > 0 && fault.meets(address, size);
  }
  bool read(std::uint64_t address, std::uint8_t* bytes, std::size_t size) override;
  bool write(std::uint64_t address, const std::uint8_t* bytes, std::size_t size) override;

  std::vector<std::uint8_t> memory;
  std::map<std::uint32_t, std::uint64_t> registers;
  std::vector<Region> inputs;
  Region output, out_scales;
  Region fault;  // where memory answers with an error
};

struct Layer {
  Matrix weights, activations;
  std::vector<float> bias = {};            // empty for none
  std::uint32_t mode = engine_mode::fp32;  // without engine_mode::bias
  int a_format = 0;
  int b_format = 0;
};

// Encodes the layer into a memory of noise. Each tensor starts on a word of the bus, or with `scatters`
// anywhere that it may. MX output gets the base that its values call for.
Setup lay_out(const Config& config, const Layer& layer, Random& random, bool scatters);

// What the model makes of it: the memory afterwards, and each register's value.
struct JobOutcome {
  std::vector<std::uint8_t> memory;
  std::map<std::uint32_t, std::uint64_t> registers;

  std::uint64_t cycles() const {
    return registers.at(engine_register::compute_cycles) + registers.at(engine_register::stalled_cycles);
  }
};
JobOutcome expected_outcome(const Config& config, Setup setup);

}  // namespace mxhw::tb
