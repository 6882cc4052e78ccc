// A unit as its RTL behaves at the pins, clock for clock: set inputs, tick, read outputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mxhw/unit.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw {

/// Starts as just after a reset, with the reset released and every other input 0. An input keeps its value
/// until it is set again, and outputs follow inputs at once wherever the RTL's do. Only the constructor, save
/// and restore allocate. Use an object from one thread at a time.
///
/// A port is named by its index in ports(). Every call throws Error for an unknown port or item, for setting
/// an output, and for a value that does not fit.
class CycleModel {
 public:
  /// Throws Error if the unit cannot be built in this configuration.
  CycleModel(Unit unit, const Config& config);
  CycleModel(CycleModel&& other) noexcept;
  CycleModel& operator=(CycleModel&& other) noexcept;
  ~CycleModel();

  /// The same as mxhw::ports(). The value of `clk` is ignored: tick() is the edge.
  const std::vector<Port>& ports() const;
  std::size_t port(std::string_view name) const;

  /// A whole port of at most 64 bits. get() does not extend the sign.
  void set(std::size_t port, std::uint64_t value);
  std::uint64_t get(std::size_t port) const;
  void set(std::string_view name, std::uint64_t value) { set(port(name), value); }
  std::uint64_t get(std::string_view name) const { return get(port(name)); }

  /// One of a vector port's items, such as an element of a block.
  void set_item(std::size_t port, int item, std::uint64_t value);
  std::uint64_t get_item(std::size_t port, int item) const;

  /// A port of any width as (width + 31) / 32 words, least significant first, as Verilator and DPI-C lay it
  /// out. Bits above the width are ignored when set, and read as 0.
  void set_words(std::size_t port, const std::uint32_t* words);
  void get_words(std::size_t port, std::uint32_t* words) const;

  /// One rising edge of `clk`. It does nothing to a combinational unit, and only resets one that is in reset.
  void tick();

  /// The whole state, inputs included, for a simulator's checkpoint, and back. restore() throws Error, and
  /// changes nothing, unless the bytes are from the same unit, configuration and release.
  std::string save() const;
  void restore(std::string_view saved);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace mxhw
