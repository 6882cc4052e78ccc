#include "network.h"

#include <stddef.h>

network_memory network __attribute__((aligned(ENGINE_ENTRY_BYTES))) = {
    .tokens = BF16_TOKENS, .first_bias = FIRST_BIAS, .second_bias = SECOND_BIAS};

const packed_tensor first_weights = FIRST_WEIGHTS, second_weights = SECOND_WEIGHTS;
const packed_tensor expected_tokens = EXPECTED_TOKENS, expected_hidden = EXPECTED_HIDDEN;
static const uint32_t expected_outputs[] = EXPECTED_OUTPUTS;

static uint32_t seen_at(uint32_t address, const void* part) {
  return address + (uint32_t)((const char*)part - (const char*)&network);
}

static engine_tensor load_weights(uint32_t address, const packed_tensor* packed, uint32_t rows,
                                  uint32_t depth, uint8_t* place) {
  engine_tensor weights = engine_tensor_at(ENGINE_WEIGHTS, seen_at(address, place), rows, depth, 0);
  weights.base = packed->base;
  engine_tile(ENGINE_WEIGHTS, &weights, depth, packed->elements, packed->scales, place);
  return weights;
}

/* The bases of the tokens and of the hidden layer were calibrated beforehand. */
void load_network(uint32_t address) {
  static engine_job first, second;
  first.weights = load_weights(address, &first_weights, HIDDEN, INPUTS, network.first_weights);
  first.tokens.elements = seen_at(address, network.tokens);
  first.tokens.stride = sizeof network.tokens / TOKENS;
  first.tokens.rows = TOKENS;
  first.tokens.base = expected_tokens.base;
  first.depth = INPUTS;
  first.mode =
      ENGINE_MODE_TILED | ENGINE_MODE_LOAD_BF16 | ENGINE_MODE_MX | ENGINE_MODE_BIAS | ENGINE_MODE_RELU;
  first.bias = seen_at(address, network.first_bias);
  first.output = seen_at(address, network.hidden);
  first.out_base = expected_hidden.base;
  engine_put_entry(&first, network.list[0]);

  second.weights = load_weights(address, &second_weights, OUTPUTS, HIDDEN, network.second_weights);
  second.tokens = engine_output_of(&first);
  second.depth = HIDDEN;
  second.mode = ENGINE_MODE_TILED | ENGINE_MODE_FP32 | ENGINE_MODE_BIAS;
  second.bias = seen_at(address, network.second_bias);
  second.output = seen_at(address, network.outputs);
  engine_put_entry(&second, network.list[1]);
}

uint32_t run_network(const engine_device* engine, uint32_t address) {
  engine_start_list(engine, seen_at(address, network.list), 2);
  if (engine_wait(engine) != ENGINE_STATUS_DONE) return 0;
  return (uint32_t)(engine_read(engine, ENGINE_COMPUTE_CYCLES) + engine_read(engine, ENGINE_STALLED_CYCLES));
}

int network_is_right(void) {
  for (size_t i = 0; i < OUTPUTS * TOKENS; ++i) {
    if (network.outputs[i] != expected_outputs[i]) return 0;
  }
  return 1;
}
