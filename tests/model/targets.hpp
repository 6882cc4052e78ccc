// Runs a check on each instruction set that the machine has.
#pragma once

#include <hwy/targets.h>

#include <cstdint>

#include "tests/catch.hpp"

namespace mxhw::test {

class ForcedTarget {
 public:
  explicit ForcedTarget(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ~ForcedTarget() { hwy::SetSupportedTargetsForTest(0); }
};

template <typename Check>
void on_each_target(Check check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (target == HWY_SCALAR || target == HWY_EMU128 || target == HWY_SSSE3)
      continue;  // no kernels of their own
    const ForcedTarget forced(target);
    INFO(hwy::TargetName(target));
    check();
  }
}

}  // namespace mxhw::test
