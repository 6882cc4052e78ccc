/* The C99 interface of the model. Buffers and results are those of the C++ functions of the same names.
 *
 * A function that can fail returns a status and, unless `error` is null, writes the cause there. A
 * configuration may be shared between threads; any other handle belongs to one thread at a time. The destroy
 * functions accept null. */
#ifndef MXHW_MXHW_H
#define MXHW_MXHW_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mxhw_status {
  MXHW_OK = 0,
  MXHW_INVALID_ARGUMENT = 1,
  MXHW_NON_FINITE_BLOCK = 2,
  MXHW_OUT_OF_MEMORY = 3,
  MXHW_SYSTEM_ERROR = 4
} mxhw_status;

typedef struct mxhw_error {
  char message[256];
} mxhw_error;

enum {
  MXHW_FLAG_NAN = 1,
  MXHW_FLAG_POSITIVE_INFINITY = 2,
  MXHW_FLAG_NEGATIVE_INFINITY = 4,
  MXHW_FLAG_TOO_LONG = 8,
  MXHW_FLAG_CLAMPED_UP = 16,
  MXHW_FLAG_CLAMPED_DOWN = 32
};

/* Pass as a base to take the one that the values' span gives. */
enum { MXHW_AUTO_BASE = -1 };

const char* mxhw_version(void);
const char* mxhw_status_message(mxhw_status status);

/* Configurations */

typedef struct mxhw_config mxhw_config;

/* Options are spelt as on the command line: "--format mxfp8 --scale-bits 4". */
mxhw_status mxhw_config_create(const char* options, mxhw_config** config, mxhw_error* error);
/* A new configuration with B's format and scale width in the place of A's, as needed to encode B. */
mxhw_status mxhw_config_operand_b(const mxhw_config* config, mxhw_config** operand_b, mxhw_error* error);
void mxhw_config_destroy(mxhw_config* config);

typedef struct mxhw_option_value {
  char text[128];
} mxhw_option_value;

/* An option's value, given or not, by its name without the dashes: "scale-bits" may give "4". */
mxhw_status mxhw_get_option(const mxhw_config* config, const char* name, mxhw_option_value* value,
                            mxhw_error* error);

/* What an option decides: "storage", "storage_b", "encoder", "input", "accumulator", "port_type" or
 * "hardware". Null for an unknown name. */
const char* mxhw_option_role(const char* name);

/* Each gives 0 for a null configuration, and mxhw_block_count for a shape that no memory could hold. */
int mxhw_block_size(const mxhw_config* config);
int mxhw_element_bits(const mxhw_config* config);
int mxhw_scale_bits(const mxhw_config* config);
size_t mxhw_block_bytes(const mxhw_config* config);
size_t mxhw_block_count(const mxhw_config* config, size_t rows, size_t cols);

/* Scales */

/* A stored field or an E8M0 code, with the flags that making it raised. */
typedef struct mxhw_scale_result {
  uint8_t scale;
  uint8_t flags;
} mxhw_scale_result;

typedef struct mxhw_span {
  int lo;
  int hi;
  int b_min;
  int base;
} mxhw_span;

mxhw_status mxhw_pack_scale(const mxhw_config* config, uint8_t code, int is_zero, int base,
                            mxhw_scale_result* result, mxhw_error* error);
mxhw_status mxhw_unpack_scale(const mxhw_config* config, uint8_t field, int base, mxhw_scale_result* result,
                              mxhw_error* error);
/* The span of `count` E8M0 codes. `is_zero`, unless null, marks the zero blocks. */
mxhw_status mxhw_scale_span(const mxhw_config* config, const uint8_t* codes, const uint8_t* is_zero,
                            size_t count, mxhw_span* span, mxhw_error* error);

/* Blocks: one byte for each element's code */

typedef struct mxhw_block {
  const uint8_t* elements;
  uint8_t scale;
  int base;
} mxhw_block;

/* The sum is high * 2^64 + low. */
typedef struct mxhw_dot_result {
  uint64_t low;
  int64_t high;
  uint8_t flags;
} mxhw_dot_result;

mxhw_status mxhw_encode_block(const mxhw_config* config, const float* values, uint8_t* elements, int base,
                              mxhw_scale_result* result, mxhw_error* error);
mxhw_status mxhw_decode_block(const mxhw_config* config, const mxhw_block* block, float* values,
                              mxhw_error* error);
mxhw_status mxhw_decode_block_bf16(const mxhw_config* config, const mxhw_block* block, uint16_t* bf16_bits,
                                   mxhw_error* error);
mxhw_status mxhw_pack_elements(const mxhw_config* config, const uint8_t* codes, uint8_t* packed,
                               mxhw_error* error);
mxhw_status mxhw_unpack_elements(const mxhw_config* config, const uint8_t* packed, uint8_t* codes,
                                 mxhw_error* error);
mxhw_status mxhw_dot(const mxhw_config* config, const uint8_t* a_elements, const uint8_t* b_elements,
                     mxhw_dot_result* result, mxhw_error* error);

/* The MAC */

typedef struct mxhw_mac mxhw_mac;

typedef struct mxhw_mac_result {
  uint32_t bits; /* FP32 */
  uint8_t flags;
} mxhw_mac_result;

mxhw_status mxhw_mac_create(const mxhw_config* config, mxhw_mac** mac, mxhw_error* error);
/* Under --acc blackwell: starts the run afresh from these FP32 bits, in place of +0. */
mxhw_status mxhw_mac_start(mxhw_mac* mac, uint32_t bits, mxhw_error* error);
mxhw_status mxhw_mac_add(mxhw_mac* mac, const mxhw_block* a, const mxhw_block* b, mxhw_error* error);
/* Ends the run and starts the next. */
mxhw_status mxhw_mac_finish(mxhw_mac* mac, mxhw_mac_result* result, mxhw_error* error);
void mxhw_mac_destroy(mxhw_mac* mac);

/* The state, for a checkpoint. Saving sets *size. Unless `bytes` is null it also fills them, and then *size
 * must first hold their room. */
mxhw_status mxhw_mac_save(const mxhw_mac* mac, void* bytes, size_t* size, mxhw_error* error);
mxhw_status mxhw_mac_restore(mxhw_mac* mac, const void* bytes, size_t size, mxhw_error* error);

/* Tensors: mxhw_block_bytes of packed elements and one byte of scale for each of mxhw_block_count blocks */

typedef struct mxhw_tensor {
  const uint8_t* elements;
  const uint8_t* scales;
  size_t rows;
  size_t cols;
  int base;
} mxhw_tensor;

typedef struct mxhw_encode_result {
  int base;
  size_t clamped_up;
  size_t clamped_down;
} mxhw_encode_result;

mxhw_status mxhw_scan(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                      mxhw_span* span, mxhw_error* error);
mxhw_status mxhw_encode(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                        uint8_t* elements, uint8_t* scales, int base, mxhw_encode_result* result,
                        mxhw_error* error);
mxhw_status mxhw_decode(const mxhw_config* config, const mxhw_tensor* tensor, float* values,
                        mxhw_error* error);
mxhw_status mxhw_decode_bf16(const mxhw_config* config, const mxhw_tensor* tensor, uint16_t* bf16_bits,
                             mxhw_error* error);
/* A times the transpose of B. `flags` may be null. */
mxhw_status mxhw_matmul(const mxhw_config* config, const mxhw_tensor* a, const mxhw_tensor* b, float* out,
                        uint8_t* flags, int threads, mxhw_error* error);

/* The calls above take NVFP4's global scale g as 1, as the units do. Those below take it as given, and ignore
 * it for other formats. A tensor's usual g is mxhw_global_scale_for its mxhw_finite_amax, after any
 * mxhw_rotate. */

mxhw_status mxhw_finite_amax(const float* values, size_t rows, size_t cols, float* amax, mxhw_error* error);
mxhw_status mxhw_global_scale_for(float amax, float* global_scale, mxhw_error* error);
mxhw_status mxhw_encode_global(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                               uint8_t* elements, uint8_t* scales, int base, float global_scale,
                               mxhw_encode_result* result, mxhw_error* error);
mxhw_status mxhw_decode_global(const mxhw_config* config, const mxhw_tensor* tensor, float global_scale,
                               float* values, mxhw_error* error);
mxhw_status mxhw_decode_bf16_global(const mxhw_config* config, const mxhw_tensor* tensor, float global_scale,
                                    uint16_t* bf16_bits, mxhw_error* error);
mxhw_status mxhw_matmul_global(const mxhw_config* config, const mxhw_tensor* a, float a_global_scale,
                               const mxhw_tensor* b, float b_global_scale, float* out, uint8_t* flags,
                               int threads, mxhw_error* error);

/* Tuned layers */

float mxhw_gain_value(uint8_t code);
mxhw_status mxhw_nearest_gains(const float* gains, size_t count, uint8_t* codes, mxhw_error* error);
/* `offsets` and `gains` have an entry for each column, or are both null. */
mxhw_status mxhw_adjust(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                        const float* offsets, const uint8_t* gains, float* adjusted, mxhw_error* error);
/* `rotated` has mxhw_block_size values for each of mxhw_block_count blocks. */
mxhw_status mxhw_rotate(const mxhw_config* config, const float* values, size_t rows, size_t cols,
                        float* rotated, mxhw_error* error);
/* The base for other data like that whose codes run from lo to hi. */
mxhw_status mxhw_calibrated_base(const mxhw_config* config, uint8_t lo, uint8_t hi, int* base,
                                 mxhw_error* error);

typedef struct mxhw_column_block {
  float* values;
  size_t rows;
  const float* feedback;
  const float* importance;
  int base;
  float global_scale;
  int searches;
} mxhw_column_block;

mxhw_status mxhw_round_columns(const mxhw_config* config, const mxhw_column_block* block, uint8_t* elements,
                               uint8_t* scales, mxhw_error* error);

/* A unit at its pins, clock for clock: set inputs, tick, read outputs */

typedef struct mxhw_unit mxhw_unit;

typedef struct mxhw_port {
  const char* name; /* valid as long as the unit */
  int width;
  int is_input;
} mxhw_port;

/* `name` is spelt as on the command line: "mac", "scale-pack". */
mxhw_status mxhw_unit_create(const char* name, const mxhw_config* config, mxhw_unit** unit,
                             mxhw_error* error);
void mxhw_unit_destroy(mxhw_unit* unit);

/* Ports are numbered from 0, in the order of the Verilog module. A null unit has none. */
size_t mxhw_unit_port_count(const mxhw_unit* unit);
mxhw_status mxhw_unit_find_port(const mxhw_unit* unit, const char* name, size_t* port, mxhw_error* error);
mxhw_status mxhw_unit_port(const mxhw_unit* unit, size_t port, mxhw_port* description, mxhw_error* error);

/* A port's value is (width + 31) / 32 words, least significant first. */
mxhw_status mxhw_unit_set(mxhw_unit* unit, size_t port, const uint32_t* words, mxhw_error* error);
mxhw_status mxhw_unit_get(const mxhw_unit* unit, size_t port, uint32_t* words, mxhw_error* error);
/* One rising edge of the clock. */
mxhw_status mxhw_unit_tick(mxhw_unit* unit, mxhw_error* error);

/* As for the MAC. */
mxhw_status mxhw_unit_save(const mxhw_unit* unit, void* bytes, size_t* size, mxhw_error* error);
mxhw_status mxhw_unit_restore(mxhw_unit* unit, const void* bytes, size_t size, mxhw_error* error);

/* The matrix engine at its registers, as mxhw::EngineModel. A job runs within the write that starts it. */

typedef struct mxhw_engine mxhw_engine;

/* Each function returns 0 for an error response. */
typedef struct mxhw_memory {
  int (*read)(void* context, uint64_t address, uint8_t* bytes, size_t size);
  int (*write)(void* context, uint64_t address, const uint8_t* bytes, size_t size);
  void* context;
} mxhw_memory;

mxhw_status mxhw_engine_create(const mxhw_config* tile, int bus_bits, int buffer_bytes,
                               const mxhw_memory* memory, mxhw_engine** engine, mxhw_error* error);
void mxhw_engine_destroy(mxhw_engine* engine);

/* Half of a register. They give MXHW_INVALID_ARGUMENT where the hardware answers SLVERR. */
mxhw_status mxhw_engine_read(const mxhw_engine* engine, uint32_t offset, uint32_t* value, mxhw_error* error);
mxhw_status mxhw_engine_write(mxhw_engine* engine, uint32_t offset, uint32_t value, mxhw_error* error);
/* The level of irq; 0 for a null engine. */
int mxhw_engine_interrupt(const mxhw_engine* engine);

/* How the engine wants blocks in memory, as in <mxhw/engine_layout.hpp>. `engine` has its --bus-bits, and
 * `format` is an index in the operand's list. */

typedef enum mxhw_operand { MXHW_WEIGHTS, MXHW_TOKENS } mxhw_operand;

typedef struct mxhw_tiling {
  size_t scales; /* the offset of a panel's scales from its elements */
  size_t stride;
  size_t bytes;
} mxhw_tiling;

mxhw_status mxhw_tiled_layout(const mxhw_config* engine, mxhw_operand operand, size_t rows, size_t cols,
                              int format, mxhw_tiling* layout, mxhw_error* error);
/* `tiled` has the layout's bytes. */
mxhw_status mxhw_tile(const mxhw_config* engine, mxhw_operand operand, const mxhw_tensor* tensor, int format,
                      uint8_t* tiled, mxhw_error* error);
mxhw_status mxhw_untile(const mxhw_config* engine, mxhw_operand operand, const uint8_t* tiled, size_t rows,
                        size_t cols, int format, uint8_t* elements, uint8_t* scales, mxhw_error* error);

/* The engine clock by clock, as mxhw::TimedEngine. With `computes` 0 it only keeps time. */

typedef struct mxhw_timed mxhw_timed;

typedef struct mxhw_burst {
  uint64_t id;
  uint64_t clock;
  int is_write;
  uint64_t address;
  size_t size;          /* 0 if no burst is on offer */
  const uint8_t* bytes; /* of a write, until the next burst is taken; null if the engine only keeps time */
} mxhw_burst;

typedef enum mxhw_dram_trace { MXHW_DRAMSIM3, MXHW_RAMULATOR, MXHW_RAMULATOR2 } mxhw_dram_trace;

mxhw_status mxhw_timed_create(const mxhw_config* engine, int computes, mxhw_timed** timed, mxhw_error* error);
void mxhw_timed_destroy(mxhw_timed* timed);
mxhw_status mxhw_timed_read(const mxhw_timed* timed, uint32_t offset, uint32_t* value, mxhw_error* error);
mxhw_status mxhw_timed_write(mxhw_timed* timed, uint32_t offset, uint32_t value, mxhw_error* error);

/* Each gives 0, or "", for a null engine. The failure's text lasts until the next call with that engine. */
int mxhw_timed_interrupt(const mxhw_timed* timed);
int mxhw_timed_is_busy(const mxhw_timed* timed);
uint64_t mxhw_timed_clock(const mxhw_timed* timed);
const char* mxhw_timed_failure(const mxhw_timed* timed);

/* Runs at most so many clocks. It stops early when a new burst is offered, or the work ends. */
mxhw_status mxhw_timed_advance(mxhw_timed* timed, uint64_t clocks, mxhw_error* error);
mxhw_status mxhw_timed_take_burst(mxhw_timed* timed, mxhw_burst* burst, mxhw_error* error);
mxhw_status mxhw_timed_answer(mxhw_timed* timed, uint64_t id, const uint8_t* bytes, int is_error,
                              mxhw_error* error);

/* Runs to the work's end, on a memory of `size` bytes from address 0 that answers after `latency` clocks. */
mxhw_status mxhw_timed_finish(mxhw_timed* timed, uint8_t* memory, size_t size, uint64_t latency,
                              mxhw_error* error);

/* Gives the lines as a save does its bytes: it sets *size, and unless `text` is null fills it, with no final
 * 0. */
mxhw_status mxhw_trace_lines(const mxhw_burst* burst, mxhw_dram_trace format, char* text, size_t* size,
                             mxhw_error* error);

#ifdef __cplusplus
}
#endif

#endif
