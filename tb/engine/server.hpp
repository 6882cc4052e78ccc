// The engine's RTL as a device for another program, with which it shares a file as its memory.
#pragma once

#include "tb/simulate.hpp"

namespace mxhw::tb {

// Prints "ready". Then, for each line of standard input with a list's address and its number of jobs, it runs
// that list and prints its cycles. Throws Error for a list that does not end as done.
void serve_lists(const gen::Design& design, const SimOptions& options, const std::filesystem::path& memory,
                 std::uint64_t latency);

}  // namespace mxhw::tb
