# Calls main, and reports its result through `tohost`, as Spike expects. soc.v watches the same word.
  .section .text.start
  .globl _start
_start:
  la sp, stack_top
  call main
  slli a0, a0, 1
  ori a0, a0, 1
  sw a0, tohost, t0
1:
  j 1b

  .text
  .globl clock_cycles
clock_cycles:
  rdcycle a0
  ret

  .section .tohost, "aw"
  .globl tohost, fromhost
tohost:
  .dword 0
fromhost:
  .dword 0
