// One operand of a product, packed into panels some rows at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "model/fast/panels/kernels.hpp"

namespace mxhw::detail::fast {

// Hands out aligned, uninitialised pieces of one allocation. Without one it only counts their bytes.
class Arena {
 public:
  Arena() = default;
  explicit Arena(std::size_t bytes) : memory_(new std::byte[bytes + max_vector_bytes]) {
    used_ = -reinterpret_cast<std::uintptr_t>(memory_.get()) % max_vector_bytes;
  }

  template <typename T>
  T* take(std::size_t count) {
    const std::size_t first = used_;
    used_ += round_up(count * sizeof(T), max_vector_bytes);
    return memory_ ? reinterpret_cast<T*>(&memory_[first]) : nullptr;
  }

  std::size_t used() const { return used_; }

 private:
  std::unique_ptr<std::byte[]> memory_;
  std::size_t used_ = 0;
};

class PanelOperand {
 public:
  PanelOperand(const Kernels& kernels, const PanelKernels& panel_kernels, const Config& config,
               const TensorView& tensor, const Side& side);

  // Takes room for this many panels.
  void reserve(Arena& arena, std::size_t panels);

  // Fills the panels from the first on, with zeros after the last row.
  void pack(std::size_t first_row, std::size_t rows);

  const Panel& panel(std::size_t index) const { return panels_[index]; }

 private:
  const std::uint8_t* codes_of(std::size_t first_row, std::size_t rows);

  const Kernels& kernels_;
  const PanelKernels& panel_kernels_;
  const Config& config_;
  TensorView tensor_;
  Side side_;
  std::array<std::int32_t, 256> word_of_field_{};

  Panel* panels_ = nullptr;
  std::uint8_t* codes_ = nullptr;
  std::uint8_t* scratch_ = nullptr;
  std::int32_t* scale_words_ = nullptr;
};

}  // namespace mxhw::detail::fast
