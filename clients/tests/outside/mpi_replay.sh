#!/usr/bin/env bash
# Runs the MPI sample with a log for each rank, and replays them together: mpi_replay.sh SHOAL_BENCH SAMPLE
# shellcheck source=clients/tests/outside/common.sh
source "$(dirname "$0")/common.sh"
bench=$1 sample=$2

two_ranks -x SHOAL_LAYER=2 -x SHOAL_LOG_PATH=rank%r.log "$sample"
for log in rank0.log rank1.log; do expect '-f trsm_vbatched .*--sizes' "$log"; done

"$bench" --replay rank0.log rank1.log -v 1 -i 1 -j 0 2>&1 | tee replay
for word in rank0.log rank1.log imbalance; do expect "$word" replay; done
