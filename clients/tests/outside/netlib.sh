#!/usr/bin/env bash
# Runs one of the reference BLAS's testers on our routines: netlib.sh LIBRARY TESTERS_FOLDER TYPE LEVEL
# shellcheck source=clients/tests/outside/common.sh
source "$(dirname "$0")/common.sh"
library=$1 folder=$2 type=$3 level=$4

case $level$type in
2[sd]) routines=(gemv trmv trsv ger) ;;
2[cz]) routines=(gemv trmv trsv geru gerc) ;;
*) routines=(gemm trmm trsm) ;;
esac
ours=$(IFS='|' && echo "${routines[*]^^}")

# The stock input, with sizes that cross tile edges and the other routines turned off.
sed -E -e 's/^0 1 2 3 5 9 +VALUES OF N/0 1 2 7 33 65 VALUES OF N/' \
    -e "/^.($ours) /!s/ T PUT F/ F PUT F/" "$folder/${type}blat$level.in" >input
expect '^0 1 2 7 33 65' input

SHOAL_LAYER=4 SHOAL_LOG_PATH=profile.yaml LD_PRELOAD=$library "$folder/xblat$level$type" <input

# A tester exits with 0 whatever it finds.
report=${type}blat$level.out
cat "$report"
if grep -E 'FAIL|FATAL|SUSPECT|\*\*\*' "$report"; then die "the tester complains"; fi
expect 'END OF TESTS' "$report"
for routine in "${routines[@]/#/$type}"; do
    expect "${routine^^} +PASSED THE TESTS OF ERROR-EXITS" "$report"
    expect "${routine^^} +PASSED THE COMPUTATIONAL TESTS \( *[1-9][0-9]{2,} CALLS" "$report"
    expect "\"shoal_$routine\".*: 65," profile.yaml
done
