/* Each makes the operands of a case, lists every library's ways to compute it, and runs their contest.
 * alpha and beta are 1 unless its file says otherwise. */
#pragma once

#include "case.h"

void run_axpy(const Case &test);
void run_dot(const Case &test);
void run_nrm2_or_iamax(const Case &test);
void run_gemv(const Case &test);
void run_ger(const Case &test);
void run_gemm(const Case &test);
void run_16_bit_gemm(const Case &test);
void run_triangular(const Case &test);
void run_rank_k_update(const Case &test);
void run_symm(const Case &test);
void run_symv(const Case &test);
void run_potrf(const Case &test);
void run_getrf(const Case &test);
void run_potrs(const Case &test);
void run_getrs(const Case &test);
