#include <array>
#include <mxhw/error.hpp>
#include <mxhw/mac.hpp>
#include <type_traits>
#include <vector>

#include "model/reference/accumulator.hpp"
#include "model/reference/mac_bytes.hpp"
#include "model/reference/scale.hpp"
#include "model/reference/steps.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw {

using namespace detail::reference;

namespace {

struct BlockSum {
  Int128 sum = 0;
  int exponent = 0;  // of the sum's unit
  std::uint8_t flags = 0;
};

// Every code of a format, unpacked once. A code's bits above the format's width are ignored.
struct Elements {
  explicit Elements(const Format& format) : unit_exponent(format.unit_exponent()) {
    for (std::uint32_t code = 0; code < numbers.size(); ++code) {
      const Number& number = numbers[code] = unpack(format, code);
      if (number.kind != Kind::finite) continue;
      const auto magnitude =
          static_cast<std::int64_t>(number.significand << (number.exponent - unit_exponent));
      units[code] = number.negative ? -magnitude : magnitude;
    }
  }

  int unit_exponent;
  std::array<Number, 256> numbers;
  std::array<std::int64_t, 256> units{};  // 0 for NaN and the infinities
};

const Elements& elements_of(const Format& format) {
  static const std::vector<Format>& known = formats();
  // Never destroyed, so that a host's own static objects can use the model to the end.
  static const auto& tables = *new std::vector<Elements>(known.begin(), known.end());
  const auto found = std::find(known.begin(), known.end(), format.has_float_scale() ? mxfp4 : format);
  return tables.at(static_cast<std::size_t>(found - known.begin()));
}

BlockSum block_sum(const Config& config, const std::uint8_t* a, const std::uint8_t* b) {
  const Format& format_b = config.format_b ? *config.format_b : config.format;
  const Elements& of_a = elements_of(config.format);
  const Elements& of_b = elements_of(format_b);
  Int128 sum = 0;
  std::uint8_t flags = 0;
  for (int i = 0; i < config.block_size; ++i) {
    sum += Int128{of_a.units[a[i]]} * of_b.units[b[i]];
  }
  const bool has_specials = config.format.specials != Specials::none || format_b.specials != Specials::none;
  for (int i = 0; has_specials && i < config.block_size; ++i) {
    flags |= flag_of(multiply(of_a.numbers[a[i]], of_b.numbers[b[i]]));
  }
  return {sum, of_a.unit_exponent + of_b.unit_exponent, resolve_specials(flags)};
}

// A pair of finite blocks' terms in a GPU's sum. `scale` is the product of their scales.
void add_terms(const Config& config, const std::uint8_t* a, const std::uint8_t* b, const Number& scale,
               SteppingAccumulator& accumulator) {
  const detail::StepSpec step = detail::accumulator_of(config).step;
  const Format& format_b = config.format_b ? *config.format_b : config.format;
  const Elements& of_a = elements_of(config.format);
  const Elements& of_b = elements_of(format_b);
  // The instructions take one kind of scale on both sides.
  const int scales_exponent = scale.exponent + 2 * detail::scale_of(config).mantissa_bits;
  const auto term_of_product = [&](int i) -> StepTerm {
    const Number product = multiply(of_a.numbers[a[i]], of_b.numbers[b[i]]);
    const auto magnitude = static_cast<std::int32_t>(product.significand);
    return {product.negative ? -magnitude : magnitude, product.exponent + scale.exponent,
            product.exponent + config.format.mantissa_bits + format_b.mantissa_bits + scales_exponent,
            magnitude != 0};
  };
  const auto term_of_group = [&](int first) {
    StepTerm term{0, of_a.unit_exponent + of_b.unit_exponent + scale.exponent, scales_exponent};
    for (int i = first; i < first + step.group; ++i) {
      const auto product = static_cast<std::int32_t>(of_a.units[a[i]] * of_b.units[b[i]] *
                                                     static_cast<std::int64_t>(scale.significand));
      term.value += product;
      term.takes_part = term.takes_part || product != 0;
    }
    return term;
  };
  for (int first = 0; first < config.block_size; first += step.group)
    accumulator.add(step.counts_elements() ? term_of_product(first) : term_of_group(first));
}

// One run of a MAC. Only the configured accumulator is used.
class Run {
 public:
  Run(int term_bits, const detail::StepSpec& step, std::uint32_t start_bits = 0)
      : truncating_(term_bits), stepping_(step, start_bits) {}

  void add(const Config& config, const std::uint8_t* a_elements, const std::uint8_t* b_elements,
           const BlockScale& a, const BlockScale& b) {
    const BlockSum block = block_sum(config, a_elements, b_elements);
    const Number scale = multiply(a.value, b.value);
    flags_ |= block.flags | a.flags | b.flags | flag_of(scale);
    if (scale.is_zero() && block.flags != 0) flags_ |= flag_nan;  // NVFP4's scale of zero, times an infinity
    if (detail::accumulator_of(config).is_too_long(++blocks_)) flags_ |= flag_too_long | flag_nan;
    // After a NaN or an infinity no finite term matters, and none may overflow the accumulator.
    if ((flags_ & (flag_nan | flag_positive_infinity | flag_negative_infinity)) != 0) return;

    const Int128 term = block.sum * scale.significand;
    const int exponent = block.exponent + scale.exponent;
    switch (config.acc) {
      case Accumulator::fp32:
        return rounding_.add(term, exponent);
      case Accumulator::exact:
        return exact_.add(term, exponent);
      case Accumulator::truncate:
        return truncating_.add(term, exponent);
      case Accumulator::blackwell:
        return add_terms(config, a_elements, b_elements, scale, stepping_);
    }
  }

  MacResult result(const Config& config) const {
    switch (config.acc) {
      case Accumulator::exact:
        return mac_result(exact_.value(), flags_);
      case Accumulator::truncate:
        return mac_result(truncating_.value(), flags_);
      case Accumulator::blackwell:
        return with_own_nan(config, mac_result(stepping_.value(), flags_));
      case Accumulator::fp32:
        break;
    }
    return mac_result(rounding_.value(), flags_);
  }

 private:
  std::int64_t blocks_ = 0;
  std::uint8_t flags_ = 0;
  RoundingAccumulator rounding_;
  FixedPoint exact_;
  TruncatingAccumulator truncating_;
  SteppingAccumulator stepping_;
};

}  // namespace

DotResult dot(const Config& config, const std::uint8_t* a_elements, const std::uint8_t* b_elements) {
  const BlockSum block = block_sum(config, a_elements, b_elements);
  return {static_cast<std::uint64_t>(block.sum), static_cast<std::int64_t>(block.sum >> 64), block.flags};
}

struct Mac::State {
  Config config;
  detail::OperandSpec a = detail::operand_a(config);
  detail::OperandSpec b = detail::operand_b(config);
  int term_bits = detail::term_bits(config);
  detail::StepSpec step = detail::accumulator_of(config).step;
  Run run{term_bits, step};
};

Mac::Mac(const Config& config) {
  detail::validate_one_pair(config);
  elements_of(config.format);  // fills the tables, so that no beat allocates
  state_ = std::make_unique<State>(State{config});
}

Mac::Mac(const Mac& other) : state_(std::make_unique<State>(*other.state_)) {}

Mac& Mac::operator=(const Mac& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

Mac::~Mac() = default;

void Mac::start(std::uint32_t bits) {
  if (!detail::accumulator_of(state_->config).adds_in_steps())
    throw Error("only --acc blackwell starts a run from a given value; the others start from +0");
  state_->run = Run(state_->term_bits, state_->step, bits);
}

void Mac::add(const BlockView& a, const BlockView& b) {
  state_->run.add(state_->config, a.elements, b.elements, block_scale(state_->a, a),
                  block_scale(state_->b, b));
}

MacResult Mac::finish() {
  const MacResult result = state_->run.result(state_->config);
  state_->run = Run(state_->term_bits, state_->step);
  return result;
}

static_assert(std::is_trivially_copyable_v<Run>);

std::string detail::MacBytes::save(const Mac& mac) {
  return {reinterpret_cast<const char*>(&mac.state_->run), sizeof(Run)};
}

void detail::MacBytes::restore(Mac& mac, std::string_view saved) {
  if (saved.size() != sizeof(Run)) throw Error("these bytes are not the saved state of a MAC");
  std::memcpy(&mac.state_->run, saved.data(), sizeof(Run));
}

}  // namespace mxhw
