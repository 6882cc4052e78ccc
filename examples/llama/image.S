# The compiled model's memory. It comes last, so the caches after the image lie in memory that is still zeros.
  .section .image, "aw"
  .balign 4096
  .globl model_memory
model_memory:
  .incbin "image.bin"
