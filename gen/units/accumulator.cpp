#include "gen/units/accumulator.hpp"

#include "gen/units/format_choice.hpp"
#include "gen/units/scale.hpp"

namespace mxhw::gen {

int unit_exponent_at_code_zero(const Config& config) {
  const auto share = [](const OperandSpec& operand) {
    return least_unit_exponent(operand.formats()) + exponent_offset(operand.scale);
  };
  return share(detail::operand_a(config)) + share(detail::operand_b(config)) - e8m0_bias;
}

RunRegister::RunRegister(Module& module, const std::string& name, int width, const Expr& is_first,
                         const std::string& meaning)
    : module_(module),
      name_(name),
      state_(module.loop_register(name, width, meaning)),
      so_far_(module.wire(name + "_so_far", state_ & ~is_first)) {}

Expr RunRegister::close(const Expr& next) { return module_.close(state_, module_.wire(name_ + "_d", next)); }

Bundle keep_status(Module& module, const Addend& addend, const Expr& overflow, const Expr& sign) {
  Bundle state = addend.status.with_overflow(overflow, sign).bundle();
  Bundle so_far = Status().bundle();
  std::map<std::string, RunRegister> registers;
  for (const auto& [name, raised] : state) {
    if (raised.is_zero()) continue;
    so_far[name] =
        registers
            .try_emplace(name, module, "saw_" + name, 1, addend.is_first, meaning_of(raised) + " in this run")
            .first->second.so_far();
  }
  const Bundle next = (Status::from(so_far) | addend.status).with_overflow(overflow, sign).bundle();
  for (auto& [name, kept] : registers) state[name] = kept.close(next.at(name));
  return state;
}

}  // namespace mxhw::gen
