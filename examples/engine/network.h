/* A two-layer network on the engine, as one list of jobs. The first takes BF16 tokens, and gives MX output
 * with a bias and a ReLU. The second gives FP32 output with a bias. */
#ifndef NETWORK_H
#define NETWORK_H

#include "engine_driver.h"
#include "network_data.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As a packed file holds it, in MXFP4 with 4-bit scales. It is large enough for any of the network's tensors.
 */
typedef struct {
  uint8_t elements[HIDDEN * INPUTS / 2];
  uint8_t scales[HIDDEN * INPUTS / ENGINE_BLOCK_SIZE / 2];
  uint32_t base;
} packed_tensor;

extern const packed_tensor first_weights, second_weights, expected_tokens, expected_hidden;

/* All that the engine reads and writes. It must lie at a multiple of ENGINE_ENTRY_BYTES. */
typedef struct {
  uint8_t list[2][ENGINE_ENTRY_BYTES];
  uint16_t tokens[TOKENS * INPUTS];
  uint32_t first_bias[HIDDEN], second_bias[OUTPUTS];
  uint8_t first_weights[HIDDEN * INPUTS], second_weights[OUTPUTS * HIDDEN], hidden[TOKENS * HIDDEN];
  uint32_t outputs[OUTPUTS * TOKENS];
} network_memory;

extern network_memory network;

/* Lays out the weights and the list, once. `address` is where the engine sees `network`. */
void load_network(uint32_t address);

/* Returns the engine's own cycles, or 0 if a job failed. */
uint32_t run_network(const engine_device* engine, uint32_t address);

/* Whether the outputs are the model's, bit for bit. */
int network_is_right(void);

#ifdef __cplusplus
}
#endif

#endif
