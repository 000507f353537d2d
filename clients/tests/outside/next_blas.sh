#!/usr/bin/env bash
# How libshoal_blas.so and the reference BLAS share a program's calls: next_blas.sh LIBRARY TESTERS_FOLDER
# shellcheck source=clients/tests/outside/common.sh
source "$(dirname "$0")/common.sh"
library=$1 folder=$2
export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# We export every Fortran routine that the reference does. Those that end in sub are its CBLAS's.
exports() { nm --dynamic --defined-only --format=just-symbols "$1" | grep '_$' | grep -v 'sub_$' | sort; }
exports "$folder/libblas.so.3" >reference
expect '^dgemm_$' reference
comm -23 reference <(exports "$library") | grep -v 'gemmtr_$' | tee missing || true
expect_lines 0 . missing

# Of level 3 we take the calls with no size below the threshold, and of levels 1 and 2 none.
for type in s d c z; do
    on_our_blas "$library" 1 "$folder/xblat1$type"
done >report
expect_lines 46 '-- PASS --' report
on_our_blas "$library" 1 "$folder/xblat2d" <"$folder/dblat2.in"
expect_lines 32 PASSED dblat2.out
[[ ! -e profile.yaml ]] || die "a call of level 1 or 2 reached the device"
on_our_blas "$library" 5 "$folder/xblat3d" <"$folder/dblat3.in"
expect_lines 12 PASSED dblat3.out
for routine in gemm symm syr2k syrk trmm trsm; do expect "\"shoal_d$routine\".* [Nn]: 5," profile.yaml; done
expect_lines 0 ' [MNKmn]: [0-4],' profile.yaml

# A BLAS that a plug-in has loaded for itself counts too. With none, we take the call.
sum_in_python() {
    rm -f profile.yaml
    on_our_blas "$library" 1 python3 -c 'import sys; from ctypes import *
libraries = [CDLL(name, RTLD_LOCAL) for name in sys.argv[1:]]
dasum = CDLL(None).dasum_
dasum.restype = c_double
assert dasum(byref(c_int(2)), (c_double * 2)(3, -4), byref(c_int(1))) == 7' "$@"
}
sum_in_python libblas.so.3
[[ ! -e profile.yaml ]] || die "a privately loaded BLAS was not found"
sum_in_python
expect '"shoal_dasum"' profile.yaml
