#!/usr/bin/env bash
# Runs one of the reference BLAS's testers on our routines: netlib.sh LIBRARY TESTERS_FOLDER TYPE blat|cblat LEVEL
#
# A tester exits with 0 whatever it finds, and passes on the system's code for a routine that we lack. So its
# verdicts are counted, and each routine must be in our profile.
# shellcheck source=clients/tests/outside/common.sh
source "$(dirname "$0")/common.sh"
library=$1 folder=$2 type=$3 tester=$4 level=$5

# The reference's cblas_ functions call the Fortran ones through the loader, and another BLAS's may not.
export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
program=$folder/xblat$level$type input=$folder/${type}blat$level.in
[[ $tester == blat ]] || program=$folder/x${type}cblat$level input=$folder/${type}in$level

run_tester() {
    on_our_blas "$library" 0 "$program" >report
    [[ ! -e ${type}blat$level.out ]] || cat "${type}blat$level.out" >>report
    cat report
    expect_lines 0 'FAIL|FATAL|SUSPECT|\*\*\*' report
}

test_level_1() {
    local routines=("$type"{axpy,copy,scal,swap} "i${type}amax") routine verdicts=10
    case $type in
    [sd]) routines+=("$type"{asum,dot,nrm2,rot,rotg}) ;;
    c) routines+=(cdotc cdotu csscal scasum scnrm2) ;;
    z) routines+=(zdotc zdotu zdscal dzasum dznrm2) ;;
    esac
    # The logs show sdsdot and dsdot as ddot.
    if [[ $tester$type == blat[sd] ]]; then routines+=("$type"{rotm,rotmg} ddot) verdicts=13; fi

    run_tester
    expect_lines "$verdicts" '-- PASS --' report
    for routine in "${routines[@]}"; do expect "\"shoal_$routine\"" profile.yaml; done
}

test_level_2_or_3() {
    local routines routine layouts=2 largest=9
    mapfile -t routines < <(sed -En 's/^(cblas_)?(\w+) +T PUT F.*/\L\2/p' "$input")
    local -A expected=([2s]=16 [2d]=16 [2c]=17 [2z]=17 [3s]=6 [3d]=6 [3c]=9 [3z]=9)
    ((${#routines[@]} == ${expected[$level$type]})) || die "$input lists ${#routines[@]} routines"

    cp "$input" input
    if [[ $tester == blat ]]; then # with sizes that cross tile edges
        layouts=1 largest=65
        sed -Ei 's/^0 1 2 3 5 9 +VALUES OF N/0 1 2 7 33 65 VALUES OF N/' input
    fi
    run_tester <input
    expect 'END OF TESTS' report
    expect_lines ${#routines[@]} 'PASSED THE TESTS OF ERROR-EXITS' report # in which the CBLAS's gerc is called geru
    for routine in "${routines[@]}"; do
        expect_lines "$layouts" "(${routine^^}|cblas_$routine) +PASSED THE .*COMPUTATIONAL TESTS \( *[1-9][0-9]+ CALLS" report
        expect "\"shoal_$routine\".*: $largest," profile.yaml
    done
}

if ((level == 1)); then test_level_1; else test_level_2_or_3; fi
