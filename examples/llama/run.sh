#!/bin/sh
# Usage: run.sh host|spike COMPILED COUNT TOKEN...
# Builds the example for a compiled folder, and continues the prompt's tokens by COUNT more.
# LIBRARY is the folder of libmxhw.so, and SPIKE is Spike's prefix.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
library=$(cd "${LIBRARY:-$here/../../build/python/mxhw}" && pwd)
[ $# -ge 4 ] || { sed -n '2s/^# //p' "$0" >&2; exit 2; }
target=$1 compiled=$2 count=$3
shift 3
for number in "$count" "$@"; do
  case $number in '' | 0?* | *[!0-9]*) echo "The count and the tokens must be plain numbers, not '$number'." >&2; exit 2 ;; esac
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() {
  compiler=$1
  shift
  "$compiler" -std=c99 -O2 -ffp-contract=off -Wall -Wextra -Wpedantic -Werror -I"$compiled" -I"$compiled/engine" \
    "$here/llama.c" "$compiled/model.c" "$compiled/engine/engine_driver.c" "$@"
}

case $target in
host)
  compile "${CC:-cc}" -I"$here/../../model/include" "$here/host.c" "$library/libmxhw.so" -Wl,-rpath,"$library" -o "$work/host"
  "$work/host" "$compiled/image.bin" "$count" "$@"
  ;;
spike)
  compile "${RISCV:-riscv64-unknown-elf-}gcc" -march=rv32im -misa-spec=2.2 -mabi=ilp32 -ffreestanding -nostdlib \
    -DCOUNT="$count" -DPROMPT="$(echo "$@" | tr ' ' ,)" -Wa,-I,"$compiled" -T "$here/firmware.ld" \
    "$here/../engine/start.S" "$here/image.S" "$here/firmware.c" -lgcc -o "$work/firmware.elf"
  # shellcheck disable=SC2086 # each flag is a word
  "${CXX:-c++}" -std=c++20 -O1 ${SPIKE_FLAGS--D_GLIBCXX_USE_CXX11_ABI=0} -shared -fPIC -I"$compiled/engine" \
    -I"$here/../../model/include" -isystem "${SPIKE:?give the prefix of Spike}/include" "$here/../engine/spike_plugin.cpp" \
    "$library/libmxhw.so" -Wl,-rpath,"$library" -o "$work/plugin.so"
  LD_LIBRARY_PATH="$SPIKE/lib" "$SPIKE/bin/spike" --isa=rv32im_zicntr --extlib="$work/plugin.so" \
    --device=mxhw_engine,0x20000000 "$work/firmware.elf" </dev/null
  ;;
*)
  echo "The target is host or spike, not '$target'." >&2
  exit 2
  ;;
esac
