ENTRY(_start)
SECTIONS {
  . = 0x80000000;
  .text : { *(.text.start) *(.text*) *(.rodata* .srodata*) }
  .data ALIGN(4096) : { *(.tohost) *(.data* .sdata* .bss* .sbss*) }
  stack_top = ALIGN(16) + 0x4000;
  .image ALIGN(stack_top, 4096) : { *(.image) }
}
