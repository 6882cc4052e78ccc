#include "model/engine/registers.hpp"

namespace mxhw::detail {

EngineRegisters::EngineRegisters(const Config& config, int address_bits) : address_bits_(address_bits) {
  for (const RegisterInfo& one : engine_registers(config)) infos_[one.offset / 8] = one;
}

// Of the bits that no job can need, the hardware keeps only whether any is set.
void EngineRegisters::set_half(std::uint32_t offset, std::uint32_t value) {
  std::uint64_t& held = (*this)[offset];
  if ((offset & 4) == 0) {
    held = held >> 32 << 32 | value;
    return;
  }
  const std::optional<RegisterInfo> info = at(offset);
  const int kept_bits =
      address_bits_ == 64 || (info && info->access == Access::address) ? address_bits_ - 32 : 0;
  const std::uint64_t beyond = std::uint64_t{1} << kept_bits;
  held = static_cast<std::uint32_t>(held) | (value % beyond | (value >= beyond ? beyond : 0)) << 32;
}

void EngineRegisters::load_entry(const std::uint8_t* entry) {
  for (std::uint32_t offset = 0; offset < engine_register::list; offset += 4) {
    const std::optional<RegisterInfo> info = at(offset);
    if (!info || !info->is_setting()) continue;
    std::uint32_t half = 0;
    for (int byte = 0; byte < 4; ++byte) half |= std::uint32_t{entry[offset + byte]} << 8 * byte;
    set_half(offset, half);
  }
}

}  // namespace mxhw::detail
