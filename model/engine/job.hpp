// A job's values: its operands as they arrive, and the bytes of its output. Nothing here knows of time.
#pragma once

#include <vector>

#include "model/engine/plan.hpp"
#include "model/engine/runs.hpp"

namespace mxhw::detail {

// A band of rows, by the tokens of one group.
struct Patch {
  std::uint32_t first_row = 0, rows = 0;
  std::uint32_t first_token = 0, tokens = 0;
  bool ends_group = false, ends_job = false;
};

class Job {
 public:
  using Bytes = std::vector<std::uint8_t>;

  Job(const EngineShape& shape, Plan planned) : plan(std::move(planned)), shape_(shape) {}

  void receive(const Run& run, const std::uint8_t* bytes);
  // All of its operands must have come.
  void compute(const Patch& patch);

  // These add to `output`: the floats of the patch that was computed last; a beat of its blocks, from this
  // row and this token of it; or a beat of the tokens' own blocks. A beat's scales follow its elements.
  void give_floats(Bytes& output) const;
  void give_beat_of_results(std::uint32_t row, std::uint32_t token, Bytes& output);
  void give_beat_of_tokens(std::uint32_t panel, std::uint32_t block, Bytes& output) const;

  const Plan plan;
  std::uint8_t flags = 0;

 private:
  struct Blocks {
    void hold(std::size_t count, std::size_t block_bytes);

    Bytes elements, scales;
  };

  void receive_beats(const Run& run, const std::uint8_t* bytes);
  void receive_floats(const Run& run, const std::uint8_t* bytes);
  void quantise(const float* values, std::uint64_t base, Blocks& blocks, std::size_t index);
  void give_beat(const Blocks& blocks, std::size_t first, std::size_t step, std::size_t count,
                 Bytes& output) const;

  const EngineShape& shape_;
  Blocks a_, b_;
  std::vector<float> bias_, offsets_;
  Bytes gains_;
  Patch patch_;
  std::vector<float> results_;
};

}  // namespace mxhw::detail
