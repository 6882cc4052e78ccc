// What `mxhw encode` prints.
#pragma once

#include <cstdio>
#include <string>

#include "checkpoint/conversion/encode.hpp"

namespace mxhw::io {

std::string encode_report(const Selection& selection, const Encoded& encoded);

// Every scale and element is listed. They are encoded again as they are printed, so that memory stays
// bounded.
void print_encode_json(std::FILE* out, const Selection& selection, const Encoded& encoded);

}  // namespace mxhw::io
