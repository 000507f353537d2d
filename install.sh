#!/usr/bin/env bash
# Builds shoalBLAS, and on request fetches what that needs, tests, demonstrates, installs or packages it.
set -euo pipefail

usage() {
    cat <<'END'
Usage: ./install.sh [OPTION]... [-DVARIABLE=VALUE]...

Builds shoalBLAS. Each -DVARIABLE=VALUE goes to CMake.

  -d, --dependencies   first install the packages that are missing (Debian, Ubuntu)
      --demo           run a short, verified benchmark
      --test           build and run the tests
  -i, --install        install under the prefix
      --prefix DIR     where to install (default: /usr/local)
      --package        make a .deb and a tarball in the build folder
  -b, --backend NAME   cuda, hip or cpu (default: a usable GPU's, else cpu)
      --print-backend  print that default, and do nothing else
      --build-dir DIR  where to build (default: build, beside this script)
  -j, --jobs N         compilers and tests to run at once (default: one per core)
  -h, --help           print this
END
}

say() { printf '== %s\n' "$*"; }
die() { printf 'install.sh: %s\n' "$*" >&2 && exit 2; }
have() { command -v "$1" >/dev/null; }

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
PATH=$PATH:/usr/local/cuda/bin:${ROCM_PATH:-/opt/rocm}/bin

dependencies=false demo=false test=false install=false package=false
backend='' prefix=/usr/local build=$root/build jobs=$(nproc) definitions=()
amd_device=${SHOAL_AMD_DEVICE:-/dev/kfd} # the variable is for the tests

parse_options() {
    while (($#)); do
        [[ $1 == --*=* ]] && set -- "${1%%=*}" "${1#*=}" "${@:2}"
        [[ $1 == -j?* ]] && set -- -j "${1#-j}" "${@:2}"
        [[ $1 =~ ^-[dih]. ]] && set -- "${1:0:2}" "-${1:2}" "${@:2}"
        case $1 in
        --prefix | -b | --backend | --build-dir | -j | --jobs) [[ ${2-} == [!-]* ]] || die "$1 needs a value" ;;&
        -d | --dependencies) dependencies=true ;;
        --demo) demo=true ;;
        --test) test=true ;;
        -i | --install) install=true ;;
        --package) package=true ;;
        --prefix) prefix=$(realpath -m -- "${2/#\~\//$HOME/}") && shift ;;
        --build-dir) build=$(realpath -m -- "${2/#\~\//$HOME/}") && shift ;;
        -b | --backend) backend=$2 && shift ;;
        -j | --jobs) jobs=$2 && shift ;;
        -DSHOAL_BACKEND=*) backend=${1#*=} ;;
        -D?*) definitions+=("$1") ;;
        --print-backend) choose_backend >&2 && echo "$backend" && exit ;;
        -h | --help) usage && exit ;;
        *) die "unknown option $1: see ./install.sh --help" ;;
        esac
        shift
    done
    [[ $backend =~ ^(cuda|hip|cpu|)$ ]] || die "the back end must be cuda, hip or cpu, not $backend"
    [[ $jobs =~ ^[1-9][0-9]*$ ]] || die "--jobs must be a positive number, not $jobs"
}

cuda_toolkit_is_offered() {
    $dependencies && refresh_package_lists &&
        [[ $(LC_ALL=C apt-cache policy nvidia-cuda-toolkit) =~ Candidate:\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12))
}

choose_backend() {
    backend=cpu
    if [[ $(nvidia-smi -L 2>/dev/null) == GPU* ]]; then
        if have nvcc || cuda_toolkit_is_offered; then
            backend=cuda
        else
            say "There is an NVIDIA GPU but no nvcc. Install CUDA 12 or later to use it."
        fi
    elif [[ -e $amd_device && ! -w $amd_device ]]; then
        say "There is an AMD GPU, but you may not write to $amd_device, so this build is for the cpu."
        say "To use the GPU, run: sudo usermod -aG render $(id -un), log in again, and build again."
    elif [[ -w $amd_device ]]; then
        if have hipcc || $dependencies; then
            backend=hip
        else
            say "There is an AMD GPU but no hipcc. Install ROCm, or pass -d, to use it."
        fi
    fi
}

install_dependencies() {
    local packages=(gcc g++ libc6-dev cmake ninja-build python3 libyaml-dev)
    case $backend in
    cpu) packages+=(libboost-context-dev) ;;
    cuda) have nvcc || packages+=(nvidia-cuda-toolkit) ;;
    hip) have hipcc || packages+=(hipcc libamdhip64-dev rocm-device-libs) ;;
    esac
    if $test; then packages+=(libcmocka-dev locales); fi
    if $package; then packages+=(dpkg-dev file); fi
    install_packages "${packages[@]}"
}

build_all() {
    have cmake || die "cmake is missing: pass -d to install it"
    if have ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
    say "Building the $backend back end in $build"
    cmake -S "$root" -B "$build" -DSHOAL_BACKEND="$backend" -DSHOAL_BUILD_TESTS="$test" "${definitions[@]}" ||
        die "CMake could not configure the build$($dependencies || echo ': -d installs missing packages')"
    cmake --build "$build" --parallel "$jobs"
}

run_demo() {
    local scale=(--batch_count 2000) order=4096
    if [[ $backend == cpu ]]; then scale=(--batch_count 20 --iters 2 --cold_iters 1) order=256; fi
    local bench=("$build/bin/shoal-bench" -v 1)
    "${bench[@]}" -f trsm_batched -r f64_r -m 32 -n 32 "${scale[@]}"
    "${bench[@]}" -f trsm_vbatched -r f64_r -m 128 -n 32 --distribution skewed "${scale[@]}"
    "${bench[@]}" -f gemv -r f32_r -m "$order" -n "$order"
    say "Every result is right, on the $backend back end."
    if [[ $backend == cpu ]]; then say "It models a GPU thread by thread, so its times say nothing of a GPU's."; fi
}

install_tree() {
    local existing=$prefix as_owner=()
    while [[ ! -e $existing ]]; do existing=$(dirname "$existing"); done
    [[ -w $existing ]] || as_owner=(sudo)
    "${as_owner[@]}" cmake --install "$build" --prefix "$prefix"
    # The loader looks in /usr/local/lib only through its cache.
    if [[ $prefix == /usr/local && -z ${DESTDIR-} ]]; then as_root ldconfig; fi
    say "Installed in $prefix"
}

parse_options "$@"
[[ $backend ]] || choose_backend
if $dependencies; then install_dependencies; fi
build_all
if $test; then ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error; fi
if $demo; then run_demo; fi
if $install; then install_tree; fi
if $package; then cpack --config "$build/CPackConfig.cmake" -B "$build"; fi
