/* A two-layer network on the engine: MX output with a bias and a ReLU, and then FP32 output with a bias. */
#ifndef NETWORK_H
#define NETWORK_H

#include "engine_driver.h"
#include "network_data.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In MXFP4 with 4-bit scales, and large enough for any of the network's tensors. */
typedef struct {
  uint8_t elements[HIDDEN * INPUTS / 2];
  uint8_t scales[HIDDEN * INPUTS / ENGINE_BLOCK_SIZE / 2];
  uint32_t base;
} packed_tensor;

/* All that the engine reads and writes. */
typedef struct {
  packed_tensor tokens, first_weights, second_weights;
  uint32_t first_bias[HIDDEN], second_bias[OUTPUTS];
  packed_tensor hidden;
  uint32_t outputs[OUTPUTS * TOKENS];
} network_memory;

extern network_memory network;

/* `address` is where the engine sees `network`. Returns the engine's own cycles, or 0 if a job failed. */
uint32_t run_network(const engine_device* engine, uint32_t address);

/* Whether both layers' outputs are the model's, bit for bit. */
int network_is_right(void);

#ifdef __cplusplus
}
#endif

#endif
