// A unit's cycle-level model behind SystemC ports. `mxhw gen --systemc` writes the subclass for one design.
#pragma once

#include <cstdint>
#include <functional>
#include <mxhw/cycle.hpp>
#include <mxhw/error.hpp>
#include <string>
#include <systemc>
#include <type_traits>
#include <vector>

namespace mxhw::systemc {

/// The type that Verilator gives a SystemC port of this width.
template <int Width>
using Pin = std::conditional_t<
    Width == 1, bool,
    std::conditional_t<Width <= 32, std::uint32_t,
                       std::conditional_t<Width <= 64, std::uint64_t, sc_dt::sc_bv<Width>>>>;

}  // namespace mxhw::systemc

namespace mxhw::detail {

template <class Value>
struct PinCodec {
  static bool suits(int width) {
    if constexpr (std::is_same_v<Value, bool>) return width == 1;
    return width <= static_cast<int>(8 * sizeof(Value));
  }
  static void to_words(Value value, std::vector<std::uint32_t>& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = static_cast<std::uint32_t>(static_cast<std::uint64_t>(value) >> (32 * i));
    }
  }
  static Value from_words(const std::vector<std::uint32_t>& words) {
    const std::uint64_t high = words.size() > 1 ? words[1] : 0;
    return static_cast<Value>(high << 32 | words[0]);
  }
};

template <int Width>
struct PinCodec<sc_dt::sc_bv<Width>> {
  static bool suits(int width) { return width == Width; }
  static void to_words(const sc_dt::sc_bv<Width>& value, std::vector<std::uint32_t>& words) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = value.get_word(static_cast<int>(i));
  }
  static sc_dt::sc_bv<Width> from_words(const std::vector<std::uint32_t>& words) {
    sc_dt::sc_bv<Width> value;
    for (std::size_t i = 0; i < words.size(); ++i) value.set_word(static_cast<int>(i), words[i]);
    return value;
  }
};

}  // namespace mxhw::detail

namespace mxhw::systemc {

/// Behaves at its ports as the Verilated unit does, delta cycle for delta cycle. A subclass declares one
/// sc_in or sc_out for each port of the RTL, with the RTL's name, and passes them all to attach().
class PinModel : public sc_core::sc_module {
 protected:
  PinModel(const sc_core::sc_module_name& name, Unit unit, const Config& config)
      : sc_module(name), model_(unit, config) {
    SC_METHOD(evaluate);
  }

  /// Call it once, from the constructor. Throws Error if a port is missing or unknown, or its type is wrong.
  template <class... Ports>
  void attach(Ports&... ports) {
    if (sizeof...(ports) != model_.ports().size()) {
      throw Error(std::string(name()) + " needs " + std::to_string(model_.ports().size()) + " ports");
    }
    (attach_one(ports), ...);
  }

 private:
  using SC_CURRENT_USER_MODULE = PinModel;
  using Words = std::vector<std::uint32_t>;

  template <class Value>
  std::size_t find(const sc_core::sc_object& pin, bool is_input) const {
    const std::size_t index = model_.port(pin.basename());
    const Port& port = model_.ports()[index];
    if (port.is_input == is_input && detail::PinCodec<Value>::suits(port.width)) return index;
    throw Error(std::string(pin.name()) + " must be an " + (port.is_input ? "input" : "output") + " of " +
                std::to_string(port.width) + " bits");
  }

  Words words_of(std::size_t index) const {
    return Words(static_cast<std::size_t>(model_.ports()[index].width + 31) / 32);
  }

  template <class Value>
  void attach_one(sc_core::sc_in<Value>& pin) {
    const std::size_t index = find<Value>(pin, true);
    sensitive << pin;
    if constexpr (std::is_same_v<Value, bool>) {
      if (model_.ports()[index].name == "clk") clock_ = &pin;
    }
    readers_.emplace_back([this, &pin, index, words = words_of(index)]() mutable {
      detail::PinCodec<Value>::to_words(pin.read(), words);
      model_.set_words(index, words.data());
    });
  }

  template <class Value>
  void attach_one(sc_core::sc_out<Value>& pin) {
    const std::size_t index = find<Value>(pin, false);
    writers_.emplace_back([this, &pin, index, words = words_of(index)]() mutable {
      model_.get_words(index, words.data());
      pin.write(detail::PinCodec<Value>::from_words(words));
    });
  }

  void evaluate() {
    for (const auto& read : readers_) read();
    if (clock_ != nullptr && clock_->posedge()) model_.tick();
    for (const auto& write : writers_) write();
  }

  CycleModel model_;
  sc_core::sc_in<bool>* clock_ = nullptr;
  std::vector<std::function<void()>> readers_;
  std::vector<std::function<void()>> writers_;
};

}  // namespace mxhw::systemc
