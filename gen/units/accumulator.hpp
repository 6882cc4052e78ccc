// The accumulators. Each is a step, which every cell has, and a read-out, which cells may share.
#pragma once

#include <memory>

#include "gen/arith/float.hpp"
#include "gen/units/status.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::gen {

// One block product, sum * 2^scale, on its way into an accumulator.
struct Addend {
  Expr sum;    // of the block's products, times the scales' significands
  Expr scale;  // the two scales' exponents and the scale offset
  Status status;
  Expr is_first;
  // Under --double-rate, for the exact accumulator:
  Expr has_two_blocks = 0;
  Expr second_sum{};
  Expr second_scale{};
  // For a GPU's sum, which has Terms' items in place of `sum`, and their shared exponent as `scale`:
  Bundle terms{};
  Expr start = 0;  // of the run, in FP32
};

class AccumulatorDesign {
 public:
  virtual ~AccumulatorDesign() = default;

  virtual std::string description() const = 0;
  // Whether its state is the result already, so that the read-out has no logic to keep quiet.
  virtual bool holds_fp32() const { return false; }
  // What is added to every block's scales. An accumulator that takes the bases here has none to apply later.
  virtual Expr scale_offset(const Expr& /*bases*/) const { return 0; }
  // What the read-out is given for the bases. They come early, so work on them is free here.
  virtual Expr prepare_bases(Module& /*module*/, const Expr& bases, const Bundle& /*state*/) const {
    return bases;
  }
  // Returns the state, a Status among it, as the read-out sees it. All zeros must read out as +0.
  virtual Bundle step(Module& module, const Addend& addend) const = 0;
  virtual Result read_out(Module& module, const Bundle& state, const Expr& bases) const = 0;
};

std::unique_ptr<AccumulatorDesign> fp32_accumulator(const Config& config);
std::unique_ptr<AccumulatorDesign> exact_accumulator(const Config& config);
std::unique_ptr<AccumulatorDesign> truncating_accumulator(const Config& config);
std::unique_ptr<AccumulatorDesign> stepping_accumulator(const Config& config);

// The biased FP32 exponent of one unit of an addend whose scales' bases and exponents are all 0.
int unit_exponent_at_code_zero(const Config& config);

// A register of the loop, which reads as zero on a run's first beat.
class RunRegister {
 public:
  RunRegister(Module& module, const std::string& name, int width, const Expr& is_first,
              const std::string& meaning);
  const Expr& so_far() const { return so_far_; }
  Expr close(const Expr& next);

 private:
  Module module_;
  std::string name_;
  Expr state_;
  Expr so_far_;
};

// Keeps each bit that a beat raises until the run ends. `overflow` and `sign` are those of this step's sum.
Bundle keep_status(Module& module, const Addend& addend, const Expr& overflow = 0, const Expr& sign = 0);

}  // namespace mxhw::gen
