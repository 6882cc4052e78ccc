// Runs a check on each instruction set that the machine has.
#pragma once

#include <hwy/targets.h>

#include <cstdint>
#include <vector>

#include "tests/catch.hpp"

namespace mxhw::test {

// Allows a target and those below it. Better targets have lower bits.
class ForcedTarget {
 public:
  explicit ForcedTarget(std::int64_t target) {
    hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & -target);
  }
  ~ForcedTarget() { hwy::SetSupportedTargetsForTest(0); }
};

template <typename Check>
void on_each_target(Check check) {
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  // Only the panel kernels are built for this one.
  const std::int64_t vnni = hwy::SupportedTargets() & HWY_AVX3_DL;
  if (vnni != 0 && (HWY_TARGETS & vnni) == 0) targets.push_back(vnni);
  for (const std::int64_t target : targets) {
    if (target == HWY_SCALAR || target == HWY_EMU128 || target == HWY_SSSE3)
      continue;  // no kernels of their own
    const ForcedTarget forced(target);
    INFO(hwy::TargetName(target));
    check();
  }
}

}  // namespace mxhw::test
