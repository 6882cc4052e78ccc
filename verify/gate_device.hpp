// Simulates a netlist and its mutants together, one in each bit of a wide word.
#pragma once

#include "tb/device.hpp"
#include "verify/aig.hpp"

namespace mxhw::tb {

// The bench sees the unchanged netlist and checks it against the model. A mutant is killed when a bit that
// the bench checks differs from that netlist's: up to then the bench would have driven it the same way.
class GateDevice : public Device {
 public:
  static constexpr int most_mutants = 255;

  // Registers start with random bits.
  GateDevice(const Aig& aig, const Layout& layout, int mutants, std::uint64_t seed);

  void settle(const Word* inputs, Word* outputs) override;
  void raise_clock() override;

  // Counted from 1.
  std::vector<int> survivors() const;

 private:
  // A 128-bit vector is what every x86-64 and Arm host has.
  using Half = std::uint64_t __attribute__((vector_size(16)));
  struct Lanes {
    Half low, high;

    static Lanes all(bool bit);
    bool get(int lane) const { return (((lane < 128 ? low : high)[lane / 64 % 2] >> (lane % 64)) & 1) != 0; }
    void set(int lane) { (lane < 128 ? low : high)[lane / 64 % 2] |= std::uint64_t{1} << (lane % 64); }
  };

  struct Pin {
    std::size_t word;
    int bit;
    Literal literal;
  };

  struct Gate {
    Literal a, b;
    std::uint32_t node;
  };
  using Gates = std::vector<Gate>;

  std::size_t clock_node() const { return aig_.ports.at("clk").front() / 2; }
  Lanes value(Literal literal) const;
  Gates sort_gates();
  void evaluate(const Gates& gates);
  void step();

  const Aig& aig_;
  int mutants_;
  SpecifiedBits specified_;
  std::vector<Pin> inputs_, outputs_;
  Gates data_gates_;  // which a clock edge cannot change
  Gates state_gates_;
  std::vector<Lanes> nodes_, next_latches_;
  Lanes killed_{};
};

}  // namespace mxhw::tb
