// A job, as its registers describe it.
#pragma once

#include <mxhw/engine.hpp>
#include <mxhw/tensor.hpp>

namespace mxhw::detail {

// Where a tensor's blocks are in memory.
struct StoredTensor {
  Config config;
  Shape shape;
  std::uint64_t elements = 0;
  std::uint64_t scales = 0;

  std::uint64_t blocks() const { return block_count(config, shape); }
  std::uint64_t element_bytes() const { return blocks() * block_bytes(config); }
  std::uint64_t scale_bytes() const { return (blocks() * config.scale_bits + 7) / 8; }
};

// As at the start of a job, with the status of a bad one until it is known to be good.
void clear_counts(EngineRegisters& registers);

// Reads each operand once, and writes the results. It sets `status`, `flags` and the two counts of bytes, and
// throws Error unless the job is done.
void run_job(const Config& tile, EngineRegisters& registers, EngineMemory& memory);

// Sets the counts of cycles and bytes to those of the hardware, on a memory that never waits.
void count_as_hardware(const Config& config, EngineRegisters& registers);

struct Job {
  // Throws Error for a bad job.
  Job(const Config& tile, const EngineRegisters& registers);

  bool stores(std::uint32_t type) const { return mode % 4 == type; }
  bool has(std::uint32_t option) const { return (mode & option) != 0; }
  // Of FP32 or BF16 output.
  std::uint64_t value_bytes() const { return stores(engine_mode::bf16) ? 2 : 4; }
  std::uint64_t results() const { return a.shape.rows * b.shape.rows; }

  Config pair;  // the tile's, with the chosen formats
  StoredTensor a, b;
  StoredTensor out;  // for FP32 or BF16, only its `elements` means anything
  std::uint64_t mode;
  bool has_pairs;  // of blocks in a beat
};

}  // namespace mxhw::detail
