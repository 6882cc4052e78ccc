#include "verify/job_states.hpp"

#include <fmt/format.h>

#include <cstring>
#include <deque>
#include <unordered_map>

#include "model/spec/engine.hpp"
#include "support/cache.hpp"
#include "tb/device.hpp"
#include "verify/three_valued.hpp"

namespace mxhw::tb {
namespace {

constexpr std::size_t most_states = 30'000'000;
constexpr std::uint64_t word_bytes = 4;
constexpr int reset_clocks = 2;
constexpr int answer_clocks = 3;  // of the host's port; the engine asks for nothing so soon

enum class Answer : std::uint8_t { none, okay, error };

// What memory does in one clock.
struct Choice {
  bool takes_read = false, takes_write = false, takes_word = false;
  Answer word = Answer::none, response = Answer::none;

  bool operator==(const Choice&) const = default;
};

// It keeps AXI's rules, and takes a word to write only after its address.
struct BusState {
  std::vector<BusRequest> reads, writes;
  std::uint64_t responses = 0;                          // that it owes
  Answer word = Answer::none, response = Answer::none;  // on offer
  // On each channel. Since these only grow, no cycle of states has a transfer in it.
  std::array<std::uint16_t, 5> transfers{};

  bool is_quiet() const { return reads.empty() && writes.empty() && responses == 0; }
};

struct Node {
  ThreeValued::State engine;
  BusState bus;
};

std::string key_of(const Node& node) {
  const BusState& bus = node.bus;
  ThreeValued::State words = node.engine;
  words.insert(words.end(), bus.transfers.begin(), bus.transfers.end());
  words.insert(words.end(), {bus.reads.size(), bus.responses, static_cast<std::uint64_t>(bus.word),
                             static_cast<std::uint64_t>(bus.response)});
  for (const std::vector<BusRequest>* queue : {&bus.reads, &bus.writes}) {
    for (const BusRequest& burst : *queue) words.push_back(burst.address << 16 | burst.words);
  }
  return support::content_hash(
      {{reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]}});
}

const std::vector<std::string> watched{"irq",         "s_axil_awready", "m_axi_arvalid", "m_axi_araddr",
                                       "m_axi_arlen", "m_axi_rready",   "m_axi_awvalid", "m_axi_awaddr",
                                       "m_axi_awlen", "m_axi_wvalid",   "m_axi_wstrb",   "m_axi_wlast",
                                       "m_axi_bready"};

class Explorer {
 public:
  Explorer(const Aig& aig, const Setup& job) : aig_(aig), job_(job), engine_(aig, watched) {}

  // The host's writes, with memory idle.
  void start(const Config& config) {
    ThreeValued::State state = engine_.unknown_state();
    const auto tick = [&] { state = engine_.step({&state}).front(); };
    const auto write = [&](std::uint32_t offset, std::uint64_t value) {
      for (const auto& [name, level] : std::map<std::string, std::uint64_t>{{"awvalid", 1},
                                                                            {"wvalid", 1},
                                                                            {"awaddr", offset},
                                                                            {"wdata", value},
                                                                            {"wstrb", 15},
                                                                            {"bready", 1}})
        drive("s_axil_" + name, level);
      do tick();
      while (known("s_axil_awready", 0) == 0);
      for (const char* name : {"s_axil_awvalid", "s_axil_wvalid"}) drive(name, 0);
    };
    for (int clock = 0; clock < reset_clocks; ++clock) tick();
    drive("rst_n", 1);
    for (const detail::RegisterInfo& one : detail::engine_registers(config)) {
      const std::uint64_t value = job_.registers.contains(one.offset) ? job_.registers.at(one.offset) : 0;
      for (std::uint32_t half = 0; one.is_setting() && half < 2; ++half)
        write(one.offset + 4 * half, value >> 32 * half);
    }
    write(engine_register::interrupt_enable, 1);
    write(engine_register::start, 1);
    // The counts of cycles can reach the settings only through the host's port, which is idle from now on.
    for (int clock = 0; clock < answer_clocks; ++clock) tick();
    for (const Port& port : ports(Unit::engine, config)) {
      if (port.is_input && port.name.starts_with("m_axi_")) drive(port.name, std::nullopt);
    }
    number_of({engine_.drop_constants(state), {}});
  }

  std::size_t explore() {
    std::vector<Move> moves;
    for (std::uint32_t number = 0; !waiting_.empty() || !moves.empty();) {
      if (moves.size() >= ThreeValued::cases || waiting_.empty()) {
        take(moves);
        continue;
      }
      const auto node = std::make_shared<const Node>(std::move(waiting_.front()));
      waiting_.pop_front();
      for (const Choice& choice : choices_of(*node))
        moves.push_back({node, number, choice, choice == prompt_choice(*node)});
      ++number;
    }
    check_that_it_ends();
    return numbers_.size();
  }

 private:
  static constexpr std::uint32_t ended = ~std::uint32_t{0};

  struct Move {
    std::shared_ptr<const Node> from;
    std::uint32_t number = 0;
    Choice choice;
    bool is_prompt = false;
  };

  void drive(const std::string& port, std::optional<std::uint64_t> value) {
    for (std::size_t which = 0; which < ThreeValued::cases; ++which)
      engine_.set(aig_.ports.at(port), which, value);
  }

  std::uint64_t known(const std::string& port, std::size_t which) const {
    if (const auto value = engine_.get(aig_.ports.at(port), which)) return *value;
    throw Mismatch(port + " depends on the data, or on what the registers held at first");
  }

  bool offers(const Node& node, const char* port) const {
    return engine_.may_be_high(node.engine, aig_.ports.at(port)[0]);
  }

  std::uint32_t number_of(Node node) {
    const auto [found, is_new] = numbers_.emplace(key_of(node), numbers_.size());
    if (numbers_.size() > most_states) throw Mismatch("the job has more states than can be visited");
    if (is_new) {
      waiting_.push_back(std::move(node));
      prompt_next_.push_back(ended);
    }
    return found->second;
  }

  // Memory answers all that it can, but like a serial one it takes no write while a word that was read waits.
  Choice prompt_choice(const Node& node) const {
    const auto answer = [](Answer offered, bool is_owed) {
      return offered != Answer::none ? offered : is_owed ? Answer::okay : Answer::none;
    };
    const BusState& bus = node.bus;
    const bool writes = bus.reads.empty();
    return {offers(node, "m_axi_arvalid"), writes && offers(node, "m_axi_awvalid"),
            writes && offers(node, "m_axi_wvalid") && !bus.writes.empty(),
            answer(bus.word, !bus.reads.empty()), answer(bus.response, bus.responses > 0)};
  }

  std::vector<Choice> choices_of(const Node& node) const {
    const BusState& bus = node.bus;
    std::vector<Choice> all{{false, false, false, bus.word, bus.response}};
    const auto vary = [&](bool may, auto Choice::*field, auto... values) {
      for (std::size_t index = 0, count = all.size(); may && index < count; ++index) {
        for (const auto value : {values...}) all.emplace_back(Choice(all[index])).*field = value;
      }
    };
    vary(offers(node, "m_axi_arvalid"), &Choice::takes_read, true);
    vary(offers(node, "m_axi_awvalid"), &Choice::takes_write, true);
    vary(offers(node, "m_axi_wvalid") && !bus.writes.empty(), &Choice::takes_word, true);
    vary(bus.word == Answer::none && !bus.reads.empty(), &Choice::word, Answer::okay, Answer::error);
    vary(bus.response == Answer::none && bus.responses > 0, &Choice::response, Answer::okay, Answer::error);
    return all;
  }

  // Only a list's entries are known.
  std::optional<std::uint64_t> word_at(std::uint64_t address) const {
    if (!job_.registers.contains(engine_register::list)) return std::nullopt;
    const Region list{job_.registers.at(engine_register::list),
                      job_.registers.at(engine_register::list_length) * engine_entry_bytes};
    std::uint32_t word = 0;
    if (!list.holds(address)) return std::nullopt;
    std::memcpy(&word, &job_.memory[address - job_.origin], sizeof word);
    return word;
  }

  void apply(const Move& move, std::size_t which) {
    constexpr std::uint64_t slave_error = 2;
    const auto set = [&](const char* port, std::optional<std::uint64_t> value) {
      engine_.set(aig_.ports.at(port), which, value);
    };
    const Choice& choice = move.choice;
    const bool has_word = choice.word != Answer::none;
    set("m_axi_arready", choice.takes_read);
    set("m_axi_awready", choice.takes_write);
    set("m_axi_wready", choice.takes_word);
    set("m_axi_rvalid", has_word);
    set("m_axi_rdata", choice.word == Answer::okay ? word_at(move.from->bus.reads[0].address) : std::nullopt);
    set("m_axi_rresp", choice.word == Answer::error ? slave_error : 0);
    set("m_axi_rlast", has_word && move.from->bus.reads[0].words == 1);
    set("m_axi_bvalid", choice.response != Answer::none);
    set("m_axi_bresp", choice.response == Answer::error ? slave_error : 0);
  }

  void check_word(const BusRequest& burst, std::size_t which) const {
    if ((known("m_axi_wlast", which) != 0) != (burst.words == 1))
      throw Mismatch("wlast is not on a burst's last word");
    for (std::uint64_t byte = 0, strobes = known("m_axi_wstrb", which); byte < word_bytes; ++byte) {
      if ((strobes >> byte & 1) != 0 && !job_.is_output(burst.address + byte))
        throw Mismatch(fmt::format("the byte at {:#x} can be written, and is no part of the output",
                                   burst.address + byte));
    }
  }

  BusState bus_after(const Move& move, std::size_t which) const {
    BusState bus = move.from->bus;
    const Choice& choice = move.choice;
    auto is_transfer = [&, channel = 0](bool is_chosen, const char* port) mutable {
      const bool happens = known(port, which) != 0 && is_chosen;
      bus.transfers.at(channel++) += happens ? 1 : 0;
      return happens;
    };
    const auto ends_burst = [](std::vector<BusRequest>& queue) {
      queue[0].address += word_bytes;
      if (--queue[0].words > 0) return false;
      queue.erase(queue.begin());
      return true;
    };
    bus.word = choice.word;
    bus.response = choice.response;
    if (is_transfer(choice.word != Answer::none, "m_axi_rready")) {
      bus.word = Answer::none;
      ends_burst(bus.reads);
    }
    if (is_transfer(choice.response != Answer::none, "m_axi_bready")) {
      bus.response = Answer::none;
      --bus.responses;
    }
    if (is_transfer(choice.takes_word, "m_axi_wvalid")) {
      check_word(bus.writes[0], which);
      bus.responses += ends_burst(bus.writes) ? 1 : 0;
    }
    if (is_transfer(choice.takes_read, "m_axi_arvalid"))
      bus.reads.push_back({false, known("m_axi_araddr", which), known("m_axi_arlen", which) + 1});
    if (is_transfer(choice.takes_write, "m_axi_awvalid"))
      bus.writes.push_back({true, known("m_axi_awaddr", which), known("m_axi_awlen", which) + 1});
    return bus;
  }

  // Takes the last moves, as many as are stepped at once.
  void take(std::vector<Move>& moves) {
    const std::size_t first = moves.size() - std::min(moves.size(), ThreeValued::cases);
    std::vector<const ThreeValued::State*> states;
    for (std::size_t index = first; index < moves.size(); ++index) {
      apply(moves[index], states.size());
      states.push_back(&moves[index].from->engine);
    }
    std::vector<ThreeValued::State> next = engine_.step(states);
    for (std::size_t which = 0; which < next.size(); ++which) {
      const Move& move = moves[first + which];
      Node node{std::move(next[which]), bus_after(move, which)};
      if (known("irq", which) != 0) {
        if (!move.from->bus.is_quiet() || !node.bus.is_quiet())
          throw Mismatch("the job can end before memory has answered");
        continue;
      }
      const std::uint32_t number = number_of(std::move(node));
      if (move.is_prompt) prompt_next_[move.number] = number;
    }
    moves.resize(first);
  }

  // A run has only so many transfers. After its last, a memory that answers does as the prompt one would.
  void check_that_it_ends() const {
    std::vector<std::uint32_t> walk_of(prompt_next_.size(), ended);
    for (std::uint32_t walk = 0; walk < walk_of.size(); ++walk) {
      std::uint32_t number = walk;
      for (; number != ended && walk_of[number] == ended; number = prompt_next_[number])
        walk_of[number] = walk;
      if (number != ended && walk_of[number] == walk)
        throw Mismatch("the job can wait for ever, though memory answers");
    }
  }

  const Aig& aig_;
  const Setup& job_;
  ThreeValued engine_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::deque<Node> waiting_;                // in the order of their numbers
  std::vector<std::uint32_t> prompt_next_;  // of each state
};

}  // namespace

std::size_t explore_job(const Aig& engine, const Config& config, const Setup& job) {
  Explorer explorer(engine, job);
  explorer.start(config);
  return explorer.explore();
}

}  // namespace mxhw::tb
