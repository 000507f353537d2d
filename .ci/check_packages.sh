#!/usr/bin/env bash
# Uses a build as its users would, from outside the checkout: .ci/check_packages.sh BUILD_FOLDER
# A cpu build must have made its packages. A GPU build is installed, and its programs run if there is a card.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath "$1")
backend=$(sed -n 's/^SHOAL_BACKEND:.*=//p' "$build/CMakeCache.txt")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$root/.ci/consumer" "$root/clients/samples" "$root/python" .

die() { echo "check_packages.sh: $*" >&2 && exit 1; }

# Without a GPU, a program of a GPU build has to say why it cannot run.
run() {
    local output
    if output=$("$@" 2>&1); then echo "$output" && return; fi
    [[ $backend != cpu && $output == *"no usable GPU"* ]] || die "$* failed: $output"
}

# configure_consumer FOLDER -DVARIABLE=VALUE...
configure_consumer() {
    cmake -G Ninja -S consumer -B "$@" --log-level=WARNING
    # Two commands compile and link the user's program.
    ninja -C "$1" -t commands solve | grep -F solve.c.o | sed "s|$scratch||g" >used
    [[ $(wc -l <used) == 2 ]] || die "the user's program has other commands: $(<used)"
    if grep -Ei 'cuda|hip|openmp|boost|-Wall' used; then die "a flag of ours has reached the user's target"; fi
}

use_with_cmake() {
    configure_consumer found -DCMAKE_PREFIX_PATH="$1"
    cmake --build found
    run found/solve
    cmake -S consumer -B found -DSAMPLES="$scratch/samples" --log-level=WARNING
    cmake --build found
    if [[ $backend == cpu ]]; then for sample in found/{rocblas,magma,cublas}; do run "$sample"; done; fi
    cmake -G Ninja -S consumer/rocm -B found/rocm -DCMAKE_PREFIX_PATH="$1/lib/shoal/compat" --log-level=WARNING
    cmake --build found/rocm
    if [[ $backend == cpu ]]; then run found/rocm/factor; fi
    rm -r found
}

use_from_python() {
    /usr/bin/python3 -m venv --system-site-packages venv
    venv/bin/pip install --quiet --disable-pip-version-check ./python
    LD_LIBRARY_PATH=$1/lib venv/bin/python -c 'import numpy, shoalblas
assert shoalblas.trsm(numpy.array([[2.0]]), numpy.array([[6.0]]), upper=False) == 3'
}

use_with_pkg_config() {
    local flags
    awk '/^```/ && inside { exit } inside; /^```c$/ { inside = 1 }' "$root/README.md" >readme.c
    read -ra flags < <(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs shoal)
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror readme.c "${flags[@]}" -Wl,-rpath,"$1/lib" -o readme
    run ./readme
}

check_tree() {
    local prefix=$1 program
    if grep -rlIF -e "$root" -e "$build" "$prefix"; then die "those files remember where they were built"; fi
    nm -D --defined-only "$prefix/lib/libshoal.so" >symbols
    grep -q ' shoal_dtrsm$' symbols || die "libshoal.so does not export shoal_dtrsm"
    if grep -v ' shoal_' symbols; then die "libshoal.so exports those"; fi
    for program in shoal-bench shoal-plot shoal-tune; do "$prefix/bin/$program" --help >/dev/null; done
    [[ ! -e $prefix/bin/shoal-run ]] || "$prefix/bin/shoal-run" true
    run "$prefix/bin/shoal-bench" -f trsm -r f64_r -m 40 -n 8 -v 1
    use_with_cmake "$prefix"
}

check_runtime_is_found() {
    local file runtime
    runtime=$(sed -n 's/^SHOAL_HIP_LIBRARY:.*=//p' "$build/CMakeCache.txt")
    for file in "$1"/lib/libshoal.so "$1"/bin/shoal-{bench,tune}; do
        [[ $(env -u LD_LIBRARY_PATH ldd "$file") == *"=> $runtime"* ]] || die "$file does not find $runtime"
    done
}

if [[ $backend == cpu ]]; then
    dpkg-deb --extract "$build"/shoalblas-cpu_*.deb deb
    check_tree "$scratch/deb/usr"
    mkdir tarball
    tar -xf "$build"/shoalblas-cpu-*.tar.gz --strip-components=1 -C tarball
    check_tree "$scratch/tarball"
    use_with_pkg_config "$scratch/tarball"
    use_from_python "$scratch/tarball"
    "$root/.ci/check_api.py" tarball
else
    cmake --install "$build" --prefix installed >/dev/null
    mv installed moved
    check_tree "$scratch/moved"
    if [[ $backend == hip ]]; then check_runtime_is_found moved; fi
fi

configure_consumer fetched -DSHOAL_BACKEND="$backend" -DSHOAL_GIT_URL="file://$root" \
    -DSHOAL_GIT_TAG="$(git -C "$root" rev-parse HEAD)" -DSHOAL_KERNELS='dtrsm_.*'
# A second build of a GPU's kernels would show nothing new.
if [[ $backend == cpu ]]; then
    cmake --build fetched --target solve
    run fetched/solve
fi
echo "The $backend build works for its users."
