/* Generates on a RISC-V processor that has the engine on its bus. PROMPT and COUNT come from the compiler's
 * command line. */
#include <stddef.h>

#include "llama.h"

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static volatile char* const console = (volatile char*)0x10000000;
static const engine_device engine = {(void*)0x20000000, NULL, NULL};
/* NOLINTEND(performance-no-int-to-ptr) */

/* In image.S. */
extern uint8_t model_memory[];

static void print(uint32_t token, const char* text) {
  (void)token;
  while (*text != '\0') *console = *text++;
}

int main(void) {
  static const uint32_t prompt[] = {PROMPT};
  const model_system system = {&engine, model_memory, (uintptr_t)model_memory};
  const char* failure = llama_generate(&system, prompt, sizeof prompt / sizeof *prompt, COUNT, print);
  print(0, failure == NULL ? "" : failure);
  print(0, "\n");
  return failure != NULL;
}
