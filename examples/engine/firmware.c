/* Runs the network on the engine, and then its sums on the processor. The same binary boots on soc.v and on
 * Spike. */
#include <stddef.h>

#include "network.h"

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static volatile char* const console = (volatile char*)0x10000000;
static const engine_device engine = {(void*)0x20000000, NULL, NULL};
/* NOLINTEND(performance-no-int-to-ptr) */

static const uint32_t expected_first_sums[] = EXPECTED_FIRST_SUMS;
static const uint32_t expected_second_sums[] = EXPECTED_SECOND_SUMS;

/* In start.S. */
uint32_t clock_cycles(void);

static void print(const char* text) {
  while (*text != '\0') *console = *text++;
}

static void print_number(uint32_t number) {
  if (number >= 10) print_number(number / 10);
  *console = (char)('0' + number % 10);
}

/* Of two E2M1 codes, in quarters. */
static int16_t products[16][16];

static void fill_products(void) {
  static const int8_t halves[16] = {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};
  for (int i = 0; i < 256; ++i) products[i / 16][i % 16] = (int16_t)(halves[i / 16] * halves[i % 16]);
}

static int field_of(const packed_tensor* tensor, int block) {
  return tensor->scales[block / 2] >> block % 2 * 4 & 15;
}

/* The exact sum of two rows' products, rounded once, as FP32 bits. */
static uint32_t sum_in_software(const packed_tensor* a, int a_row, const packed_tensor* b, int b_row,
                                int blocks) {
  enum { block_bytes = ENGINE_BLOCK_SIZE / 2 };
  int64_t total = 0;
  for (int block = 0; block < blocks; ++block) {
    const uint8_t* x = &a->elements[(a_row * blocks + block) * block_bytes];
    const uint8_t* y = &b->elements[(b_row * blocks + block) * block_bytes];
    int32_t sum = 0;
    for (int i = 0; i < block_bytes; ++i)
      sum += products[x[i] & 15][y[i] & 15] + products[x[i] >> 4][y[i] >> 4];
    total +=
        sum * ((int64_t)1 << (field_of(a, a_row * blocks + block) + field_of(b, b_row * blocks + block)));
  }
  const union {
    float value;
    uint32_t bits;
  } rounded = {(float)total};
  return total == 0 ? 0 : rounded.bits + ((a->base + b->base - 2 * 127 - 2) << 23);
}

static int layer_is_right(const packed_tensor* weights, int rows, const packed_tensor* tokens, int depth,
                          const uint32_t* expected) {
  int is_right = 1;
  for (int i = 0; i < rows * TOKENS; ++i)
    is_right &=
        sum_in_software(weights, i / TOKENS, tokens, i % TOKENS, depth / ENGINE_BLOCK_SIZE) == expected[i];
  return is_right;
}

int main(void) {
  fill_products();
  load_network((uint32_t)(uintptr_t)&network);
  const uint32_t start = clock_cycles();
  const uint32_t engine_cycles = run_network(&engine, (uint32_t)(uintptr_t)&network);
  const uint32_t middle = clock_cycles();
  const int software_is_right =
      layer_is_right(&first_weights, HIDDEN, &expected_tokens, INPUTS, expected_first_sums) &&
      layer_is_right(&second_weights, OUTPUTS, &expected_hidden, HIDDEN, expected_second_sums);
  const uint32_t end = clock_cycles();
  if (engine_cycles == 0 || !network_is_right() || !software_is_right) {
    print("FAIL: the network differs from the model\n");
    return 1;
  }
  print("The network equals the model.\nWith the engine: ");
  print_number(middle - start);
  print(" of the processor's cycles, driver included; the engine counts ");
  print_number(engine_cycles);
  print(".\nThe sums alone, in software: ");
  print_number(end - middle);
  print(" cycles.\n");
  return 0;
}
