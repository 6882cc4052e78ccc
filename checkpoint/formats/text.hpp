// Rows of numbers as text, as numpy.savetxt and spreadsheets write them.
#pragma once

#include <string>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

// Gives an unnamed FP32 matrix, held in a temporary file. `note` tells of any heading that was passed over.
Tensor read_text(const InputFile& file, std::string& note);

}  // namespace mxhw::io
