// The C side of mxhw_pkg.sv. A packed vector is 32-bit words, least significant first, so no simulator's
// header is needed.
#include <algorithm>
#include <array>
#include <cstring>
#include <mxhw/cycle.hpp>
#include <mxhw/mxhw.hpp>
#include <string>

namespace {

using Byte = std::uint8_t;
using Word = std::uint32_t;
using Codes = std::array<Byte, mxhw::max_block_size>;

constexpr int elements_bits = 2048;
constexpr int values_bits = 8192;

struct Model {
  mxhw::Config config;
  mxhw::Mac mac;
};

template <class Action>
const char* guarded(Action action) {
  thread_local std::string cause;
  try {
    action();
    return "";
  } catch (const std::exception& error) {
    cause = error.what();
    return cause.c_str();
  }
}

template <class Object>
Object& opened(void* handle) {
  if (handle == nullptr) throw mxhw::Error("the handle is null");
  return *static_cast<Object*>(handle);
}

void clear(Word* vector, int bits) { std::fill_n(vector, bits / 32, 0); }

// Items are at most 32 bits wide.
Word item(const Word* vector, int index, int width) {
  const int first = index * width;
  std::uint64_t window = vector[first / 32];
  if (first % 32 + width > 32) window |= std::uint64_t{vector[first / 32 + 1]} << 32;
  return static_cast<Word>(window >> (first % 32) & ((std::uint64_t{1} << width) - 1));
}

void put_item(Word* cleared_vector, int index, int width, std::uint64_t value) {
  const int first = index * width;
  const std::uint64_t window = value << (first % 32);
  cleared_vector[first / 32] |= static_cast<Word>(window);
  if (first % 32 + width > 32) cleared_vector[first / 32 + 1] |= static_cast<Word>(window >> 32);
}

Codes codes_of(const mxhw::Config& config, const Word* elements) {
  Codes codes{};
  for (int i = 0; i < config.block_size; ++i) codes[i] = item(elements, i, config.format.bits);
  return codes;
}

int float_bits(mxhw::FloatType type) { return type == mxhw::FloatType::fp32 ? 32 : 16; }

void split(const mxhw::ScaleResult& result, Byte* scale, Byte* flags) {
  *scale = result.scale;
  *flags = result.flags;
}

// The items of a port that one vector holds.
struct Piece {
  std::size_t port = 0;
  int items = 0;
  int item_bits = 0;
};

Piece piece_of(const mxhw::CycleModel& unit, const char* name, int first_item) {
  const std::size_t index = unit.port(name);
  const mxhw::Port& port = unit.ports()[index];
  if (first_item < 0 || first_item >= port.items) {
    throw mxhw::Error(port.name + " has no item " + std::to_string(first_item));
  }
  const int item_bits = port.width / port.items;
  return {index, std::min(port.items - first_item, values_bits / item_bits), item_bits};
}

using Floats = std::array<float, mxhw::max_block_size>;

Floats floats_of(const mxhw::Config& config, const Word* data) {
  const int width = float_bits(config.in_type);
  Floats values{};
  for (int i = 0; i < config.block_size; ++i) {
    const Word bits = item(data, i, width) << (32 - width);
    std::memcpy(&values[i], &bits, sizeof bits);
  }
  return values;
}

}  // namespace

extern "C" {

const char* mxhw_dpi_open(const char* options, void** model) {
  return guarded([&] {
    const mxhw::Config config = mxhw::parse_config(options);
    *model = new Model{config, mxhw::Mac(config)};
  });
}

void mxhw_dpi_close(void* model) { delete static_cast<Model*>(model); }

const char* mxhw_dpi_scale_pack(void* model, Byte code, Byte is_zero, Byte base, Byte* scale, Byte* flags) {
  return guarded(
      [&] { split(mxhw::pack_scale(opened<Model>(model).config, code, is_zero != 0, base), scale, flags); });
}

const char* mxhw_dpi_scale_unpack(void* model, Byte scale, Byte base, Byte* code, Byte* flags) {
  return guarded([&] { split(mxhw::unpack_scale(opened<Model>(model).config, scale, base), code, flags); });
}

const char* mxhw_dpi_adjust(void* model, const Word* data, const Word* offsets, const Word* gains,
                            Word* adjusted) {
  return guarded([&] {
    const mxhw::Config& config = opened<Model>(model).config;
    Floats values = floats_of(config, data);
    Codes codes{};
    for (int i = 0; i < config.block_size; ++i) codes[i] = static_cast<Byte>(item(gains, i, 8));
    mxhw::adjust(config, values.data(), {1, static_cast<std::size_t>(config.block_size)},
                 floats_of(config, offsets).data(), codes.data(), values.data());
    clear(adjusted, values_bits);
    const int width = float_bits(config.in_type);
    for (int i = 0; i < config.block_size; ++i) {
      Word bits = 0;
      std::memcpy(&bits, &values[i], sizeof bits);
      put_item(adjusted, i, width, bits >> (32 - width));
    }
  });
}

const char* mxhw_dpi_quant(void* model, const Word* data, Byte base, Word* elements, Byte* scale,
                           Byte* flags) {
  return guarded([&] {
    const mxhw::Config& config = opened<Model>(model).config;
    Codes codes{};
    split(mxhw::encode_block(config, floats_of(config, data).data(), codes.data(), base), scale, flags);
    clear(elements, elements_bits);
    for (int i = 0; i < config.block_size; ++i) put_item(elements, i, config.format.bits, codes[i]);
  });
}

const char* mxhw_dpi_dequant(void* model, const Word* elements, Byte scale, Byte base, Word* data) {
  return guarded([&] {
    const mxhw::Config& config = opened<Model>(model).config;
    const Codes codes = codes_of(config, elements);
    clear(data, values_bits);
    if (config.out_type == mxhw::FloatType::fp32) {
      std::array<float, mxhw::max_block_size> values{};
      mxhw::decode_block(config, {codes.data(), scale, base}, values.data());
      std::memcpy(data, values.data(), sizeof values);
    } else {
      std::array<std::uint16_t, mxhw::max_block_size> values{};
      mxhw::decode_block(config, {codes.data(), scale, base}, values.data());
      for (int i = 0; i < config.block_size; ++i) put_item(data, i, 16, values[i]);
    }
  });
}

const char* mxhw_dpi_dot(void* model, const Word* a_elements, const Word* b_elements, Word* sum,
                         Byte* flags) {
  return guarded([&] {
    const mxhw::Config& config = opened<Model>(model).config;
    const mxhw::DotResult result = mxhw::dot(config, codes_of(config, a_elements).data(),
                                             codes_of(config.operand_b(), b_elements).data());
    const auto high = static_cast<std::uint64_t>(result.high);
    for (int i = 0; i < 4; ++i) sum[i] = static_cast<Word>((i < 2 ? result.low : high) >> (i % 2 * 32));
    *flags = result.flags;
  });
}

const char* mxhw_dpi_mac_start(void* model, Word data) {
  return guarded([&] { opened<Model>(model).mac.start(data); });
}

const char* mxhw_dpi_mac_add(void* model, const Word* a_elements, Byte a_scale, Byte a_base,
                             const Word* b_elements, Byte b_scale, Byte b_base) {
  return guarded([&] {
    auto& [config, mac] = opened<Model>(model);
    mac.add({codes_of(config, a_elements).data(), a_scale, a_base},
            {codes_of(config.operand_b(), b_elements).data(), b_scale, b_base});
  });
}

const char* mxhw_dpi_mac_finish(void* model, Word* data, Byte* flags) {
  return guarded([&] {
    const mxhw::MacResult result = opened<Model>(model).mac.finish();
    *data = result.bits;
    *flags = result.flags;
  });
}

const char* mxhw_dpi_unit_open(const char* name, const char* options, void** unit) {
  return guarded([&] { *unit = new mxhw::CycleModel(mxhw::parse_unit(name), mxhw::parse_config(options)); });
}

void mxhw_dpi_unit_close(void* unit) { delete static_cast<mxhw::CycleModel*>(unit); }

const char* mxhw_dpi_unit_set(void* handle, const char* port, int first_item, const Word* value) {
  return guarded([&] {
    auto& unit = opened<mxhw::CycleModel>(handle);
    const Piece piece = piece_of(unit, port, first_item);
    if (unit.ports()[piece.port].items == 1) return unit.set_words(piece.port, value);
    for (int i = 0; i < piece.items; ++i) {
      unit.set_item(piece.port, first_item + i, item(value, i, piece.item_bits));
    }
  });
}

const char* mxhw_dpi_unit_get(void* handle, const char* port, int first_item, Word* value) {
  return guarded([&] {
    const auto& unit = opened<mxhw::CycleModel>(handle);
    const Piece piece = piece_of(unit, port, first_item);
    clear(value, values_bits);
    if (unit.ports()[piece.port].items == 1) return unit.get_words(piece.port, value);
    for (int i = 0; i < piece.items; ++i) {
      put_item(value, i, piece.item_bits, unit.get_item(piece.port, first_item + i));
    }
  });
}

const char* mxhw_dpi_unit_tick(void* unit) {
  return guarded([&] { opened<mxhw::CycleModel>(unit).tick(); });
}

}  // extern "C"
