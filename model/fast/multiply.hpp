// The ways to a matrix product, which give the same bits: by tiles, or run by run.
#pragma once

#include "model/fast/kernels.hpp"
#include "model/reference/tensor.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw::detail::fast {

struct RowRange {
  std::size_t first = 0;
  std::size_t count = 0;

  std::size_t end() const { return first + count; }
};

// The results of some rows of A with some rows of B.
struct Patch {
  RowRange a;
  RowRange b;
};

struct Job {
  const Kernels& kernels;
  const Config& config;
  const Config& config_b;
  const Product& product;  // its own stretch of results is ignored

  bool is_too_long(std::size_t blocks) const { return detail::accumulator_of(config).is_too_long(blocks); }

  // What multiplies each MAC's result.
  float global_factor() const {
    return (config.format.has_float_scale() ? product.a.global_scale : 1) *
           (config_b.format.has_float_scale() ? product.b.global_scale : 1);
  }
};

// Packs both operands, which pays once each row is used a few times.
void multiply_tiles(const Job& job, const Patch& patch);

// The same for a GPU's sums, which need more than each block's sum.
void multiply_steps(const Job& job, const Patch& patch);

// Reads the operands where they lie.
void multiply_runs(const Job& job, const Patch& patch);

// Rough costs, to choose by. The first is infinite where tiles cannot be used.
double cycles_by_tiles(const Job& job, const Patch& patch);
double cycles_by_runs(const Job& job, const Patch& patch);
inline constexpr double tile_setup_cycles = 8000;

inline void multiply(const Job& job, const Patch& patch) {
  if (accumulator_of(job.config).adds_in_steps()) return multiply_steps(job, patch);
  const bool is_one_run = patch.a.count == 1 && patch.b.count == 1;  // too short to spend time on choosing
  const double by_runs = is_one_run ? 0 : cycles_by_runs(job, patch);
  if (by_runs > tile_setup_cycles && by_runs > cycles_by_tiles(job, patch)) return multiply_tiles(job, patch);
  multiply_runs(job, patch);
}

}  // namespace mxhw::detail::fast
