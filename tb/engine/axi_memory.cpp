#include "tb/engine/axi_memory.hpp"

#include <fmt/format.h>

#include <utility>

#include "tb/device.hpp"

namespace mxhw::tb {
namespace {

constexpr std::uint64_t okay = 0;
constexpr std::uint64_t slave_error = 2;
constexpr std::uint64_t page_bytes = 4096;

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

AxiMemory::AxiMemory(const Layout& layout, Setup& setup, bool stalls, std::uint64_t seed)
    : setup_(setup),
      stalls_(stalls),
      random_(seed),
      ar_(layout, "m_axi_ar"),
      r_(layout, "m_axi_r"),
      aw_(layout, "m_axi_aw"),
      w_(layout, "m_axi_w"),
      b_(layout, "m_axi_b"),
      word_bytes_(w_.signal("strb").width) {}

bool AxiMemory::answers(std::uint64_t address) const {
  return address + word_bytes_ <= setup_.memory.size() && !setup_.is_faulty(address, word_bytes_);
}

void AxiMemory::drive(Word* inputs) {
  if (stalls_ && random_.one_in(100)) patience_ = random_.pick({0, 10, 50, 85});
  for (const Channel* channel : {&ar_, &aw_, &w_}) channel->ready.set(inputs, waits() ? 0 : 1);
  if (!offered_read_ && !reads_.empty() && !waits()) offer_word(inputs);
  r_.valid.set(inputs, offered_read_ ? 1 : 0);
  if (!offers_response_ && !responses_.empty() && !waits()) {
    offers_response_ = true;
    b_.signal("resp").set(inputs, responses_.front() ? okay : slave_error);
    b_.signal("id").set(inputs, 0);
  }
  b_.valid.set(inputs, offers_response_ ? 1 : 0);
}

void AxiMemory::offer_word(Word* inputs) {
  const std::uint64_t id = reads_[stalls_ ? random_.below(reads_.size()) : 0].id;
  const auto burst = std::ranges::find(reads_, id, &Burst::id);
  offered_read_ = burst - reads_.begin();
  const bool is_good = answers(burst->address);
  const Field data = r_.signal("data");
  for (std::uint64_t byte = 0; byte < word_bytes_; ++byte)
    data.set_bits(inputs, static_cast<int>(8 * byte), 8,
                  is_good ? setup_.memory[burst->address + byte] : random_.next());
  r_.signal("id").set(inputs, id);
  r_.signal("resp").set(inputs, is_good ? okay : slave_error);
  r_.signal("last").set(inputs, burst->words == 1 ? 1 : 0);
}

AxiMemory::Burst AxiMemory::burst_on(const Channel& channel, const Word* outputs) const {
  const Burst burst{channel.signal("id").get(outputs), channel.signal("addr").get(outputs),
                    channel.signal("len").get(outputs) + 1};
  if (burst.address % page_bytes + burst.words * word_bytes_ > page_bytes)
    throw Mismatch(fmt::format("the burst at {:#x} crosses a 4 KiB boundary", burst.address));
  if (burst.address % word_bytes_ != 0 || 1U << channel.signal("size").get(outputs) != word_bytes_ ||
      channel.signal("burst").get(outputs) != 1)
    throw Mismatch(fmt::format("the burst at {:#x} is not of whole words in a row", burst.address));
  return burst;
}

void AxiMemory::sample(const Word* inputs, const Word* outputs) {
  if (offered_read_ && r_.ready.get(outputs) != 0) {
    const auto burst =
        reads_.begin() + static_cast<std::ptrdiff_t>(*std::exchange(offered_read_, std::nullopt));
    burst->address += word_bytes_;
    if (--burst->words == 0) reads_.erase(burst);
  }
  if (offers_response_ && b_.ready.get(outputs) != 0) {
    offers_response_ = false;
    responses_.pop_front();
  }
  if (ar_.is_taken(inputs, outputs)) reads_.push_back(burst_on(ar_, outputs));
  if (aw_.is_taken(inputs, outputs)) addresses_.push_back(burst_on(aw_, outputs));
  if (w_.is_taken(inputs, outputs)) words_.emplace_back(outputs, outputs + w_.signal("last").first_word + 1);
  // A write may take effect as late as its response.
  if (!addresses_.empty() && !words_.empty() && !waits()) write_word();
}

void AxiMemory::write_word() {
  const Burst burst = addresses_.front();
  const Word* outputs = words_.front().data();
  if (burst.words != 1 || w_.signal("last").get(outputs) == 0)
    throw Mismatch("a write is not a burst of one word");
  const Field strobes = w_.signal("strb");
  const Field data = w_.signal("data");
  for (int byte = 0; byte < static_cast<int>(word_bytes_); ++byte) {
    if (strobes.get_bits(outputs, byte, 1) == 0) continue;
    const std::uint64_t address = burst.address + byte;
    if (!setup_.is_output(address))
      throw Mismatch(fmt::format("the byte at {:#x} was written, and is no part of the output", address));
    if (answers(burst.address))
      setup_.memory[address] = static_cast<std::uint8_t>(data.get_bits(outputs, 8 * byte, 8));
  }
  responses_.push_back(answers(burst.address));
  addresses_.pop_front();
  words_.pop_front();
}

}  // namespace mxhw::tb
