// The arithmetic from its definitions, in doubles and MPFR. It takes nothing from the library but a format's
// name.
#pragma once

#include "tests/model/data.hpp"

namespace mxhw::test::oracle {

// Exact, and NaN or infinite for those codes.
double element(const Format& format, unsigned code);

int scale_code(const Config& config, double amax);

// What a field means, without NVFP4's g.
double scale(const Config& config, int field, int base);

// The field for a finite block under a scale with a mantissa or NVFP4's, found by trying every scale.
ScaleResult nearest_field(const Config& config, double amax, int base, double global_scale);

// The code nearest to value / scale, found by trying every code.
unsigned nearest_code(const Config& config, double value, double scale = 1);

// Rounded to nearest even, as FP32 bits; a BF16 result is in the top half.
std::uint32_t round_to(FloatType type, double value);

// The result of a run without a scale adapter.
MacResult mac(const Config& config, const Encoded& a, const Encoded& b);

}  // namespace mxhw::test::oracle
