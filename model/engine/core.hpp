// The engine's parts, and the control that takes a list of jobs through them. It follows the hardware's
// registers clock by clock, but its arithmetic is the model's own.
#pragma once

#include <memory>
#include <string>

#include "model/engine/loader.hpp"
#include "model/engine/store.hpp"
#include "model/engine/walkers.hpp"

namespace mxhw::detail {

// Of the memories in the engine's signature, in their order.
struct MemoryAccesses {
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
};

class EngineCore {
 public:
  EngineCore(const Config& config, int address_bits, bool computes);
  EngineCore(const EngineCore&) = delete;
  EngineCore& operator=(const EngineCore&) = delete;

  void start();
  bool is_busy() const { return step_ != Step::idle; }
  // One clock of work. Returns whether it offers a new burst, or ends the work.
  bool tick();

  std::optional<Burst> take_burst();
  void answer(std::uint64_t id, const std::uint8_t* bytes, bool is_error);

  EngineRegisters registers;
  std::uint64_t clock = 0;
  std::string failure;
  // Since the start: to the buffers of the weights and of the tokens.
  std::array<MemoryAccesses, 2> accesses{};

 private:
  enum class Step { idle, asking, loading, planning, waiting, fetching, finishing, stopping };

  // Which walk may ask, and which did on the last clock.
  struct Turn {
    bool is_of_b = false;
    bool a_is_granted = false, b_is_granted = false;
  };

  // All that a stop clears.
  struct Parts {
    Parts(const EngineShape& shape, int tile_stages, bool computes)
        : a_walker(shape),
          b_walker(shape),
          loader(shape),
          weights(shape.a),
          tokens(shape.b),
          feeder(shape, tile_stages),
          store(shape, computes) {}

    WeightsWalker a_walker;
    TokensWalker b_walker;
    Turn turn;
    Loader loader;
    BeatBuffer weights, tokens;
    Feeder feeder;
    Pages pages;
    Store store;
  };

  // What the control sees of the parts, as they are before a clock.
  struct Outlook {
    bool is_computing, is_fetching, has_floats, has_room;
  };

  bool work();
  std::optional<Run> fetch(BufferUse& a, BufferUse& b, bool& claims_quantiser);
  void control(const Outlook& outlook, bool entry_has_come);
  void plan();
  bool wind_down();
  void fail(std::uint32_t status, std::string cause);

  Config config_;
  EngineShape shape_;
  bool computes_;
  Reader reader_;
  Writer writer_;
  Parts parts_;
  Step step_ = Step::idle;
  std::uint32_t outcome_ = engine_status::idle;
  std::uint64_t entry_ = 0, planned_at_ = 0;
  std::shared_ptr<Job> fetched_, computed_;
};

}  // namespace mxhw::detail
