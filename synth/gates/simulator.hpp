// Simulates a netlist with its cells' delays, and adds up the energy of every change.
#pragma once

#include <cstdint>

#include "synth/gates/signals.hpp"

namespace mxhw::synth::gates {

// Delays are inertial, as in Verilog: a pulse shorter than a gate's delay does not pass it. The clock is
// ideal.
class Simulator {
 public:
  // Inputs start low. Stored bits start low too, or random if there is a seed.
  Simulator(const Netlist& netlist, const CellLibrary& library, std::optional<std::uint64_t> seed = {});

  // The change waits for settle(). A clock changes just before any other input.
  void set(int net, bool level);
  void settle();
  bool get(int net) const { return levels_[net] != 0; }

  struct Totals {
    std::vector<double> switching_pj;  // for each gate: C V^2 / 2 of the net that it drives, at each change
    std::vector<double> internal_pj;   // the same: from the library's tables
    double inputs_pj = 0;              // C V^2 / 2 of the nets that come from outside, but for the clock
    std::uint64_t changes = 0;         // of gates' outputs, other than clocks
    std::uint64_t glitches = 0;        // those that were undone before the netlist settled
  };
  const Totals& totals() const { return totals_; }
  // Nothing is counted before this.
  void start_counting();

 private:
  struct Event {
    int net;
    std::uint32_t serial;  // it was called off if the net's has moved on
    int cause;             // the driver's pin
  };

  void schedule(int net, std::size_t time, int cause);
  void change(const Event& event);
  void react(Terminal sink);
  void count(const Event& event, unsigned driver_levels);
  double internal_energy(const Gate& gate, unsigned levels, int pin, int cause) const;
  std::size_t delay(const Gate& gate, int from, int to, bool edge) const;

  const Netlist& netlist_;
  const Signals signals_;
  double half_volts_squared_;
  std::vector<std::uint8_t> levels_, targets_;  // of each net: now, and after the change that waits
  std::vector<std::uint32_t> serials_;
  std::vector<unsigned> pin_levels_;        // of each gate, with its stored bit
  std::vector<std::vector<Event>> events_;  // by picosecond
  std::size_t now_ = 0;
  std::size_t last_ = 0;

  bool is_counting_ = false;
  Totals totals_;
  std::vector<std::uint32_t> last_change_;  // the settling in which a net made a change that still stands
  std::uint32_t settlings_ = 1;
};

}  // namespace mxhw::synth::gates
