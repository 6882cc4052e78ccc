// The engine's registers, as the host and a list's entries write them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/spec/engine.hpp"

namespace mxhw::detail {

class EngineRegisters {
 public:
  // With 64 bits of address, every setting keeps all that is written.
  EngineRegisters(const Config& config, int address_bits);

  std::uint64_t& operator[](std::uint64_t offset) { return values_[offset / 8]; }
  std::uint64_t operator[](std::uint64_t offset) const { return values_[offset / 8]; }
  int address_bits() const { return address_bits_; }

  // Empty if there is no such register.
  std::optional<RegisterInfo> at(std::uint32_t offset) const {
    return offset < engine_entry_bytes ? infos_[offset / 8] : std::nullopt;
  }
  void set_half(std::uint32_t offset, std::uint32_t value);
  void load_entry(const std::uint8_t* entry);

 private:
  static constexpr std::size_t count = engine_entry_bytes / 8;

  std::array<std::uint64_t, count> values_{};
  std::array<std::optional<RegisterInfo>, count> infos_{};
  int address_bits_;
};

}  // namespace mxhw::detail
