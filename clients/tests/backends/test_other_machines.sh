#!/usr/bin/env bash
# The build on machines that are not this one. Scripts stand in for their cards, compilers and headers.
#
#   test_other_machines.sh BUILD_FOLDER/include
include=$(realpath "$1")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
# shellcheck source=clients/tests/outside/common.sh
source "$root/clients/tests/outside/common.sh"
chmod a+rx .
mkdir -p bin rocm/{bin,lib,include/hip} real/hip

# stand_in PROGRAM LINE...: the program prints the lines, whatever it is asked.
stand_in() {
    printf '#!/bin/sh\ncat <<END\n%s\nEND\n' "$(printf '%s\n' "${@:2}")" >"$1"
    chmod a+rx "$1"
}

# run_cmake SCRIPT [-DVARIABLE=VALUE]...
run_cmake() {
    printf 'cmake_policy(VERSION 3.22)\n%s\n' "$1" >script.cmake
    PATH=$PWD/bin:$PATH cmake "${@:2}" -P script.cmake 2>&1 | tr -s '\n ' ' ' >output || true
}

# expect_for_nvidia PATTERN CAPABILITY...
expect_for_nvidia() {
    stand_in bin/nvidia-smi "${@:2}"
    run_cmake "include($root/cmake/find_cards.cmake)
        find_nvidia_architectures(found nvcc)
        message(\"<\${found}>\")"
    expect "$1" output
}

stand_in bin/nvcc compute_75 compute_80 compute_86 compute_100 compute_90
expect_for_nvidia '<80;90>' 8.0 9.0 9.0
expect_for_nvidia '<100-virtual>' 12.0
expect_for_nvidia '<86-virtual>' 8.9
expect_for_nvidia 'Error.*sm_70 card: build with CUDA 12' 7.0
expect_for_nvidia 'Error.*needs sm_70 or later' 6.1
expect_for_nvidia 'Warning.*CUDA 12.*<90>' 7.0 9.0
expect_for_nvidia '<>' 'No devices were found'

# expect_for_amd PATTERN ARCHITECTURES AGENT...
expect_for_amd() {
    stand_in rocm/bin/rocm_agent_enumerator gfx000 "${@:3}"
    run_cmake "include($root/cmake/enable_hip.cmake)
        message(\"<\${amd_targets}> <\${CMAKE_INSTALL_RPATH}>\")" ${2:+"-DCMAKE_HIP_ARCHITECTURES=$2"} \
        -DSHOAL_HIPCC="$PWD/rocm/bin/hipcc" -DSHOAL_HIP_INCLUDE_DIR="$PWD/rocm/include" \
        -DSHOAL_HIP_LIBRARY="$PWD/rocm/lib/libamdhip64.so"
    expect "$1" output
}

expect_for_amd "<gfx1100> <$PWD/rocm/lib>" '' gfx1100 gfx11-generic
expect_for_amd '<gfx90a;gfx942>' 'native;gfx90a' gfx942 gfx9-4-generic
expect_for_amd '<gfx11-generic>' gfx11-generic gfx1100
expect_for_amd 'Error.*no AMD card was found' native

# Root may write to any file, so someone else runs a copy of the script.
as_user=()
if ((EUID == 0)); then as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi
(cd "$root" && cp --parents install.sh scripts/packages.sh "$OLDPWD")
chmod -R a+rX .
install -m 444 /dev/null kfd
stand_in bin/nvidia-smi
stand_in bin/cmake
PATH=$PWD/bin:$PATH SHOAL_AMD_DEVICE=$PWD/kfd "${as_user[@]}" ./install.sh >output
expect 'may not write to .*kfd' output
expect 'usermod -aG render' output

# HIP on NVIDIA gives CUDA's types its own names.
cat >real/hip/hip_runtime_api.h <<'END'
#pragma once
typedef struct CUstream_st *cudaStream_t;
typedef cudaStream_t hipStream_t;
typedef struct CUevent_st *hipEvent_t;
typedef enum { hipSuccess, hipOnlyInTheRealHeader } hipError_t;
END
echo '#include <hip/hip_runtime_api.h>' >real/hip/hip_runtime.h
cat >program.c <<'END'
#include <hip/hip_runtime.h>
#include <cublas.h>
#include <magma_v2.h>
#include <rocblas/rocblas.h>
#include <shoal/shoal.h>
int use(rocblas_handle handle, cudaStream_t stream)
{
    return (int)rocblas_set_stream(handle, stream) + (int)hipOnlyInTheRealHeader;
}
END
ours=(-I"$include"{,/shoal/compat/{rocblas,magma,cublas}})
for compiler in 'cc -xc' 'c++ -xc++'; do
    $compiler -D__HIP_PLATFORM_NVIDIA__ -Wall -Werror -fsyntax-only "${ours[@]}" -Ireal program.c
    $compiler -D__HIP_PLATFORM_NVIDIA__ -Wall -Werror -fsyntax-only -Ireal "${ours[@]}" program.c
done
