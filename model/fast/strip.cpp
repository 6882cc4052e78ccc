#include "model/fast/strip.hpp"

#include <cstring>

namespace mxhw::detail::fast {
namespace {

// Finishes what a packing kernel began, calling convert(a block's configuration, its first code, its first
// byte). Blocks that end within a byte are converted one by one; otherwise the rest is treated as one block.
template <typename Kernel, typename Convert>
void convert_blocks(const Config& config, Blocks blocks, Kernel kernel, Convert convert) {
  const auto bits = static_cast<std::size_t>(config.format.bits);
  if (blocks.size * bits % 8 != 0) {
    for (std::size_t i = 0; i < blocks.count; ++i) convert(config, i * blocks.size, i * block_bytes(config));
    return;
  }
  const std::size_t done = kernel();
  if (done == blocks.values()) return;
  Config rest = config;
  rest.block_size = static_cast<int>(blocks.values() - done);
  convert(rest, done, done * bits / 8);
}

}  // namespace

void pack_blocks(const Kernels& kernels, const Config& config, const std::uint8_t* codes, Blocks blocks,
                 std::uint8_t* packed) {
  if (config.format.bits == 8) {
    std::memcpy(packed, codes, blocks.values());
    return;
  }
  convert_blocks(
      config, blocks, [&] { return kernels.pack(config.format.bits, codes, blocks.values(), packed); },
      [&](const Config& part, std::size_t code, std::size_t byte) {
        pack_elements(part, codes + code, packed + byte);
      });
}

const std::uint8_t* unpack_blocks(const Kernels& kernels, const Config& config, const std::uint8_t* packed,
                                  Blocks blocks, std::uint8_t* codes) {
  if (config.format.bits == 8) return packed;
  convert_blocks(
      config, blocks, [&] { return kernels.unpack(config.format.bits, packed, blocks.values(), codes); },
      [&](const Config& part, std::size_t code, std::size_t byte) {
        unpack_elements(part, packed + byte, &codes[code]);
      });
  return codes;
}

}  // namespace mxhw::detail::fast
