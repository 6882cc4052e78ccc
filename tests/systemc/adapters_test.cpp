// SystemC elaborates once in a process, so one test case builds everything and then checks each part.
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "tests/catch.hpp"
// The hosts' macros come after other people's headers, and before ours.
#include "tests/model/hosts/macros.h"
// Ours.
#include <mxhw/systemc/pin_model.hpp>
#include <mxhw/systemc/timed_target.hpp>

#include "examples/systemc/platform.hpp"

// The SystemC library refers to this, though Catch2's main never calls it.
int sc_main(int, char**) { return 1; }

namespace {

using namespace mxhw;
using Catch::Contains;
using systemc::Pin;

constexpr std::size_t a_rows = 5;
constexpr std::size_t b_rows = 6;
constexpr std::size_t depth = 70;  // three blocks, the last one short

// Row r holds 2^r in A, and 3 * 2^-r in B, which every format represents exactly.
void check_product(Platform& platform) {
  std::vector<float> a;
  std::vector<float> b;
  for (std::size_t row = 0; row < a_rows; ++row) a.insert(a.end(), depth, std::ldexp(1.0F, row));
  for (std::size_t row = 0; row < b_rows; ++row) b.insert(b.end(), depth, 3 / std::ldexp(1.0F, row));
  const std::vector<float> product = platform.multiply(a, b, depth);
  for (std::size_t i = 0; i < product.size(); ++i) {
    CHECK(product[i] == depth * a[i / b_rows * depth] * b[i % b_rows * depth]);
  }
}

void check_refusals(Platform& platform) {
  CHECK_THROWS_WITH(platform.read(0x78), Contains("ADDRESS_ERROR"));
  CHECK_THROWS_WITH(platform.read(0x04), Contains("ADDRESS_ERROR"));
  CHECK_THROWS_WITH(platform.write(Accelerator::flags, 0), Contains("COMMAND_ERROR"));
  platform.write(Accelerator::a_scales, 1 << 30);
  CHECK_THROWS_WITH(platform.write(Accelerator::start, 1), Contains("GENERIC_ERROR"));
}

tlm::tlm_response_status send(Platform& platform, tlm::tlm_command command, std::uint64_t offset, void* data,
                              unsigned length, unsigned streaming_width) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(offset);
  payload.set_data_ptr(static_cast<unsigned char*>(data));
  payload.set_data_length(length);
  payload.set_streaming_width(streaming_width);
  return platform.send(payload);
}

// The platform must have run a job.
void check_access_sizes(Platform& platform) {
  const auto write = [&](std::uint64_t offset, std::uint64_t value, unsigned length, unsigned width) {
    return send(platform, tlm::TLM_WRITE_COMMAND, offset, &value, length, width);
  };
  const std::uint64_t output = platform.read(Accelerator::output);
  CHECK(write(Accelerator::output, 1, 8, 4) == tlm::TLM_BURST_ERROR_RESPONSE);
  CHECK(write(Accelerator::output, 1, 4, 2) == tlm::TLM_BURST_ERROR_RESPONSE);
  CHECK(write(Accelerator::output, 1, 2, 2) == tlm::TLM_BURST_ERROR_RESPONSE);
  CHECK(write(Accelerator::output + 2, 1, 4, 4) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  CHECK(write(Accelerator::flags + 4, 1, 4, 4) == tlm::TLM_COMMAND_ERROR_RESPONSE);
  CHECK(write(Accelerator::output + 4, 7, 4, 4) == tlm::TLM_OK_RESPONSE);
  CHECK(platform.read(Accelerator::output) == (std::uint64_t{7} << 32) + output);

  // That address is outside the memory, so a job fails, which shows which half of `start` runs one.
  CHECK(write(Accelerator::start + 4, 0, 4, 4) == tlm::TLM_OK_RESPONSE);
  CHECK(write(Accelerator::start, 1, 4, 4) == tlm::TLM_GENERIC_ERROR_RESPONSE);
  CHECK(write(Accelerator::output, output, 8, 0) == tlm::TLM_OK_RESPONSE);
  CHECK(write(Accelerator::start, 1, 4, 16) == tlm::TLM_OK_RESPONSE);

  std::array<std::uint32_t, 2> words{0, 99};
  CHECK(send(platform, tlm::TLM_READ_COMMAND, Accelerator::depth, words.data(), 4, 4) ==
        tlm::TLM_OK_RESPONSE);
  CHECK(words == std::array<std::uint32_t, 2>{depth, 99});
}

void check_status_and_mode(Platform& platform) {
  CHECK(platform.multiply({-1, 2}, {3}, 1) == std::vector{-3.0F, 6.0F});
  CHECK(platform.read(Accelerator::status) == engine_status::done);
  CHECK(platform.read(Accelerator::interrupt) == 1);
  platform.write(Accelerator::interrupt, 1);
  CHECK(platform.read(Accelerator::interrupt) == 0);
  CHECK(platform.multiply({-1, 2}, {3}, 1, engine_mode::relu) == std::vector{0.0F, 6.0F});
  platform.write(Accelerator::mode, engine_mode::fp32);  // as a program for untiled operands has it
  CHECK_THROWS_WITH(platform.write(Accelerator::start, 1), Contains("GENERIC_ERROR"));
  CHECK(platform.read(Accelerator::status) == engine_status::bad_job);
  CHECK_THROWS_WITH(platform.write(Accelerator::status, 0), Contains("COMMAND_ERROR"));
  platform.write(Accelerator::mode, engine_mode::tiled);
}

// 5.25 is 6 * 448 * g, where g is 2^-9, and 7.5 is 6 times the scale 1.25.
void check_new_scales(Platform& platform) {
  CHECK(platform.multiply({5.25F, -0.875F}, {7.5F, 2.5F}, 2) == std::vector{5.25F * 7.5F - 0.875F * 2.5F});
  CHECK(platform.read(Accelerator::a_global_scale) == 0x3B000000);
  platform.write(Accelerator::a_global_scale, 0);
  CHECK_THROWS_WITH(platform.write(Accelerator::start, 1), Contains("GENERIC_ERROR"));
}

// The three blocks of a row take two beats in MXFP4, whose port value is 0.
void check_listed_formats(Platform& platform) {
  platform.choose_formats(0, 0, parse_config("--acc exact"));
  check_product(platform);
  CHECK(platform.read(Accelerator::compute_cycles) == 9 * 2);
  platform.choose_formats(7, 0, parse_config("--acc exact --format mxint8 --format-b mxfp4"));
  check_product(platform);
  CHECK(platform.read(Accelerator::compute_cycles) == 9 * 3);
}

// One process starts a job, and another clears its interrupt.
struct TwoProcesses : sc_core::sc_module {
  using SC_CURRENT_USER_MODULE = TwoProcesses;
  Platform platform{"platform", Config{}};
  sc_core::sc_signal<bool> irq{"irq"};
  int interrupts = 0;

  explicit TwoProcesses(const sc_core::sc_module_name& name) : sc_module(name) {
    dynamic_cast<Accelerator&>(*sc_core::sc_find_object("two.platform.accelerator")).irq(irq);
    SC_THREAD(start_job);
    SC_THREAD(handle_interrupt);
  }
  void start_job() {
    platform.write(Accelerator::interrupt_enable, 1);
    platform.multiply({1}, {1}, 1);
  }
  void handle_interrupt() {
    wait(irq.posedge_event());
    ++interrupts;
    platform.write(Accelerator::interrupt, 1);
  }
};

// The timed target on a memory that answers each burst a fixed time later, with any number in flight.
struct TimedSystem : sc_core::sc_module, EngineMemory {
  using SC_CURRENT_USER_MODULE = TimedSystem;
  static constexpr std::uint64_t latency = 40;
  static constexpr std::uint32_t rows = 40;
  static constexpr std::uint32_t output = 4096;

  const sc_core::sc_time period{1, sc_core::SC_NS};
  const Config config = parse_config("--format mxint8 --block-size 4");
  systemc::TimedTarget target{"target", period, {config}};
  tlm_utils::simple_initiator_socket<TimedSystem> host{"host"};
  tlm_utils::simple_target_socket<TimedSystem> memory{"memory"};
  sc_core::sc_signal<bool> irq{"irq"};
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(2 * output);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> job;
  sc_core::sc_time started, ended;
  std::uint32_t status_meanwhile = 0;

  // Every element is 1, and every scale 2, so each sum of four products is 16.
  explicit TimedSystem(const sc_core::sc_module_name& name) : sc_module(name) {
    host.bind(target.registers);
    target.memory.bind(memory);
    target.irq.bind(irq);
    memory.register_nb_transport_fw(this, &TimedSystem::serve);
    const std::vector<std::uint8_t> elements(4 * rows, 64), scales(rows, 128);
    const std::vector<std::uint8_t> tiled =
        tile(config, Operand::weights, {elements.data(), scales.data(), {rows, 4}});
    std::copy(tiled.begin(), tiled.end(), bytes.begin());
    const TiledLayout layout = tiled_layout(config, Operand::weights, {rows, 4});
    namespace at = engine_register;
    job = {{at::a_scales, layout.scales},
           {at::b_scales, layout.scales},
           {at::a_stride, layout.stride},
           {at::a_rows, rows},
           {at::b_rows, 1},
           {at::depth, 4},
           {at::output, output},
           {at::out_stride, 4},
           {at::mode, engine_mode::tiled},
           {at::interrupt_enable, 1},
           {at::start, 1}};
    SC_THREAD(run);
  }

  std::uint32_t access(tlm::tlm_command command, std::uint32_t offset, std::uint32_t value) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    sc_core::sc_time delay;
    host->b_transport(payload, delay);
    return value;
  }

  void run() {
    for (const auto& [offset, value] : job) access(tlm::TLM_WRITE_COMMAND, offset, value);
    started = sc_core::sc_time_stamp();
    wait(20 * period);
    status_meanwhile = access(tlm::TLM_READ_COMMAND, engine_register::status, 0);
    wait(irq.posedge_event());
    ended = sc_core::sc_time_stamp();
  }

  tlm::tlm_sync_enum serve(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                           sc_core::sc_time& delay) {
    payload.is_read() ? read(payload.get_address(), payload.get_data_ptr(), payload.get_data_length())
                      : write(payload.get_address(), payload.get_data_ptr(), payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    delay += (latency + 1) * period;
    return tlm::TLM_COMPLETED;
  }

  bool read(std::uint64_t address, std::uint8_t* place, std::size_t size) override {
    return std::copy_n(&bytes.at(address), size, place) != nullptr;
  }
  bool write(std::uint64_t address, const std::uint8_t* place, std::size_t size) override {
    return std::copy_n(place, size, &bytes.at(address)) != nullptr;
  }
};

void check_timed(TimedSystem& system) {
  std::vector<float> results(TimedSystem::rows);
  std::memcpy(results.data(), &system.bytes[TimedSystem::output], sizeof(float) * results.size());
  CHECK(results == std::vector<float>(TimedSystem::rows, 16));
  CHECK(system.status_meanwhile == engine_status::busy);
  TimedEngine alone({system.config});
  for (const auto& [offset, value] : system.job) alone.write(offset, value);
  alone.finish(&system, TimedSystem::latency);
  CHECK((system.ended - system.started) / system.period == alone.clock());
}

// It has no base.
struct Nvfp4Dequant : systemc::PinModel {
  sc_core::sc_in<Pin<4>> in_elems{"in_elems"};
  sc_core::sc_in<Pin<8>> in_scale{"in_scale"};
  sc_core::sc_out<Pin<32>> out_data{"out_data"};

  explicit Nvfp4Dequant(const sc_core::sc_module_name& name)
      : PinModel(name, Unit::dequant, parse_config("--format nvfp4 --block-size 1 --stages 0")) {
    attach(in_elems, in_scale, out_data);
  }
};

// Its ports take all three types that are wider than a bit.
struct Dot : systemc::PinModel {
  static constexpr int sum_bits = 68;
  sc_core::sc_in<Pin<48>> a_elems{"a_elems"};
  sc_core::sc_in<Pin<48>> b_elems{"b_elems"};
  sc_core::sc_out<Pin<sum_bits>> out_sum{"out_sum"};
  sc_core::sc_out<Pin<8>> out_flags{"out_flags"};

  explicit Dot(const sc_core::sc_module_name& name)
      : PinModel(name, Unit::dot, parse_config("--format mxfp8_e5m2 --block-size 6 --stages 0")) {
    attach(a_elems, b_elems, out_sum, out_flags);
  }
};

}  // namespace

TEST_CASE("the SystemC adapters give the units' results and timing") {
  const Config plain = parse_config("--scale-bits 3 --format-b mxfp6_e2m3 --scale-bits-b 5 --stages 3");
  const Config interleaved = parse_config("--rows 3 --cols 2 --ports 2 --interleave 4 --stages 6");
  Platform plain_platform("plain", plain);
  Platform interleaved_platform("interleaved", interleaved);
  Platform mixed_platform("mixed", parse_config("--format nvfp4 --format-b mxfp4 --scale-mantissa-b 4"));

  const Config listed = parse_config("--format mxfp4+mxint8 --acc exact --double-rate --double-buffer");
  Platform listed_platform("listed", listed);

  TwoProcesses two("two");
  TimedSystem timed("timed");

  Nvfp4Dequant dequant("dequant");
  sc_core::sc_signal<Pin<32>> element("element", 7), scale("scale", 0x3A), value;
  dequant.in_elems(element);
  dequant.in_scale(scale);
  dequant.out_data(value);

  Dot dot("dot");
  sc_core::sc_signal<Pin<48>> elements;
  sc_core::sc_signal<Pin<Dot::sum_bits>> sum;
  sc_core::sc_signal<Pin<8>> flags;
  dot.a_elems(elements);
  dot.b_elems(elements);
  dot.out_sum(sum);
  dot.out_flags(flags);
  sc_core::sc_start(1, sc_core::SC_NS);

  CHECK((two.interrupts == 1 && !two.irq.read()));
  check_product(plain_platform);
  CHECK(plain_platform.read(Accelerator::compute_cycles) == 9 * 3);  // nine tiles of three blocks
  // A has 15 blocks of 16 bytes and 45 bits of scales; B has 18 of 24 bytes and 90 bits. Whole words are
  // read.
  CHECK(plain_platform.read(Accelerator::bytes_read) >= 15 * 16 + 6 + 18 * 24 + 12);
  CHECK(plain_platform.read(Accelerator::bytes_read) % 16 == 0);
  CHECK(plain_platform.elapsed / plain_platform.period >
        plain_platform.read(Accelerator::compute_cycles) + plain_platform.read(Accelerator::stalled_cycles));
  CHECK(plain_platform.read(Accelerator::bytes_written) == a_rows * b_rows * 4);
  check_access_sizes(plain_platform);
  check_status_and_mode(plain_platform);
  check_refusals(plain_platform);
  CHECK(plain_platform.read(Accelerator::status) == engine_status::bus_error);
  check_new_scales(mixed_platform);
  check_listed_formats(listed_platform);
  CHECK(value.read() == 0x40F00000);  // 6 * 1.25

  check_product(interleaved_platform);
  CHECK(interleaved_platform.read(Accelerator::compute_cycles) == 3 * 4 * 3);  // panels, turns, blocks

  // The top two elements are 2^15 and 1, whose squares are 2^62 and 2^32 units of 2^-32.
  elements = 0x783C'0000'0000;
  sc_core::sc_start(1, sc_core::SC_NS);
  CHECK(sum.read().to_uint64() == (std::uint64_t{1} << 62) + (std::uint64_t{1} << 32));
  elements = 0x7C;
  sc_core::sc_start(1, sc_core::SC_NS);
  CHECK(flags.read() == flag_positive_infinity);

  sc_core::sc_start(10, sc_core::SC_US);
  check_timed(timed);
}
