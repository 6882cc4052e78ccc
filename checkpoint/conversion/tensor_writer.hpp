#pragma once

#include "checkpoint/conversion/chunk_encoder.hpp"
#include "checkpoint/formats/packed_format.hpp"

namespace mxhw::io {

// Takes encoded tensors one after another. Nothing appears until commit().
class TensorWriter {
 public:
  virtual ~TensorWriter() = default;

  virtual void begin(const PackedEntry& entry) = 0;
  virtual void write(const BlockRun& run) = 0;  // in any order, and from several threads
  virtual void end() = 0;
  virtual void commit() = 0;
};

}  // namespace mxhw::io
