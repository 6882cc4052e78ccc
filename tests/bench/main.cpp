// The model's speed beside ggml's and OpenBLAS's, in one process.
#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mxhw/mxhw.hpp>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "ggml.hpp"
#include "openblas.hpp"
#include "table.hpp"

namespace mxhw::bench {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Floats = std::vector<float>;

constexpr std::size_t run_length = 4096;
constexpr Shape in_cache{16, run_length};
constexpr Shape in_memory{4096, run_length};
constexpr Shape one_run{1, run_length};

constexpr std::size_t size_of(Shape shape) { return shape.rows * shape.cols; }

const char* best_target() {
  if ((hwy::SupportedTargets() & HWY_AVX3_DL) != 0) return "AVX-512 with VNNI";
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

struct Tensor {
  Tensor(const Config& configuration, const float* source, Shape tensor_shape)
      : config(configuration), values(source), shape(tensor_shape) {
    encode();
  }

  void encode() { result = mxhw::encode(config, values, shape, elements.data(), scales.data()); }
  void decode(float* out) const { mxhw::decode(config, view(), out); }
  TensorView view() const {
    return {elements.data(), scales.data(), shape, result.base, result.global_scale};
  }

  TensorView row(std::size_t index) const {
    const std::size_t first = index * blocks_per_row(config, shape.cols);
    return {&elements[first * block_bytes(config)],
            &scales[first],
            {1, shape.cols},
            result.base,
            result.global_scale};
  }

  Config config;
  const float* values;
  Shape shape;
  Bytes elements = Bytes(block_count(config, shape) * block_bytes(config));
  Bytes scales = Bytes(block_count(config, shape));
  EncodeResult result;
};

using Named = std::vector<std::pair<std::string, std::string>>;  // names, and their options

Named other_encodings() {
  Named all{{"mxfp4, E4M4", "--scale-mantissa 4"},
            {"mxfp4, E4M4, K = 16", "--scale-mantissa 4 --block-size 16"},
            {"nvfp4", "--format nvfp4"},
            {"nvfp4_e5m3", "--format nvfp4_e5m3"},
            {"mxfp8_e4m3, E4M4", "--format mxfp8_e4m3 --scale-mantissa 4"}};
  for (const Format& format : formats()) {
    if (format != mxfp4)
      all.emplace_back(format.name, fmt::format("--format {} --scale-bits 4", format.name));
  }
  return all;
}

class Benchmark {
 public:
  Benchmark(Ggml ggml, OpenBlas blas, std::string wanted)
      : ggml_(std::move(ggml)), blas_(std::move(blas)), table_(std::move(wanted)) {
    std::mt19937 engine(1);
    std::normal_distribution<float> normal;
    for (float& value : values_) value = normal(engine);
    ggml_encode(in_memory);
    ggml_.quantize_q8(activations(), ggml_activations_.data(), run_length);
    check_ggml_dot();
    check_sgemm();
  }

  void run() {
    fmt::print("\nmxhw on {}, beside {} and {}.\nM/s is millions of elements, or of products, a second.\n",
               best_target(), ggml_.variant, blas_.description);
    // A shared machine is slow for seconds at a time, so each row's turns are spread over the whole run.
    for (int pass = 0; pass < 12; ++pass) {
      for (const int scale_bits : {4, 8}) mxfp4_against_ggml(scale_bits);
      other_formats();
      other_macs();
      square_products();
      layer_products();
      block_by_block();
      scaling("by the wall clock", CLOCK_MONOTONIC);
      scaling("by all threads' CPU time", CLOCK_PROCESS_CPUTIME_ID);
    }
    table_.print();
  }

 private:
  const float* activations() const { return &values_[values_.size() - run_length]; }

  void ggml_encode(Shape shape) {
    ggml_.quantize_mxfp4(values_.data(), ggml_weights_.data(), size_of(shape));
  }

  void ggml_dots() {
    for (std::size_t row = 0; row < in_cache.rows; ++row) {
      const std::uint8_t* weights = &ggml_weights_[row * run_length / 32 * Ggml::mxfp4_block_bytes];
      ggml_.dot_mxfp4_q8(run_length, &out_[row], 0, weights, 0, ggml_activations_.data(), 0, 1);
    }
  }

  // A peer that was set up wrongly could be fast or slow for no reason.
  void check_ggml_dot() {
    ggml_.dequantize_mxfp4(ggml_weights_.data(), out_.data(), run_length);
    double expected = 0;
    for (std::size_t i = 0; i < run_length; ++i) expected += out_[i] * activations()[i];
    ggml_dots();
    if (std::abs(out_[0] - expected) > 0.05 * std::abs(expected)) {
      throw Error("ggml's dot gives a wrong result");
    }
  }

  void check_sgemm() {
    blas_.multiply(values_.data(), 2, activations(), 1, run_length, out_.data());
    double expected = 0;
    for (std::size_t i = 0; i < run_length; ++i) expected += values_[run_length + i] * activations()[i];
    if (std::abs(out_[1] - expected) > 1e-3 * std::abs(expected)) throw Error("sgemm gives a wrong result");
  }

  void against_ggml_dot(const Contender& ours) {
    table_.compare(size_of(in_cache), ours, {"ggml dot", [&] { ggml_dots(); }});
  }

  enum class Calls { one_for_all, one_a_run };

  void mac(const Config& config, const float* weights, const std::string& remark = "",
           Calls calls = Calls::one_for_all) {
    const Tensor a(config, weights, in_cache);
    const Tensor b(config.operand_b(), activations(), one_run);
    std::vector<TensorView> rows;
    for (std::size_t row = 0; row < in_cache.rows; ++row) rows.push_back(a.row(row));
    const auto work = [&] {
      if (calls == Calls::one_for_all) return matmul(config, a.view(), b.view(), out_.data());
      for (std::size_t row = 0; row < in_cache.rows; ++row) matmul(config, rows[row], b.view(), &out_[row]);
    };
    const std::string name = fmt::format("MAC, {} by {}, {}{}", a.config.format.name, b.config.format.name,
                                         get_option(config, "acc"), remark);
    against_ggml_dot({name, work});
  }

  void both_macs(Config config, const float* weights, const std::string& remark = "",
                 Calls calls = Calls::one_for_all) {
    for (const Accumulator acc : {Accumulator::fp32, Accumulator::exact}) {
      config.acc = acc;
      mac(config, weights, remark, calls);
    }
  }

  void mxfp4_against_ggml(int scale_bits) {
    table_.start_section(fmt::format("MXFP4, {} scale bits", scale_bits));
    Config config;
    config.scale_bits = scale_bits;
    Tensor small(config, values_.data(), in_cache);
    Tensor large(config, values_.data(), in_memory);
    const std::size_t count = size_of(in_memory);
    table_.compare(size_of(in_cache), {"Encode, in cache", [&] { small.encode(); }},
                   {"ggml encode", [&] { ggml_encode(in_cache); }});
    table_.compare(count, {"Encode, 2^24 floats", [&] { large.encode(); }},
                   {"memcpy", [&] { std::memcpy(out_.data(), values_.data(), count * sizeof(float)); }});
    table_.compare(
        count, {"Decode, 2^24 floats", [&] { large.decode(out_.data()); }},
        {"ggml decode", [&] { ggml_.dequantize_mxfp4(ggml_weights_.data(), out_.data(), count); }});
    both_macs(config, values_.data());
    both_macs(config, values_.data(), ", a call a run", Calls::one_a_run);
    config.format_b = mxint8;
    both_macs(config, values_.data());
  }

  void other_formats() {
    for (const auto& [shape, where] :
         {std::pair(in_cache, "in cache"), std::pair(in_memory, "2^24 floats")}) {
      table_.start_section(fmt::format("Other formats, {}", where));
      Tensor peer(parse_config("--scale-bits 4"), values_.data(), shape);
      for (const auto& [name, options] : other_encodings()) {
        if (!table_.wants("Encode " + name) && !table_.wants("Decode " + name)) continue;
        Tensor ours(parse_config(options), values_.data(), shape);
        table_.compare(size_of(shape), {"Encode " + name, [&] { ours.encode(); }},
                       {"mxfp4 encode", [&] { peer.encode(); }});
        table_.compare(size_of(shape), {"Decode " + name, [&] { ours.decode(out_.data()); }},
                       {"mxfp4 decode", [&] { peer.decode(out_.data()); }});
      }
    }
  }

  void other_macs() {
    table_.start_section("Other MACs, 8 scale bits");
    // Blocks of such different sizes that an FP32 sum really rounds.
    Floats uneven(values_.begin(), values_.begin() + size_of(in_cache));
    for (std::size_t i = 0; i < uneven.size(); ++i) uneven[i] = std::ldexp(uneven[i], i / 32 % 20);
    both_macs(Config(), uneven.data(), ", uneven blocks");
    Config config;
    mac(parse_config("--acc truncate"), values_.data());
    both_macs(parse_config("--format-b mxfp8"), values_.data());
    for (const Format& format : formats()) {
      config.format = format;
      if (format != mxfp4) both_macs(config, values_.data());
    }
  }

  // A times B's transpose, with each accumulator named.
  void products(const Named& pairs, const std::vector<std::string>& accumulators, const float* values_a,
                Shape shape_a, std::size_t rows_b) {
    const Shape shape_b{rows_b, shape_a.cols};
    const float* values_b = &values_[values_.size() - size_of(shape_b)];
    const auto sgemm = [&] {
      blas_.multiply(values_a, shape_a.rows, values_b, rows_b, shape_a.cols, out_.data());
    };
    for (const auto& [pair, options] : pairs) {
      for (const std::string& acc : accumulators) {
        const std::string name = fmt::format("Product, {}, {}", pair, acc);
        if (!table_.wants(name)) continue;
        const Config config = parse_config(fmt::format("{} --acc {}", options, acc));
        const Tensor a(config, values_a, shape_a);
        const Tensor b(config.operand_b(), values_b, shape_b);
        table_.compare(size_of(shape_a) * rows_b,
                       {name, [&] { matmul(config, a.view(), b.view(), out_.data()); }}, {"sgemm", sgemm});
      }
    }
  }

  void square_products() {
    table_.start_section("768 x 768 x 256, 4- and 5-bit exponents");
    const std::string narrow = " --scale-bits 4 --scale-bits-b 5";
    products({{"mxfp4", narrow},
              {"mxfp4, E4M4 by E5M3", "--scale-mantissa 4 --scale-mantissa-b 3"},
              {"mxfp4, E4M4", "--scale-mantissa 4"},
              {"nvfp4", "--format nvfp4"},
              {"nvfp4_e5m3", "--format nvfp4_e5m3"},
              {"mxfp4 by mxint8", "--format-b mxint8" + narrow},
              {"mxint4", "--format mxint4" + narrow},
              {"mxint4, E4M4", "--format mxint4 --scale-mantissa 4"},
              {"mxint4 by mxint6", "--format mxint4 --format-b mxint6" + narrow},
              {"mxint6", "--format mxint6" + narrow},
              {"mxint8", "--format mxint8" + narrow},
              {"mxfp6_e2m3", "--format mxfp6_e2m3" + narrow},
              {"mxfp6_e3m2", "--format mxfp6_e3m2" + narrow},
              {"mxfp4 by mxfp8_e4m3", "--format-b mxfp8_e4m3" + narrow},
              {"mxfp8_e4m3", "--format mxfp8_e4m3" + narrow},
              {"mxfp8_e5m2", "--format mxfp8_e5m2" + narrow}},
             {"fp32", "exact"}, values_.data(), {768, 768}, 256);
    products({{"mxfp4", narrow}}, {"truncate"}, values_.data(), {768, 768}, 256);
    products({{"mxfp4, E8M0", ""},
              {"nvfp4", "--format nvfp4"},
              {"mxfp8_e4m3, E8M0", "--format mxfp8_e4m3"},
              {"mxfp8_e5m2, E8M0", "--format mxfp8_e5m2"}},
             {"blackwell"}, values_.data(), {768, 768}, 256);
    products({{"mxfp4, adapter", "--scale-adapter widen" + narrow}}, {"fp32"}, values_.data(), {768, 768},
             256);
  }

  // As in a language model, a few of the activations' channels are far larger than the rest.
  void layer_products() {
    table_.start_section("512 x 768 x 3072, with outliers");
    const Shape tokens{512, 768};
    Floats uneven(values_.begin(), values_.begin() + size_of(tokens));
    for (std::size_t i = 0; i < uneven.size(); i += tokens.cols / 4) uneven[i] *= 200;
    products({{"mxfp4, E8M0", ""},
              {"mxfp4, E4M4", "--scale-mantissa 4"},
              {"nvfp4", "--format nvfp4"},
              {"nvfp4_e5m3", "--format nvfp4_e5m3"},
              {"mxfp8_e4m3 by mxfp4", "--format mxfp8_e4m3 --format-b mxfp4"}},
             {"fp32", "exact"}, uneven.data(), tokens, 3072);
    products({{"mxfp4, E8M0", ""}, {"mxfp8_e4m3, E8M0", "--format mxfp8_e4m3"}}, {"blackwell"}, uneven.data(),
             tokens, 3072);
  }

  void block_by_block() {
    table_.start_section("One block at a time, MXFP4, fp32");
    const Config config;
    const Tensor tensor(config, values_.data(), in_cache);
    const std::size_t blocks = tensor.scales.size();
    Bytes codes(size_of(in_cache));
    std::vector<std::uint32_t> words(4 * blocks);
    for (std::size_t i = 0; i < blocks; ++i)
      unpack_elements(config, &tensor.elements[i * 16], &codes[i * 32]);
    std::memcpy(words.data(), tensor.elements.data(), tensor.elements.size());

    Mac mac(config);
    const auto add_blocks = [&] {
      for (std::size_t a = 0, b = blocks - 1; a < blocks; ++a, --b) {
        mac.add({&codes[a * 32], tensor.scales[a]}, {&codes[b * 32], tensor.scales[b]});
      }
      mac.finish();
    };
    against_ggml_dot({"Mac::add", add_blocks});

    CycleModel unit(Unit::mac, config);
    unit.set("in_valid", 1);
    unit.set("out_ready", 1);
    const std::size_t a_elems = unit.port("a_elems"), a_scale = unit.port("a_scale");
    const std::size_t b_elems = unit.port("b_elems"), b_scale = unit.port("b_scale");
    const auto send_beats = [&] {
      for (std::size_t a = 0, b = blocks - 1; a < blocks; ++a, --b) {
        unit.set_words(a_elems, &words[a * 4]);
        unit.set_words(b_elems, &words[b * 4]);
        unit.set(a_scale, tensor.scales[a]);
        unit.set(b_scale, tensor.scales[b]);
        unit.tick();
      }
    };
    against_ggml_dot({"CycleModel of mac, a beat a tick", send_beats});
  }

  void scaling(const std::string& measure, clockid_t clock) {
    table_.start_section("Matrix multiply, " + measure, clock);
    const Config config;
    const Tensor matrix(config, values_.data(), {1024, run_length});
    const auto on = [&](int threads) {
      return [&, threads] { matmul(config, matrix.view(), matrix.view(), out_.data(), nullptr, threads); };
    };
    for (int threads = 2; threads <= static_cast<int>(std::thread::hardware_concurrency()); threads *= 2) {
      table_.compare(1024 * size_of(matrix.shape),
                     {fmt::format("1024 x 4096 x 1024, {} threads", threads), on(threads)},
                     {clock == CLOCK_MONOTONIC ? "1 thread" : "1 thread's", on(1)});
    }
  }

  Ggml ggml_;
  OpenBlas blas_;
  Table table_;
  Floats values_ = Floats(size_of(in_memory));
  Floats out_ = Floats(size_of(in_memory));
  Bytes ggml_weights_ = Bytes(size_of(in_memory) / 32 * Ggml::mxfp4_block_bytes);
  Bytes ggml_activations_ = Bytes(run_length / 32 * Ggml::q8_block_bytes);
};

}  // namespace
}  // namespace mxhw::bench

int main(int argc, char** argv) try {
  if (argc != 5) throw mxhw::Error("usage: mxhw_bench GGML_FOLDER OPENBLAS_LIBRARY best|avx2 PART_OF_A_ROW");
  // OpenBLAS chooses its kernels once, so each instruction set takes a run of its own.
  const bool is_avx2 = std::string(argv[3]) == "avx2";
  if (is_avx2 && (hwy::SupportedTargets() & HWY_AVX3) == 0) return 0;  // the best was no more than that
  if (is_avx2) hwy::SetSupportedTargetsForTest(HWY_AVX2);
  mxhw::bench::Benchmark({argv[1], is_avx2 ? "libggml-cpu-haswell" : "libggml-cpu-"},
                         {argv[2], is_avx2 ? "Haswell" : ""}, argv[4])
      .run();
} catch (const std::exception& failure) {
  fmt::print(stderr, "mxhw_bench: {}\n", failure.what());
  return 2;
}
