// What the engine's TLM targets share.
#pragma once

#include <cstdint>
#include <cstring>
#include <systemc>
#include <tlm>

namespace mxhw::systemc::detail {

inline constexpr unsigned half_bytes = 4;

// A register may be accessed whole, or in halves.
template <typename Engine>
tlm::tlm_response_status check_access(const tlm::tlm_generic_payload& payload, const Engine& engine) {
  const std::uint64_t offset = payload.get_address();
  const unsigned length = payload.get_data_length();
  const std::uint64_t alignment = length == half_bytes ? half_bytes : 2 * half_bytes;
  if (offset > UINT32_MAX || !engine.read(static_cast<std::uint32_t>(offset)) || offset % alignment != 0)
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  // An initiator that never sets the streaming width leaves it 0, and means a plain access.
  const bool is_stream = payload.get_streaming_width() != 0 && payload.get_streaming_width() < length;
  if (length != alignment || is_stream) return tlm::TLM_BURST_ERROR_RESPONSE;
  return payload.get_byte_enable_ptr() != nullptr ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE
                                                  : tlm::TLM_OK_RESPONSE;
}

// write(offset, half) gives the response to each half that is written.
template <typename Engine, typename Write>
void access_halves(tlm::tlm_generic_payload& payload, const Engine& engine, const Write& write) {
  for (unsigned done = 0; done < payload.get_data_length(); done += half_bytes) {
    const auto offset = static_cast<std::uint32_t>(payload.get_address() + done);
    std::uint32_t half = engine.read(offset).value_or(0);
    if (payload.is_read()) std::memcpy(payload.get_data_ptr() + done, &half, half_bytes);
    if (!payload.is_write()) continue;
    std::memcpy(&half, payload.get_data_ptr() + done, half_bytes);
    const tlm::tlm_response_status status = write(offset, half);
    if (status != tlm::TLM_OK_RESPONSE) payload.set_response_status(status);
  }
}

inline void describe(tlm::tlm_generic_payload& payload, tlm::tlm_command command, std::uint64_t address,
                     std::uint8_t* bytes, std::size_t size) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(bytes);
  payload.set_data_length(static_cast<unsigned>(size));
  payload.set_streaming_width(static_cast<unsigned>(size));
}

// Any process may make an access, and a signal may have only one writer, so an event tells that one.
inline void notify_soon(sc_core::sc_event& event) {
  if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
    event.notify();
  } else {
    event.notify(sc_core::SC_ZERO_TIME);
  }
}

}  // namespace mxhw::systemc::detail
