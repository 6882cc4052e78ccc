// The header of one GGUF file, versions 2 and 3.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

struct GgufHeader {
  std::string architecture;
  std::map<std::string, std::uint64_t> numbers;  // the keys whose values are whole numbers

  // With NumPy's order of axes. A type that safetensors lacks has ggml's name, or "GGUF type N".
  std::vector<Tensor> tensors;
};

GgufHeader read_gguf_header(const std::shared_ptr<const InputFile>& file);

}  // namespace mxhw::io
