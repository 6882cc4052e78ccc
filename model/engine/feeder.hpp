// The walk that takes beats from the buffers to the tile, and the time that their results take to a page.
#pragma once

#include <deque>

#include "model/engine/buffer.hpp"
#include "model/engine/job.hpp"

namespace mxhw::detail {

struct Page {
  Patch patch;
  std::uint64_t full_from = ~std::uint64_t{0};  // the clock
};

// Those that are taken, the oldest first. There are two.
using Pages = std::deque<Page>;

class Feeder {
 public:
  Feeder(const EngineShape& shape, int tile_stages) : shape_(&shape), tile_stages_(tile_stages) {}

  void start(const Plan& plan, std::uint64_t clock);
  // Fills in the reads of `a` and `b`, whose writes it must be told. Returns whether the tile gets a beat.
  bool tick(const BeatBuffer& weights, const BeatBuffer& tokens, BufferUse& a, BufferUse& b, Pages& pages,
            std::uint64_t clock);

 private:
  void start_group(std::uint64_t clock);
  void end_pass(Pages& pages, std::uint64_t clock);
  void move_bias(std::uint64_t clock);

  const EngineShape* shape_;
  int tile_stages_;
  const Plan* plan_ = nullptr;  // null while it is idle
  std::uint32_t turn_ = 0, beat_ = 0, pass_ = 0, passes_ = 0, panel_ = 0, first_b_panel_ = 0;
  std::uint64_t group_from_ = 0, drained_from_ = 0;  // clocks
  bool is_at_bias_ = false, needs_page_ = true;

  // A panel's bias waits until the results of the panel before have left the tile.
  bool bias_is_coming_ = false, bias_is_in_use_ = false;
  std::uint64_t bias_waits_from_ = 0;
  std::deque<std::uint64_t> bias_spent_at_;
};

}  // namespace mxhw::detail
