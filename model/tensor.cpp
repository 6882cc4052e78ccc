// The tensor interface: checks the arguments, then runs the vector kernels, or the reference without them.
#include "model/fast/tensor.hpp"

#include <algorithm>
#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "model/fast/float_environment.hpp"
#include "model/fast/multiply.hpp"
#include "model/reference/scale.hpp"
#include "model/tensor_checks.hpp"
#include "model/tuning/rotation.hpp"

namespace mxhw {
namespace {

namespace fast = detail::fast;
namespace reference = detail::reference;

using detail::check_base;
using detail::check_buffer;
using detail::check_tensor;

template <typename Value>
void checked_decode(const Config& config, const TensorView& tensor, Value* values) {
  detail::validate_one_pair(config);
  check_tensor(config, tensor);
  check_buffer(values, tensor.shape, "the buffer of values");
  if (config.rotate) return detail::decode_rotated(config, tensor, values);
  const fast::Kernels* kernels = fast::kernels();
  if (kernels == nullptr || config.scale_adapter != ScaleAdapter::none)
    return reference::decode(config, tensor, values);
  const fast::DefaultFloatEnvironment environment;
  fast::decode(*kernels, config, tensor, values);
}

[[gnu::always_inline]] inline void multiply(const Config& config, const Config& config_b,
                                            const detail::Product& product, const fast::Patch& patch) {
  if (const fast::Kernels* kernels = fast::kernels()) {
    const fast::DefaultFloatEnvironment environment;
    return fast::multiply({*kernels, config, config_b, product}, patch);
  }
  detail::Product row = product;
  for (std::size_t row_a = patch.a.first; row_a < patch.a.end(); ++row_a) {
    row.begin = row_a * product.b.shape.rows + patch.b.first;
    row.end = row.begin + patch.b.count;
    reference::multiply(config, row);
  }
}

// Each thread packs the whole of one operand, so the other, which they divide, is the taller. Where there are
// rows enough, a share is whole tiles.
void multiply_on_threads(const Config& config, const Config& config_b, const detail::Product& product,
                         const fast::Patch& whole, std::size_t threads) {
  const auto side = whole.a.count > whole.b.count ? &fast::Patch::a : &fast::Patch::b;
  const std::size_t rows = (whole.*side).count;
  const std::size_t even_share = fast::round_up(rows, threads) / threads;
  const std::size_t share =
      even_share < 64 ? even_share : fast::round_up(even_share, even_share < 512 ? 16 : 64);
  const auto compute = [&](std::size_t first) {
    fast::Patch patch = whole;
    patch.*side = {first, std::min(share, rows - first)};
    multiply(config, config_b, product, patch);
  };
  std::vector<std::future<void>> workers;
  for (std::size_t first = share; first < rows; first += share) {
    workers.push_back(std::async(std::launch::async, compute, first));
  }
  compute(0);
  for (std::future<void>& worker : workers) worker.get();
}

void checked_matmul(const Config& config, const Config& config_b, const detail::Product& product,
                    int threads) {
  const TensorView& a = product.a;
  const TensorView& b = product.b;
  check_tensor(config, a);
  check_tensor(config_b, b);
  check_buffer(product.out, {a.shape.rows, b.shape.rows}, "the buffer of results");
  if (a.shape.cols != b.shape.cols) {
    throw Error("A has " + std::to_string(a.shape.cols) + " columns and B has " +
                std::to_string(b.shape.cols) + "; they must be equal");
  }
  if (threads < 1) throw Error("threads must be at least 1, not " + std::to_string(threads));

  if (a.shape.rows == 0 || b.shape.rows == 0) return;
  const fast::Patch whole{{0, a.shape.rows}, {0, b.shape.rows}};
  if (threads == 1) return multiply(config, config_b, product, whole);
  multiply_on_threads(config, config_b, product, whole, static_cast<std::size_t>(threads));
}

}  // namespace

NonFiniteBlock::NonFiniteBlock(std::size_t block)
    : Error("block " + std::to_string(block) +
            " holds a NaN or an infinity, which a narrow scale can store only with --scale-nan"),
      block_(block) {}

Span scan(const Config& config, const float* values, Shape shape, BlockInfo* blocks) {
  detail::validate_one_pair(config);
  check_buffer(values, shape, "the buffer of values");
  if (config.rotate) {
    return scan(detail::without_rotation(config), detail::rotated_tensor(config, values, shape).data(),
                detail::padded_shape(config, shape), blocks);
  }
  const fast::Kernels* kernels = fast::kernels();
  if (kernels == nullptr) return reference::scan(config, values, shape, blocks);
  const fast::DefaultFloatEnvironment environment;
  return fast::scan(*kernels, config, values, shape, blocks);
}

EncodeResult encode(const Config& config, const float* values, Shape shape, std::uint8_t* elements,
                    std::uint8_t* scales, std::optional<int> base) {
  return encode(config, values, shape, elements, scales, base, std::nullopt);
}

float finite_amax(const float* values, Shape shape) {
  check_buffer(values, shape, "the buffer of values");
  const fast::Kernels* kernels = fast::kernels();
  return kernels == nullptr ? reference::finite_amax(values, shape)
                            : fast::finite_amax(*kernels, values, shape);
}

float finite_amax(const Config& config, const float* values, Shape shape) {
  if (!config.rotate) return finite_amax(values, shape);
  check_buffer(values, shape, "the buffer of values");
  return finite_amax(detail::rotated_tensor(config, values, shape).data(),
                     detail::padded_shape(config, shape));
}

EncodeResult encode(const Config& config, const float* values, Shape shape, std::uint8_t* elements,
                    std::uint8_t* scales, std::optional<int> base, std::optional<float> global_scale) {
  detail::validate_one_pair(config);
  check_tensor(config, {elements, scales, shape, 0, global_scale.value_or(1)});
  check_buffer(values, shape, "the buffer of values");
  if (config.is_narrow() && config.scale_adapter == ScaleAdapter::narrow) {
    throw Error(
        "--scale-adapter narrow reads E8M0 codes: encode with --scale-bits 8, and take the base from scan");
  }
  check_base(config, base.value_or(0), reference::greatest_base(config));
  if (config.rotate) {
    return encode(detail::without_rotation(config), detail::rotated_tensor(config, values, shape).data(),
                  detail::padded_shape(config, shape), elements, scales, base, global_scale);
  }
  if (!config.format.has_float_scale()) global_scale = 1;
  if (!global_scale)
    global_scale =
        detail::scale_of(config).needs_global_scale() ? global_scale_for(finite_amax(values, shape)) : 1;
  const fast::Kernels* kernels = fast::kernels();
  if (kernels == nullptr)
    return reference::encode(config, values, shape, elements, scales, base, *global_scale);
  const fast::DefaultFloatEnvironment environment;
  return fast::encode(*kernels, config, values, shape, elements, scales, base, *global_scale);
}

void decode(const Config& config, const TensorView& tensor, float* values) {
  checked_decode(config, tensor, values);
}

void decode(const Config& config, const TensorView& tensor, std::uint16_t* bf16_bits) {
  checked_decode(config, tensor, bf16_bits);
}

void matmul(const Config& config, const TensorView& a, const TensorView& b, float* out, std::uint8_t* flags,
            int threads) {
  detail::validate_one_pair(config);
  if (config.rotate && a.shape.cols == b.shape.cols) {
    // A rotated block has no padding.
    detail::check_shape(a.shape);
    TensorView whole_a = a;
    TensorView whole_b = b;
    whole_a.shape.cols = whole_b.shape.cols = detail::padded_shape(config, a.shape).cols;
    return matmul(detail::without_rotation(config), whole_a, whole_b, out, flags, threads);
  }
  // Copying a configuration is a noticeable part of a short call.
  const bool is_b_like_a = !config.format_b && !config.scale_bits_b && !config.scale_mantissa_b;
  if (is_b_like_a) return checked_matmul(config, config, {a, b, out, flags}, threads);
  checked_matmul(config, config.operand_b(), {a, b, out, flags}, threads);
}

}  // namespace mxhw
