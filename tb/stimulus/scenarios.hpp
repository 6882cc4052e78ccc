// What is worth feeding each unit.
#pragma once

#include <memory>

#include "tb/pins.hpp"
#include "tb/random.hpp"

namespace mxhw::tb {

class Scenarios {
 public:
  Scenarios(Unit unit, const Config& unit_config, std::uint64_t seed)
      : config(unit_config), layout(unit, unit_config), random(seed) {}
  Scenarios(const Scenarios&) = delete;
  Scenarios& operator=(const Scenarios&) = delete;
  virtual ~Scenarios() = default;

  // Cases too long for a test of `vectors` random beats are left out.
  virtual void add_directed(Beats& beats, std::uint64_t vectors) = 0;

  // The directed cases that are too many to hold at once, a batch for each call. Adds nothing after the last.
  virtual void add_next_series(Beats& /*beats*/, std::uint64_t /*vectors*/) {}

  // One whole run; for a stateless unit, one beat.
  virtual void add_random_run(Beats& beats) = 0;

 protected:
  // Whether there is room for cases that visit each lane in turn.
  bool visits_lanes(std::uint64_t vectors) const {
    return vectors / 32 >= static_cast<unsigned>(config.block_size);
  }

  const Config config;
  const Layout layout;
  Random random;
};

std::unique_ptr<Scenarios> make_scenarios(Unit unit, const Config& config, std::uint64_t seed);

// Its cases.
std::unique_ptr<Scenarios> field_scenarios(Unit unit, const Config& config, std::uint64_t seed);
std::unique_ptr<Scenarios> span_scenarios(const Config& config, std::uint64_t seed);
std::unique_ptr<Scenarios> quant_scenarios(const Config& config, std::uint64_t seed);
// Under --rotate: blocks whose rotation is what `plain` gives, and blocks that try the rotation itself.
std::unique_ptr<Scenarios> rotation_scenarios(const Config& config, std::uint64_t seed,
                                              std::unique_ptr<Scenarios> plain);
std::unique_ptr<Scenarios> adjust_scenarios(const Config& config, std::uint64_t seed);
std::unique_ptr<Scenarios> dequant_scenarios(const Config& config, std::uint64_t seed);
std::unique_ptr<Scenarios> product_scenarios(Unit unit, const Config& config, std::uint64_t seed);
// For a unit with format ports: every pair of formats' own scenarios, mixed run by run.
std::unique_ptr<Scenarios> format_scenarios(Unit unit, const Config& config, std::uint64_t seed);

}  // namespace mxhw::tb
