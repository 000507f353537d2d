# shellcheck shell=bash
# For tests that run other people's programs. They work in an empty folder.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_WAIT_POLICY=passive

die() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect PATTERN FILE
expect() {
    grep -Eq -- "$1" "$2" || die "nothing in $2 matches '$1'"
}

# expect_lines COUNT PATTERN FILE
expect_lines() {
    local found
    found=$(grep -Ec -- "$2" "$3") || true
    ((found == $1)) || die "$found lines of $3 match '$2', and not $1"
}

# on_our_blas LIBRARY THRESHOLD COMMAND...: puts it before the reference BLAS, and logs to profile.yaml.
on_our_blas() {
    LD_PRELOAD=$1 SHOAL_BLAS_THRESHOLD=$2 SHOAL_LAYER=4 SHOAL_LOG_PATH=profile.yaml "${@:3}"
}

two_ranks() {
    OMP_NUM_THREADS=1 mpirun --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 -n 2 "$@"
}
