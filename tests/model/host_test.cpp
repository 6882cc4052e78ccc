// What a host program relies on: its floating-point settings, threads, allocation and errors.
#include <cfenv>
#include <cstdlib>
#include <future>

#include "tests/catch.hpp"
#include "tests/model/data.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

using namespace mxhw;
using namespace mxhw::test;

namespace {

thread_local std::size_t allocations = 0;

Words exercise(unsigned seed) { return seeded_results(seed, 40); }

// Made before the library's first call, so destroyed after any static object that the library makes.
const struct UsesTheModelAtExit {
  ~UsesTheModelAtExit() {
    const std::uint8_t three = 5;
    Mac mac(parse_config("--block-size 1"));
    mac.add({&three, 127}, {&three, 127});
    if (mac.finish().value() != 9) std::abort();
  }
} uses_the_model_at_exit;

}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

TEST_CASE("the host's rounding mode changes nothing, and is left as found") {
  const Words expected = exercise(10);
  const int mode = GENERATE(FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO);
  std::fesetround(mode);
  std::feclearexcept(FE_ALL_EXCEPT);
  const Words actual = exercise(10);
  const int raised = std::fetestexcept(FE_ALL_EXCEPT);
  const int mode_after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK((actual == expected));
  CHECK(raised == 0);
  CHECK(mode_after == mode);
}

#ifdef __x86_64__
TEST_CASE("flush-to-zero and trapping change nothing, and are left as found") {
  const Words expected = exercise(11);
  const unsigned original = _mm_getcsr();
  const unsigned hostile = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON | _MM_ROUND_UP;
  _mm_setcsr(hostile);
  const Words actual = exercise(11);
  const unsigned after = _mm_getcsr();
  _mm_setcsr(original);
  CHECK((actual == expected));
  CHECK(after == hostile);
}
#endif

TEST_CASE("calls from many threads agree", "[threads]") {
  std::vector<std::future<Words>> workers(4);
  for (auto& worker : workers) worker = std::async(std::launch::async, exercise, 12);
  const Words expected = exercise(12);
  for (auto& worker : workers) CHECK((worker.get() == expected));
}

TEST_CASE("the matrix multiply is A times B transposed, on any number of threads", "[threads]") {
  const Config config;
  const Encoded a = encoded(config, {1, 2, 3, 4}, {2, 2});
  const Encoded b = encoded(config, {1, 0, 0, 1, 2, -1}, {3, 2});
  Floats out(6);
  matmul(config, a.view(), b.view(), out.data(), nullptr, GENERATE(1, 2, 4, 100));
  CHECK(out == Floats{1, 2, 0, 3, 4, 2});
}

TEST_CASE("nothing is allocated for a block") {
  const Config config =
      parse_config(GENERATE("--scale-bits 4 --acc exact", "--scale-mantissa 4", "--format nvfp4"));
  const Shape shape{4, 4100};
  Floats values = Random(13).gaussian(shape.rows * shape.cols);
  Encoded tensor = encoded(config, values, shape);
  Floats out(1);
  TensorView row = tensor.view();
  row.shape.rows = 1;
  Bytes codes(32);
  Mac mac(config);
  CycleModel array(Unit::array, config);

  const std::size_t before = allocations;
  scan(config, values.data(), shape);
  encode(config, values.data(), shape, tensor.elements.data(), tensor.scales.data());
  decode(config, tensor.view(), values.data());
  matmul(config, row, row, out.data());
  const BlockView block{codes.data(), encode_block(config, values.data(), codes.data(), 120).scale, 120};
  decode_block(config, block, values.data());
  mac.add(block, block);
  mac.finish();
  for (const char* name : {"in_valid", "in_last", "out_ready"}) array.set(name, 1);
  for (int edge = 0; edge < 10; ++edge) array.tick();
  array.get("out_data");
  const std::size_t made = allocations - before;
  CHECK(made == 0);
  CHECK(before > 0);
}

TEST_CASE("empty tensors are allowed") {
  const Config config = parse_config("--scale-bits 4");
  CHECK(encode(config, nullptr, {3, 0}, nullptr, nullptr).base == 0);
  CHECK(scan(config, nullptr, {0, 5}).empty());
  Floats out{1, 1};
  matmul(config, {nullptr, nullptr, {2, 0}}, {nullptr, nullptr, {1, 0}}, out.data());
  CHECK(bits_of(out) == Words{0, 0});
}

TEST_CASE("a shape whose sizes would overflow is refused before anything is read") {
  constexpr std::size_t half = std::size_t{1} << (4 * sizeof(std::size_t));
  const Shape shape = GENERATE(Shape{2, SIZE_MAX}, Shape{SIZE_MAX, 2}, Shape{half, half},
                               Shape{1, SIZE_MAX / 4 + 1}, Shape{SIZE_MAX / 128, 1});
  const Config config = parse_config(GENERATE("--block-size 256", "--format nvfp4"));
  float value = 0;
  std::uint8_t byte = 0;
  std::uint16_t bf16 = 0;
  const TensorView tensor{&byte, &byte, shape};
  const auto is_refused = Catch::EndsWith("is too large for any buffer");
  CHECK_THROWS_WITH(scan(config, &value, shape), is_refused);
  CHECK_THROWS_WITH(finite_amax(&value, shape), is_refused);
  CHECK_THROWS_WITH(encode(config, &value, shape, &byte, &byte), is_refused);
  CHECK_THROWS_WITH(decode(config, tensor, &value), is_refused);
  CHECK_THROWS_WITH(decode(config, tensor, &bf16), is_refused);
  CHECK_THROWS_WITH(matmul(config, tensor, tensor, &value), is_refused);
  const TensorView tall{&byte, &byte, {half, 1}};
  CHECK_THROWS_AS(matmul(config, tall, tall, &value), Error);
}

TEST_CASE("bad arguments are named") {
  Config config;
  const Encoded a = encoded(config, {1, 2}, {1, 2});
  const Encoded b = encoded(config, {1, 2, 3}, {1, 3});
  float out = 0;
  CHECK_THROWS_WITH(matmul(config, a.view(), b.view(), &out),
                    Catch::StartsWith("A has 2 columns and B has 3"));
  CHECK_THROWS_WITH(matmul(config, a.view(), a.view(), &out, nullptr, 0),
                    Catch::StartsWith("threads must be"));
  CHECK_THROWS_WITH(matmul(config, a.view(), a.view(), nullptr), "the buffer of results is null");
  CHECK_THROWS_WITH(scan(config, nullptr, {1, 1}), "the buffer of values is null");
  CHECK_THROWS_WITH(encoded(parse_config("--scale-bits 4 --scale-adapter narrow"), {1}, {1, 1}),
                    Catch::StartsWith("--scale-adapter narrow reads E8M0"));
  config.block_size = 0;
  CHECK_THROWS_WITH(decode(config, a.view(), &out), Catch::StartsWith("--block-size"));
  CHECK_THROWS_AS(Mac(config), Error);
}
