#include "gen/units/status.hpp"

#include <array>

namespace mxhw::gen {
namespace {

struct Flag {
  const char* name;
  Expr Status::*field;
  const char* meaning;
};

// In the order of out_flags, from bit 0.
constexpr std::array<Flag, 6> fields{
    {{"nan", &Status::nan, "a NaN was met"},
     {"pos_inf", &Status::positive_infinity, "+Inf was met"},
     {"neg_inf", &Status::negative_infinity, "-Inf was met"},
     {"too_long", &Status::too_long, "the run has too many beats"},
     {"clamped_up", &Status::clamped_up, "a scale below the base was raised to it"},
     {"clamped_down", &Status::clamped_down, "a scale above the range was lowered"}}};

}  // namespace

Status Status::from(const Bundle& bundle) {
  Status status;
  for (const auto& [name, field, meaning] : fields) status.*field = bundle.at(name);
  return status;
}

Bundle Status::bundle() const {
  Bundle all;
  for (const auto& [name, field, meaning] : fields) all[name] = described(this->*field, meaning);
  return all;
}

Status operator|(const Status& a, const Status& b) {
  Status either;
  for (const auto& [name, field, meaning] : fields) either.*field = a.*field | b.*field;
  return either;
}

Status Status::only_if(const Expr& condition) const {
  Status kept;
  for (const auto& [name, field, meaning] : fields) kept.*field = this->*field & condition;
  return kept;
}

Status Status::with_overflow(const Expr& overflow, const Expr& sign) const {
  return *this | Status{.positive_infinity = overflow & ~sign & ~negative_infinity,
                        .negative_infinity = overflow & sign & ~positive_infinity};
}

Status Status::resolved(Module& module) const {
  const Expr positive = module.wire("has_pos_inf", positive_infinity);
  const Expr negative = module.wire("has_neg_inf", negative_infinity);
  Status status = *this;
  status.nan = module.wire("is_nan", nan | too_long | (positive & negative));
  status.positive_infinity = module.wire("is_pos_inf", positive & ~status.nan);
  status.negative_infinity = module.wire("is_neg_inf", negative & ~status.nan);
  return status;
}

Expr Status::flags() const {
  Expr word = zeros(0);
  for (const auto& [name, field, meaning] : fields) word = concat({this->*field, word});
  return described(resize(word, 8), "0 NaN, 1 +Inf, 2 -Inf, 3 run too long, 4 clamped up, 5 clamped down");
}

Expr float_word(const Expr& sign, const Expr& magnitude, const Expr& is_nan, const Expr& is_infinite) {
  const Expr is_special = is_nan | is_infinite;
  const Expr mantissa = magnitude.low(magnitude.width() - 8) & ~is_special;
  return concat({sign & ~is_nan, magnitude.top(8) | is_special, mantissa.top(1) | is_nan,
                 mantissa.low(mantissa.width() - 1)});
}

}  // namespace mxhw::gen
