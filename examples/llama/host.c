/* Generates on this computer, with the engine's C model behind the driver: host IMAGE COUNT TOKEN... */
#include <mxhw/mxhw.h>
#include <stdio.h>
#include <stdlib.h>

#include "llama.h"

static uint8_t* memory;

static int copy(uint8_t* to, const uint8_t* from, size_t size) {
  for (size_t i = 0; i < size; ++i) to[i] = from[i];
  return 1;
}

static int read_memory(void* context, uint64_t address, uint8_t* bytes, size_t size) {
  (void)context;
  return address + size <= MODEL_MEMORY_BYTES && copy(bytes, memory + address, size);
}

static int write_memory(void* context, uint64_t address, const uint8_t* bytes, size_t size) {
  (void)context;
  return address + size <= MODEL_MEMORY_BYTES && copy(memory + address, bytes, size);
}

static uint32_t read_register(void* engine, uint32_t offset) {
  uint32_t value = 0;
  mxhw_engine_read(engine, offset, &value, NULL);
  return value;
}

static void write_register(void* engine, uint32_t offset, uint32_t value) {
  mxhw_engine_write(engine, offset, value, NULL);
}

static void print(uint32_t token, const char* text) {
  (void)token;
  fputs(text, stdout);
  fflush(stdout);
}

static int fail(const char* cause) {
  fprintf(stderr, "%s\n", cause);
  return 1;
}

int main(int word_count, char** words) {
  static uint32_t prompt[MODEL_CAPACITY];
  const mxhw_memory bus = {read_memory, write_memory, NULL};
  mxhw_config* config = NULL;
  mxhw_engine* engine = NULL;
  mxhw_error error;
  if (word_count < 4 || word_count - 3 > MODEL_CAPACITY) return fail("usage: host IMAGE COUNT TOKEN...");
  for (int i = 3; i < word_count; ++i) prompt[i - 3] = (uint32_t)strtoul(words[i], NULL, 10);

  FILE* image = fopen(words[1], "rb");
  if (image == NULL) return fail("cannot open the image");
  memory = calloc(MODEL_MEMORY_BYTES, 1);
  const int is_loaded = memory != NULL && fread(memory, 1, MODEL_MEMORY_BYTES, image) == MODEL_IMAGE_BYTES;
  fclose(image);
  if (!is_loaded) return fail("cannot load the image, or it is not this table's");
  if (mxhw_config_create(ENGINE_TILE_OPTIONS, &config, &error) != MXHW_OK ||
      mxhw_engine_create(config, ENGINE_BUS_BITS, ENGINE_BUFFER_BYTES, &bus, &engine, &error) != MXHW_OK)
    return fail(error.message);

  const engine_device device = {engine, read_register, write_register};
  const model_system system = {&device, memory, 0};
  const char* failure =
      llama_generate(&system, prompt, (uint32_t)word_count - 3, (uint32_t)strtoul(words[2], NULL, 10), print);
  puts("");
  mxhw_engine_destroy(engine);
  mxhw_config_destroy(config);
  free(memory);
  return failure == NULL ? 0 : fail(failure);
}
