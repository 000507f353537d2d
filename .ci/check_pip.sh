#!/usr/bin/env bash
# Installs the last commit with pip, from a git URL into a new environment, and uses it outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset SHOAL_BACKEND SHOAL_LIBRARY SHOAL_REQUIRE_TOOLS PYTHONPATH LD_LIBRARY_PATH

die() { echo "check_pip.sh: $*" >&2 && exit 1; }

install() {
    venv/bin/pip install --quiet --disable-pip-version-check "git+file://$root@$(git -C "$root" rev-parse HEAD)" "$@"
}

# refused WORDS: the installation must fail with these words.
refused() {
    if install "${@:2}" >output 2>&1; then die "it installed without $1"; fi
    grep -qF -- "$1" output || die "the message does not name $1: $(<output)"
}

python3 -m venv venv
CXX=no-such-compiler refused 'compiler no-such-compiler'
SHOAL_BACKEND=cpu refused libboost-context-dev --config-settings=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_Boost=ON

# Other stages compile and check every kernel.
install numpy --config-settings=cmake.build-type=Debug --config-settings=cmake.define.SHOAL_CPU_KERNEL_FLAGS=-O0 \
    --config-settings=cmake.define.SHOAL_KERNELS='dtrsm_lanes_.*'
venv/bin/python -c 'import numpy, shoalblas
assert shoalblas.trsm(numpy.array([[2.0]]), numpy.array([[6.0]]), upper=False) == 3
assert shoalblas.__path__[0] + "/libshoal.so.1" in open("/proc/self/maps").read()'
venv/bin/shoal-bench -f trsm -r f64_r -m 4 -n 4 -v 1
venv/bin/shoal-tune --help >/dev/null
venv/bin/shoal-run grep -q "$PWD/venv/.*/libshoal.so" /proc/self/maps
[[ $(head -n 1 venv/bin/shoal-plot) == "#!$PWD/venv/bin/python"* ]] || die "shoal-plot does not use the environment"
echo "pip installs a package that works."
