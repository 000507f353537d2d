#!/usr/bin/env bash
# Builds a libFuzzer harness with clang, and runs it from the seeds.
#
#   clients/common/fuzz/run.sh BUILD_FOLDER log|sizes|table [-max_total_time=600 or other libFuzzer flags]
#
# The corpus and any finding are left in BUILD_FOLDER/fuzz.
set -euo pipefail
shopt -s extglob
common=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
library=$common/../../library
build=$1 name=$2
mkdir -p "$build/fuzz/$name"

sources=("$common"/run/{case,case_line,placement,size_table}.c "$common"/reference/!(example).c
    "$build"/generated/{descriptions,references}.c "$library"/src/{base,call}/*.c "$library"/src/layers/{format,line}.c)
case $name in
log) sources+=("$common"/read/!(size_*|cells).c "$common"/files/{clash,paths}.c) ;;
sizes) sources+=("$common"/read/{cells,lines,size_file,size_heading,text}.c) ;;
table) sources+=("$library"/src/tuning/table.c "$build/generated/operations.c") ;;
esac

clang -std=gnu11 -D_GNU_SOURCE -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -I"$common" -I"$library/include" -I"$library/src" -I"$build/generated" -o "$build/fuzz/fuzz_$name" \
    "$common/fuzz/fuzz_$name.c" "${sources[@]}" -lyaml -lm
"$build/fuzz/fuzz_$name" -timeout=10 -artifact_prefix="$build/fuzz/" "${@:3}" "$build/fuzz/$name" "$common/fuzz/seeds/$name"
