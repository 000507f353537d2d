#!/usr/bin/env bash
# Runs a path of LAPACK's linear-equation tester on our routines: lapack.sh LIBRARY TESTERS_FOLDER TYPE ge|po [ORDER...]
#
# The tester exits with 0 whatever it finds, and passes on the system's code for a routine that we lack. So it
# must count as many tests as it does on that code, and each routine must be in our profile.
# shellcheck source=clients/tests/outside/common.sh
source "$(dirname "$0")/common.sh"
library=$1 folder=$2 type=$3 path=$4 orders=("${@:5}")
((${#orders[@]})) || orders=(0 1 3 35)
export LD_LIBRARY_PATH=$folder:$folder/../blas${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# The stock input with these orders and one path. Its block sizes do not steer our code, so one will do.
name=${type^^}${path^^}
sed -E -e "/Number of values of [MN] *$/c ${#orders[@]}" -e "/Values of [MN] /c ${orders[*]}" \
    -e '/Number of values of NB/c 1' -e "17,\${/^$name /!d}" "$folder/${type}test.in" >input

"$folder/xlintst$type" <input | grep passed >expected
on_our_blas "$library" 0 "$folder/xlintst$type" <input | tee report
expect_lines 0 'failed|\*\*\*' report
expect_lines 2 "$name (routines|drivers) +passed the threshold \( *[1-9][0-9]+ tests run" report
expect_lines 2 "$name (routines|drivers) +passed the tests of the error exits" report
grep passed report | diff expected -

routines=(potrf potrs)
[[ $path == po ]] || routines=(getrf getrs getri)
for routine in "${routines[@]}"; do expect "\"shoal_$type$routine\".* N: ${orders[-1]}," profile.yaml; done
