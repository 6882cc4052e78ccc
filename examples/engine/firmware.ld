/* 64 KiB of memory. The image fills in .bss too, so nothing need clear it. */
ENTRY(_start)
SECTIONS {
  . = 0x80000000;
  .text : { *(.text.start) *(.text*) *(.rodata* .srodata*) }
  .data 0x80004000 : { *(.tohost) *(.data* .sdata* .bss* .sbss*) }
  stack_top = 0x80010000;
}
