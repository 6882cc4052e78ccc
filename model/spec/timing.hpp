// What a clocked unit does at its pins, beyond the arithmetic: its reset, its buffer and its pace.
#pragma once

#include <mxhw/unit.hpp>
#include <string>

namespace mxhw::detail {

struct ResetSpec {
  bool is_asynchronous = true;
  bool is_active_low = true;

  std::string port() const { return is_active_low ? "rst_n" : "rst"; }
  std::string description() const {
    return std::string(is_asynchronous ? "asynchronous" : "synchronous") + " reset, active " +
           (is_active_low ? "low" : "high");
  }
};

inline ResetSpec reset_of(const Config& config) {
  return {config.reset == ResetStyle::async_low || config.reset == ResetStyle::async_high,
          config.reset == ResetStyle::async_low || config.reset == ResetStyle::sync_low};
}

// What stands after the last stage. A result passes through an empty buffer in the same clock.
enum class BufferKind {
  none,
  skid,     // one result, and the pipeline holds while it is there
  credits,  // a FIFO with room for every result that has started, so the pipeline never holds
};

struct BufferSpec {
  BufferKind kind = BufferKind::none;
  int depth = 0;
};

// The pins show which it is, so the choice is part of the specification.
BufferSpec buffer_of(Unit unit, const Config& config);

// Whether it takes beats while results drain. With one beat of results there is no drain.
bool overlaps_drain(Unit unit, const Config& config);

// The clocks that each run takes in a stream of them, without stalls.
int clocks_for_run(Unit unit, const Config& config, int beats);

}  // namespace mxhw::detail
