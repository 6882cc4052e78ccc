// Estimates a job's clocks from what holds the hardware up: the bus, the buffers, the drain and the stores.
// It moves no data. Its counts of bytes and of beats are exact.
#include "model/engine/runs.hpp"

namespace mxhw::detail {
namespace {

namespace at = engine_register;
using Count = std::uint64_t;

// In clocks, from the RTL's registers.
constexpr Count fetch_latency = 6;     // from a free slot to the first word, on an idle bus
constexpr Count quickest_range = 3;    // two may be on their way at once
constexpr Count start_and_end = 4;     // of the job, beside its units' latencies
constexpr Count around_a_block = 2;    // of MX output, beside the quantiser's latency and its bytes
constexpr Count rewriting_a_byte = 7;  // of narrow scales

// Each word of scales waits behind the bursts of elements that were asked for before it.
constexpr Count words_on_their_way = 44;
constexpr Count scale_words_at_once = 4;

Count words_under(Count first_bit, Count bits, Count bus_bits) {
  return (first_bit + bits - 1) / bus_bits - first_bit / bus_bits + 1;
}

// One operand's way from memory into its buffer.
class Fetcher {
 public:
  Fetcher(const Config& config, const Job& job, bool is_b)
      : runs_(config, job),
        tensor_(is_b ? job.b : job.a),
        is_b_(is_b),
        bus_bits_(config.bus_bits),
        free_(runs_.slots) {}

  // Claims room for the next chunk, if there is any.
  void plan() {
    scale_clocks_ -= scale_clocks_ > 0 ? 1 : 0;
    if (clocks_left_ > 0) {
      wait_ -= wait_ > 0 ? 1 : 0;
      return;
    }
    while (runs_.is_live() && !runs_.fetches(is_b_)) runs_.next();
    const Count slots = std::min(runs_.beats - beats_done_, runs_.slots / 2);
    if (runs_.is_live() && slots <= free_) return start_chunk(slots);
    wait_ = fetch_latency;
  }

  bool wants_bus() const {
    return clocks_left_ > 0 && wait_ == 0 && (clocks_left_ > 1 || scale_clocks_ <= 1);
  }

  // A chunk's slots fill as its last row comes.
  void use_bus() {
    --clocks_left_;
    unfilled_ = std::min(unfilled_, (clocks_left_ * chunk_slots_ + row_clocks_ - 1) / row_clocks_);
  }

  bool has_beat(const Runs& run) const { return !run.fetches(is_b_) || used_ + unfilled_ < claimed_; }

  void leave_slot(const Runs& run) {
    used_ += run.fetches(is_b_) ? 1 : 0;
    free_ += run.releases(is_b_) ? 1 : 0;
  }

  Count words = 0;

 private:
  void start_chunk(Count slots) {
    const Count row_blocks = blocks_per_row(tensor_.config, tensor_.shape.cols);
    const Count first =
        (is_b_ ? runs_.first_token() : runs_.first_row()) * row_blocks + beats_done_ * runs_.blocks_in_a_beat;
    const Count blocks =
        std::min(slots * runs_.blocks_in_a_beat, row_blocks - beats_done_ * runs_.blocks_in_a_beat);
    const Count rows = is_b_ ? runs_.cols() : runs_.rows();
    const Count ranges = slots == runs_.beats ? 1 : rows;
    const Count block_bits = 8 * block_bytes(tensor_.config);
    const Count scale_bits = tensor_.config.scale_bits;
    for (Count range = 0; range < ranges; ++range) {
      const Count block = first + range * row_blocks;
      const Count count = blocks * rows / ranges;
      const Count of_elements =
          words_under(8 * tensor_.elements + block * block_bits, count * block_bits, bus_bits_);
      const Count of_scales =
          words_under(8 * tensor_.scales + block * scale_bits, count * scale_bits, bus_bits_);
      words += of_elements + of_scales;
      clocks_left_ += std::max({of_elements + of_scales, slots * rows / ranges, quickest_range});
      if (of_elements > words_on_their_way)
        scale_clocks_ += of_scales * words_on_their_way / scale_words_at_once;
    }
    row_clocks_ = std::max<Count>(clocks_left_ / rows, 1);
    unfilled_ = chunk_slots_ = slots;
    claimed_ += slots;
    free_ -= slots;
    beats_done_ = (beats_done_ + slots) % runs_.beats;
    if (beats_done_ == 0) runs_.next();
  }

  Runs runs_;
  const StoredTensor& tensor_;
  bool is_b_;
  Count bus_bits_;
  Count free_;
  Count beats_done_ = 0;
  Count claimed_ = 0, used_ = 0;  // slots since the start
  Count chunk_slots_ = 0, unfilled_ = 0, row_clocks_ = 1, clocks_left_ = 0;
  Count scale_clocks_ = 0;  // until its scales can all have come
  Count wait_ = fetch_latency;
};

// The results' way from the tile to memory.
class Drain {
 public:
  Drain(const Config& config, const Job& job, Count bias_address)
      : runs_(config, job), job_(job), bias_address_(bias_address), bus_bits_(config.bus_bits) {}

  void add_run() { ++runs_waiting_; }
  bool blocks_input() const { return runs_waiting_ > 1; }
  bool is_done() const { return !runs_.is_live() && storing_ == 0; }

  // Returns whether the tile's pipeline moves.
  bool step() {
    storing_ -= storing_ > 0 ? 1 : 0;
    if (runs_waiting_ == 0) return true;
    const bool is_last_of_band = job_.stores(engine_mode::mx) && runs_.ends_band() && sent_ + 1 == real_end();
    if (is_last_of_band && storing_ > 0) return false;
    if (is_last_of_band) store_band();
    const bool moves = ++sent_ % job_.pair.ports == 0;
    // The job does not wait for its last run's padding.
    if (sent_ < (runs_.is_last() ? real_end() : runs_.panel_rows * runs_.panel_cols)) return moves;
    if (job_.has(engine_mode::bias)) {
      const Count bias_words =
          words_under(8 * bias_address_ + 32 * runs_.first_row(), 32 * runs_.rows(), bus_bits_);
      words += bias_words;
      words_due += bias_words;
    }
    sent_ = 0;
    --runs_waiting_;
    runs_.next();
    return moves;
  }

  Count words = 0;      // read
  Count words_due = 0;  // of those, yet to cross the bus
  Count bytes_written = 0;

 private:
  Count real_end() const { return (runs_.rows() - 1) * runs_.panel_cols + runs_.cols(); }

  void store_band() {
    const Config& format = job_.out.config;
    const Count row_blocks = blocks_per_row(format, job_.out.shape.cols);
    storing_ = 1;
    for (Count token = runs_.first_token(); token < runs_.first_token() + runs_.cols(); ++token) {
      const Count block = token * row_blocks + runs_.first_row() / format.block_size;
      const Count scale_bytes = words_under(block * format.scale_bits, format.scale_bits, 8);
      const Count rewritten = format.scale_bits == 8 ? 0 : scale_bytes;
      storing_ += around_a_block + (format.stages - 1) + block_bytes(format) + scale_bytes +
                  rewritten * (rewriting_a_byte - 1);
      words += rewritten;
      words_due += rewritten;
      bytes_written += block_bytes(format) + scale_bytes;
    }
  }

  Runs runs_;
  const Job& job_;
  Count bias_address_;
  Count bus_bits_;
  Count runs_waiting_ = 0, sent_ = 0, storing_ = 0;
};

}  // namespace

void count_as_hardware(const Config& config, EngineRegisters& registers) {
  const Job job(config, registers);
  Runs run(config, job);
  Fetcher a(config, job, false);
  Fetcher b(config, job, true);
  Drain drain(config, job, registers[at::bias]);
  const auto turns = static_cast<Count>(config.interleave);
  Count beats = 0;
  Count clocks = start_and_end + 2 * static_cast<Count>(config.stages);
  for (; !drain.is_done(); ++clocks) {
    const bool has_a = !run.is_live() || a.has_beat(run);
    const bool feeds = run.is_live() && has_a && b.has_beat(run) && !drain.blocks_input();
    if (drain.step() && feeds && ++beats % turns == 0) {
      a.leave_slot(run);
      b.leave_slot(run);
      if (beats / turns % run.beats == 0) {
        run.next();
        drain.add_run();
      }
    }
    a.plan();
    b.plan();
    if (drain.words_due > 0) {
      --drain.words_due;
    } else if (a.wants_bus() && (!has_a || !b.wants_bus())) {
      a.use_bus();
    } else if (b.wants_bus()) {
      b.use_bus();
    }
  }
  registers[at::compute_cycles] = beats;
  registers[at::stalled_cycles] = clocks - beats;
  registers[at::bytes_read] = (a.words + b.words + drain.words) * config.bus_bits / 8;
  if (job.stores(engine_mode::mx)) registers[at::bytes_written] = drain.bytes_written;
}

}  // namespace mxhw::detail
