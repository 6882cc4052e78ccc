// The exact block dot product, and the MAC that accumulates a run of them.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <mxhw/block.hpp>
#include <mxhw/config.hpp>

namespace mxhw {

namespace detail {
struct MacBytes;
}

/// The sum is high * 2^64 + low, in units of the product of the two formats' smallest values. It leaves out
/// the products that are not finite, which the flags report.
struct DotResult {
  std::uint64_t low = 0;
  std::int64_t high = 0;
  std::uint8_t flags = 0;
};

/// The unscaled sum of `block_size` products of element codes: the model of `dot`.
DotResult dot(const Config& config, const std::uint8_t* a_elements, const std::uint8_t* b_elements);

struct MacResult {
  std::uint32_t bits = 0;  ///< FP32.
  std::uint8_t flags = 0;

  float value() const {
    float result = 0;
    std::memcpy(&result, &bits, sizeof result);
    return result;
  }
};

/// The model of `mac`, for every accumulator and scale adapter. Only making or copying one allocates.
class Mac {
 public:
  /// Throws Error for a bad configuration.
  explicit Mac(const Config& config);
  Mac(const Mac& other);
  Mac& operator=(const Mac& other);
  ~Mac();

  /// Starts the run afresh from these FP32 bits, as the port `in_c` does; otherwise a run starts from +0.
  /// Throws Error unless the accumulator is a GPU's, which alone takes such a value.
  void start(std::uint32_t bits);

  /// Adds one beat to the run.
  void add(const BlockView& a, const BlockView& b);

  /// Ends the run and starts the next. A run with no beats gives +0.
  MacResult finish();

 private:
  friend struct detail::MacBytes;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mxhw
