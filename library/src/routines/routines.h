/* Each routine as jobs in canonical form: see kernels/job.h. */
#pragma once

#include "plan/launches.h"

/* `job` arrives with the call's count and scalars, and is the routine's to fill in. */
typedef shoal_status plan_routine(struct plan *plan, const struct call *call, struct job *job);

plan_routine plan_gemm, plan_gemv, plan_ger;
plan_routine plan_trsm, plan_trmm, plan_trsv, plan_trmv;
plan_routine plan_trtri, plan_trtri_diag, plan_trsm_inv;

/* Folds side, uplo and trans into the job's triangle, right-hand side and result, which are those operands
 * of the call. */
void fold_triangular(const struct call *call, int a, int b, int out, struct job *job);
