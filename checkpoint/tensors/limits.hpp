// Limits on what the readers accept. They lie above what real checkpoints need, and keep memory bounded.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mxhw::io {

inline constexpr std::size_t max_rank = 64;
inline constexpr std::uint64_t max_tensor_size = std::uint64_t{1} << 40;
inline constexpr std::size_t max_tensors = 250'000;
inline constexpr std::size_t max_name_bytes = 256;  // a table pads every name to the longest
inline constexpr std::size_t max_npy_header_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_json_bytes = 50'000'000;  // so that a bad one is refused within seconds
inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_values = 2'500'000;
inline constexpr std::size_t max_config_bytes = std::size_t{1} << 24;
inline constexpr std::size_t max_layer_patterns = 1024;  // each is tried on every tensor
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 28;
inline constexpr std::size_t max_global_scales = std::size_t{1} << 20;  // of one tensor
inline constexpr std::size_t max_gguf_header_bytes = std::size_t{1} << 27;
inline constexpr std::size_t max_gguf_keys = 65'536;

}  // namespace mxhw::io
