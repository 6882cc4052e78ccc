/* The host's half of a Llama-style model: embeddings, norms, rotary positions, softmax and SiLU. The engine
 * does every product. It needs no C library. */
#ifndef LLAMA_H
#define LLAMA_H

#include "model.h"

/* Continues the prompt by at most `count` tokens, each the likeliest, and hands every token to `emit` with
 * its text. The memory must hold the image. Returns null, or what went wrong. */
const char* llama_generate(const model_system* system, const uint32_t* prompt, uint32_t prompt_length,
                           uint32_t count, void (*emit)(uint32_t token, const char* text));

#endif
