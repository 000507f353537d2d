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

two_ranks() {
    OMP_NUM_THREADS=1 mpirun --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1 -n 2 "$@"
}
