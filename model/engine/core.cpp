#include "model/engine/core.hpp"

#include <mxhw/error.hpp>
#include <utility>

namespace mxhw::detail {
namespace {

namespace at = engine_register;

constexpr std::uint64_t most_jobs = 1 << 24;

const Run* pointer_to(const std::optional<Run>& run) { return run ? &*run : nullptr; }

}  // namespace

EngineCore::EngineCore(const Config& config, int address_bits, bool computes)
    : registers(config, address_bits),
      config_(config),
      shape_(config),
      computes_(computes),
      reader_(shape_),
      writer_(shape_),
      parts_(shape_, config.stages, computes) {}

void EngineCore::start() {
  for (const std::uint32_t count : {at::start, at::flags, at::compute_cycles, at::stalled_cycles,
                                    at::bytes_read, at::bytes_written, at::interrupt})
    registers[count] = 0;
  registers[at::status] = engine_status::busy;
  outcome_ = engine_status::done;
  failure.clear();
  accesses = {};
  entry_ = 0;
  step_ = Step::asking;
  const std::uint64_t list = registers[at::list];
  if (registers[at::list_length] == 0) return plan();
  if (list % engine_entry_bytes != 0 || list >> (registers.address_bits() - 1) > 1 ||
      registers[at::list_length] > most_jobs)
    fail(engine_status::bad_job, "a list must lie at a multiple of 256 bytes, and have at most 2^24 jobs");
}

void EngineCore::fail(std::uint32_t status, std::string cause) {
  outcome_ = status;
  failure = std::move(cause);
  step_ = status == engine_status::bad_job ? Step::finishing : Step::stopping;
}

// From the next clock on, which is `clock`.
void EngineCore::plan() {
  try {
    fetched_ = std::make_shared<Job>(shape_, Plan(config_, shape_, registers));
    planned_at_ = clock + fetched_->plan.clocks - 1;
    step_ = Step::planning;
  } catch (const Error& error) {
    fail(engine_status::bad_job,
         (entry_ > 0 ? "job " + std::to_string(entry_) + " of the list: " : "") + error.what());
  }
}

bool EngineCore::tick() { return step_ == Step::stopping ? wind_down() : work(); }

bool EngineCore::wind_down() {
  writer_.abandon();
  const bool ends = reader_.is_quiet() && writer_.is_quiet();
  if (reader_.tick(nullptr, 0, true, clock).has_word) registers[at::bytes_read] += shape_.word_bytes;
  if (writer_.tick(nullptr, {}, clock).has_error)
    fail(engine_status::bus_error, "the memory answered a write with an error");
  ++registers[at::stalled_cycles];
  ++clock;
  if (!ends) return false;
  parts_ = Parts(shape_, config_.stages, computes_);
  fetched_ = computed_ = nullptr;
  registers[at::status] = outcome_;
  registers[at::interrupt] = 1;
  step_ = Step::idle;
  return true;
}

// The first group of tokens goes before the weights, and later groups after them.
std::optional<Run> EngineCore::fetch(BufferUse& a, BufferUse& b, bool& claims_quantiser) {
  WeightsWalker& of_a = parts_.a_walker;
  TokensWalker& of_b = parts_.b_walker;
  const bool has_room = reader_.has_room();
  const Turn turn = std::exchange(parts_.turn, Turn{});
  if (step_ == Step::asking && has_room && !parts_.loader.has_floats())
    return Run{registers[at::list] + entry_ * engine_entry_bytes, engine_entry_bytes};
  if (step_ != Step::fetching) return std::nullopt;

  const bool asks = has_room && (turn.is_of_b ? of_b.wants() : of_a.wants());
  const std::optional<Run> run = asks ? std::optional(turn.is_of_b ? of_b.run() : of_a.run()) : std::nullopt;
  parts_.turn = {
      of_b.is_locked(turn.b_is_granted) ||
          (!of_a.is_locked(turn.a_is_granted) && (of_b.is_urgent() || (!of_a.is_urgent() && of_b.wants()))),
      asks && !turn.is_of_b, asks && turn.is_of_b};
  a.reserves = of_a.tick(parts_.weights.room(), turn.a_is_granted);
  if (!of_b.is_active()) return run;
  const bool may_quantise = fetched_->plan.has(engine_mode::quantise)
                                ? computed_ == fetched_ && parts_.loader.has_room_to_store()
                                : !parts_.store.claims_quantiser();
  const TokensWalker::Reservation reserved = of_b.tick(parts_.tokens.room(), may_quantise, turn.b_is_granted);
  b.reserves = reserved.slots;
  claims_quantiser = reserved.claims_quantiser;
  return run;
}

// Each part decides from the others as they were before this clock, so the order of these steps matters.
bool EngineCore::work() {
  auto& [a_walker, b_walker, turn, loader, weights, tokens, feeder, pages, store] = parts_;
  const Outlook outlook{!store.is_idle(), a_walker.is_active() || b_walker.is_active(), loader.has_floats(),
                        reader_.has_room()};
  BufferUse a, b;
  bool claims_quantiser = false;
  const std::optional<Run> read = fetch(a, b, claims_quantiser);

  const Loader::Taken taken = loader.take(reader_, weights, tokens, a, b, clock);
  const bool entry_has_come = taken.ends_run && reader_.run()->kind == ReadKind::entry;
  if (entry_has_come) registers.load_entry(reader_.bytes());
  if (taken.ends_run && !entry_has_come && computes_) fetched_->receive(*reader_.run(), reader_.bytes());
  const bool buffers_beat = loader.has_beat(clock) && !fetched_->plan.has(engine_mode::quantise) &&
                            !loader.is_buffering() && tokens.is_free();
  b.writes = b.writes || buffers_beat;

  ++registers[feeder.tick(weights, tokens, a, b, pages, clock) ? at::compute_cycles : at::stalled_cycles];
  const Store::Events stored =
      store.tick(pages, writer_, {outlook.has_floats, loader.has_outgoing(clock)}, clock);
  if (stored.run) registers[at::bytes_written] += stored.run->bytes;
  if (stored.is_stored) {
    ++registers[at::start];
    registers[at::flags] |= computed_->flags;
  }

  loader.tick(claims_quantiser, buffers_beat, stored.has_sent_floats, clock);
  weights.tick(a);
  tokens.tick(b);
  for (const auto& [use, count] : {std::pair{&a, accesses.data()}, {&b, &accesses[1]}}) {
    count->reads += use->reads ? 1 : 0;
    count->writes += use->writes ? 1 : 0;
  }
  const Reader::Events reading = reader_.tick(pointer_to(read), taken.chunk, false, clock);
  const Writer::Events writing = writer_.tick(pointer_to(stored.run), stored.piece, clock);
  if (reading.has_word) registers[at::bytes_read] += shape_.word_bytes;

  ++clock;
  control(outlook, entry_has_come);
  if (reading.has_error) fail(engine_status::bus_error, "the memory answered a read with an error");
  if (writing.has_error) fail(engine_status::bus_error, "the memory answered a write with an error");
  return reading.offers || writing.offers;
}

void EngineCore::control(const Outlook& outlook, bool entry_has_come) {
  switch (step_) {
    case Step::asking:
      if (outlook.has_room && !outlook.has_floats) step_ = Step::loading;
      return;
    case Step::loading:
      if (!entry_has_come) return;
      ++entry_;
      return plan();
    case Step::planning:
      if (clock > planned_at_) step_ = Step::waiting;
      return;
    case Step::waiting:
      if (outlook.is_computing && fetched_->plan.reads(computed_->plan.output)) return;
      if (!fetched_->plan.has(engine_mode::quantise)) parts_.a_walker.start(fetched_->plan);
      parts_.b_walker.start(fetched_->plan);
      parts_.loader.start(fetched_->plan);
      step_ = Step::fetching;
      return;
    case Step::fetching:
      if (computed_ == fetched_ && !outlook.is_fetching)
        step_ = entry_ == registers[at::list_length] ? Step::finishing : Step::asking;
      if (computed_ == fetched_ || outlook.is_computing) return;
      computed_ = fetched_;
      if (!computed_->plan.has(engine_mode::quantise)) parts_.feeder.start(computed_->plan, clock - 1);
      return parts_.store.start(*computed_);
    case Step::finishing:
      if (!outlook.is_computing) step_ = Step::stopping;
      return;
    case Step::idle:
    case Step::stopping:
      return;
  }
}

std::optional<Burst> EngineCore::take_burst() {
  std::optional<Burst> read = reader_.take_burst();
  return read ? std::move(read) : writer_.take_burst();
}

void EngineCore::answer(std::uint64_t id, const std::uint8_t* bytes, bool is_error) {
  if (!(id % 2 == 0 ? reader_.answer(id, bytes, is_error, computes_) : writer_.answer(id, is_error)))
    throw Error("no burst with the ID " + std::to_string(id) + " awaits an answer");
}

}  // namespace mxhw::detail
