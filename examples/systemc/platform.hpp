// A small system: a host that programs the accelerator, and the memory that the accelerator works from.
#pragma once

#include <cstring>
#include <mxhw/systemc/matmul_target.hpp>
#include <stdexcept>
#include <vector>

using Accelerator = mxhw::systemc::MatmulTarget;

// It gives 16 bytes a clock.
class Memory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::vector<std::uint8_t> bytes;

  Memory(const sc_core::sc_module_name& name, const sc_core::sc_time& period)
      : sc_module(name), period_(period) {
    socket.register_b_transport(this, &Memory::access);
  }

  // Appends data, in no time, and returns its address, which is that of a whole word.
  std::uint64_t place(const std::vector<std::uint8_t>& data) {
    bytes.resize((bytes.size() + 63) / 64 * 64);
    bytes.insert(bytes.end(), data.begin(), data.end());
    return bytes.size() - data.size();
  }

 private:
  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const std::uint64_t address = payload.get_address();
    const unsigned size = payload.get_data_length();
    if (address > bytes.size() || size > bytes.size() - address) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), &bytes[address], size);
    if (payload.is_write()) std::memcpy(&bytes[address], payload.get_data_ptr(), size);
    const unsigned clocks = (size + 15) / 16;
    delay += period_ * clocks;
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  sc_core::sc_time period_;
};

class Platform : public sc_core::sc_module {
 public:
  const sc_core::sc_time period{1, sc_core::SC_NS};
  sc_core::sc_time elapsed;  // the host's own time, which runs ahead of the kernel's

  Platform(const sc_core::sc_module_name& name, const mxhw::Config& config)
      : sc_module(name), engine_(config), config_(config), accelerator_("accelerator", config, period) {
    host_.bind(accelerator_.registers);
    accelerator_.memory.bind(memory_.socket);
  }

  // For an accelerator with lists of formats: the indices to choose, and the pair of formats that they are.
  void choose_formats(int a, int b, const mxhw::Config& chosen) {
    write(Accelerator::a_format, a);
    write(Accelerator::b_format, b);
    config_ = chosen;
    formats_ = {a, b};
  }

  std::uint64_t read(std::uint64_t offset) { return access(tlm::TLM_READ_COMMAND, offset, 0); }
  void write(std::uint64_t offset, std::uint64_t value) { access(tlm::TLM_WRITE_COMMAND, offset, value); }

  tlm::tlm_response_status send(tlm::tlm_generic_payload& payload) {
    host_->b_transport(payload, elapsed);
    return payload.get_response_status();
  }

  // A times the transpose of B, both with rows of `depth` values.
  std::vector<float> multiply(const std::vector<float>& a, const std::vector<float>& b, std::size_t depth,
                              std::uint32_t mode = mxhw::engine_mode::fp32) {
    load(mxhw::Operand::weights, a, {a.size() / depth, depth});
    load(mxhw::Operand::tokens, b, {b.size() / depth, depth});
    std::vector<float> product(a.size() / depth * (b.size() / depth));
    const std::uint64_t output = memory_.place(std::vector<std::uint8_t>(product.size() * sizeof(float)));
    write(Accelerator::depth, depth);
    write(Accelerator::output, output);
    write(Accelerator::out_stride, b.size() / depth * sizeof(float));
    write(Accelerator::mode, mode | mxhw::engine_mode::tiled);
    write(Accelerator::start, 1);
    std::memcpy(product.data(), &memory_.bytes[output], product.size() * sizeof(float));
    return product;
  }

 private:
  void load(mxhw::Operand operand, const std::vector<float>& values, mxhw::Shape shape) {
    // B's first four registers are in the order of A's, `bank` bytes further on.
    const bool is_a = operand == mxhw::Operand::weights;
    const std::uint64_t bank = is_a ? 0 : Accelerator::b_elements - Accelerator::a_elements;
    const mxhw::Config config = is_a ? config_ : config_.operand_b();
    const int format = is_a ? formats_.first : formats_.second;
    std::vector<std::uint8_t> scales(mxhw::block_count(config, shape));
    std::vector<std::uint8_t> elements(scales.size() * mxhw::block_bytes(config));
    const auto encoded = mxhw::encode(config, values.data(), shape, elements.data(), scales.data());
    const mxhw::TiledLayout layout = mxhw::tiled_layout(engine_, operand, shape, format);
    const std::uint64_t address =
        memory_.place(mxhw::tile(engine_, operand, {elements.data(), scales.data(), shape}, format));
    write(bank + Accelerator::a_elements, address);
    write(bank + Accelerator::a_scales, address + layout.scales);
    write(is_a ? Accelerator::a_stride : Accelerator::b_stride, layout.stride);
    if (config.format.has_float_scale()) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, &encoded.global_scale, sizeof bits);
      write(bank + Accelerator::a_global_scale, bits);
    } else {
      write(bank + Accelerator::a_base, encoded.base);
    }
    write(bank + Accelerator::a_rows, shape.rows);
  }

  std::uint64_t access(tlm::tlm_command command, std::uint64_t offset, std::uint64_t value) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    if (send(payload) != tlm::TLM_OK_RESPONSE) throw std::runtime_error(payload.get_response_string());
    return value;
  }

  mxhw::Config engine_;
  mxhw::Config config_;  // with the chosen formats
  std::pair<int, int> formats_;
  tlm_utils::simple_initiator_socket<Platform> host_{"host"};
  Accelerator accelerator_;
  Memory memory_{"memory", period};
};
