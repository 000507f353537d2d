#!/usr/bin/env bash
# Runs ScaLAPACK's LU tester on our routines, on two ranks: scalapack.sh LIBRARY TESTERS_FOLDER
# shellcheck source=clients/tests/outside/common.sh
source "$(dirname "$0")/common.sh"
library=$1 folder=$2

# Of the stock grids, two ranks can form only 1 x 1.
sed -e '/number of process grids/c 2' -e '/values of P/c 1 2' -e '/values of Q/c 2 1' "$folder/LU.dat" >LU.dat

two_ranks -x LD_PRELOAD="$library" -x SHOAL_BLAS_THRESHOLD=0 \
    -x SHOAL_LAYER=4 -x SHOAL_LOG_PATH=rank%r.yaml "$folder/xdlu" >report

# The tester exits with 0 whatever it finds.
tail -n 12 report
expect '^ *120 tests completed and passed' report
expect '^ *0 tests completed and failed' report
for log in rank0.yaml rank1.yaml; do
    for routine in dgemm dtrsm dger; do expect "\"shoal_$routine\"" "$log"; done
done
