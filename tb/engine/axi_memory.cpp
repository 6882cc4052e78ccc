#include "tb/engine/axi_memory.hpp"

#include <fmt/format.h>

#include "tb/device.hpp"

namespace mxhw::tb {
namespace {

constexpr std::uint64_t okay = 0;
constexpr std::uint64_t slave_error = 2;

}  // namespace

Channel::Channel(const Layout& layout, const std::string& prefix)
    : valid(layout.field(prefix + "valid")),
      ready(layout.field(prefix + "ready")),
      layout_(layout),
      prefix_(prefix) {
  for (const Port& port : layout.ports) {
    if (port.name.starts_with(prefix) && port.name != prefix + "ready")
      signals_.push_back(layout.field(port.name));
  }
}

bool Channel::is_taken(const Word* inputs, const Word* outputs) {
  if (offered_.empty() && valid.get(outputs) == 0) return false;
  Words now;
  for (const Field& field : signals_) {
    for (std::size_t word = 0; word < field.words(); ++word)
      now.push_back(outputs[field.first_word + word] & field.mask(word));
  }
  if (!offered_.empty() && now != offered_)
    throw Mismatch(fmt::format("what {}valid offered changed before it was taken", prefix_));
  const bool is_ready = ready.get(inputs) != 0;
  offered_ = is_ready ? Words() : now;
  return is_ready;
}

AxiMemory::AxiMemory(const Layout& layout, BenchMemory& memory, std::uint64_t seed)
    : contents(&memory),
      random_(seed),
      ar_(layout, "m_axi_ar"),
      r_(layout, "m_axi_r"),
      aw_(layout, "m_axi_aw"),
      w_(layout, "m_axi_w"),
      b_(layout, "m_axi_b"),
      read_data_(r_.signal("data")),
      read_response_(r_.signal("resp")),
      read_last_(r_.signal("last")),
      write_data_(w_.signal("data")),
      write_strobes_(w_.signal("strb")),
      write_last_(w_.signal("last")),
      word_bytes_(write_strobes_.width),
      word_(word_bytes_) {}

void AxiMemory::drive(Word* inputs) {
  if (pace.stalls && random_.one_in(100)) {
    patience_ = random_.pick({0, 10, 50, 85});
    is_serial_ = random_.one_in(3);
  }
  if (!offers_word_ && !reads_.empty() && reads_.front().due <= clock_ && !waits()) offer_word(inputs);
  r_.valid.set(inputs, offers_word_ ? 1 : 0);
  const bool is_taken_up = pace.stalls && is_serial_ && offers_word_;
  ar_.ready.set(inputs, waits() ? 0 : 1);
  for (const Channel* channel : {&aw_, &w_}) channel->ready.set(inputs, is_taken_up || waits() ? 0 : 1);
  if (!offers_response_ && !responses_.empty() && responses_.front().due <= clock_ && !waits()) {
    offers_response_ = true;
    b_.signal("resp").set(inputs, responses_.front().is_good ? okay : slave_error);
  }
  b_.valid.set(inputs, offers_response_ ? 1 : 0);
}

void AxiMemory::offer_word(Word* inputs) {
  const Pending& burst = reads_.front();
  const bool is_good = contents->read(burst.address, word_.data(), word_bytes_);
  for (std::uint64_t byte = 0; byte < word_bytes_; ++byte)
    read_data_.set_bits(inputs, static_cast<int>(8 * byte), 8, is_good ? word_[byte] : random_.next());
  read_response_.set(inputs, is_good ? okay : slave_error);
  read_last_.set(inputs, burst.words == 1 ? 1 : 0);
  offers_word_ = true;
}

AxiMemory::Pending AxiMemory::burst_on(const Channel& channel, const Word* outputs) {
  Pending burst{channel.signal("addr").get(outputs), channel.signal("len").get(outputs) + 1,
                clock_ + 1 + pace.latency};
  if (burst.address % page_bytes + burst.words * word_bytes_ > page_bytes)
    throw Mismatch(fmt::format("the burst at {:#x} crosses a 4 KiB boundary", burst.address));
  if (burst.address % word_bytes_ != 0 || 1U << channel.signal("size").get(outputs) != word_bytes_ ||
      channel.signal("burst").get(outputs) != 1 || channel.signal("id").get(outputs) != 0)
    throw Mismatch(
        fmt::format("the burst at {:#x} is not of whole words in a row, with the ID 0", burst.address));
  requests.push_back({&channel == &aw_, burst.address, burst.words});
  return burst;
}

void AxiMemory::sample(const Word* inputs, const Word* outputs) {
  if (offers_word_ && r_.ready.get(outputs) != 0) {
    offers_word_ = false;
    reads_.front().address += word_bytes_;
    if (--reads_.front().words == 0) reads_.pop_front();
  }
  if (offers_response_ && b_.ready.get(outputs) != 0) {
    offers_response_ = false;
    // A write takes effect as late as it may.
    for (const auto& [address, value] : responses_.front().written) contents->write(address, &value, 1);
    responses_.pop_front();
  }
  if (ar_.is_taken(inputs, outputs)) reads_.push_back(burst_on(ar_, outputs));
  if (aw_.is_taken(inputs, outputs)) addresses_.push_back(burst_on(aw_, outputs));
  if (w_.is_taken(inputs, outputs)) words_.emplace_back(outputs, outputs + write_last_.first_word + 1);
  if (!addresses_.empty() && !words_.empty() && !waits()) write_word();
  ++clock_;
}

void AxiMemory::write_word() {
  Pending& burst = addresses_.front();
  const Word* outputs = words_.front().data();
  if ((write_last_.get(outputs) != 0) != (burst.words == 1))
    throw Mismatch("wlast is not on a burst's last word");
  for (int byte = 0; byte < static_cast<int>(word_bytes_); ++byte) {
    if (write_strobes_.get_bits(outputs, byte, 1) == 0) continue;
    const std::uint64_t address = burst.address + byte;
    if (!contents->is_output(address))
      throw Mismatch(fmt::format("the byte at {:#x} was written, and is no part of the output", address));
    const auto value = static_cast<std::uint8_t>(write_data_.get_bits(outputs, 8 * byte, 8));
    burst.written.emplace_back(address, value);
    burst.is_good = burst.is_good && contents->answers(address, 1);
  }
  words_.pop_front();
  burst.address += word_bytes_;
  if (--burst.words > 0) return;
  responses_.push_back({.due = clock_ + 1 + pace.latency + pace.write_delay,
                        .is_good = burst.is_good,
                        .written = std::move(burst.written)});
  addresses_.pop_front();
}

}  // namespace mxhw::tb
