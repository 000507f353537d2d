/* cuBLAS's gemm, which also stands in for the batched routines that cuBLAS lacks. */
#pragma once

#include "function.h"

/* C += op(A) op(B) in one call. Variable sizes get the grouped gemm, or no work in a type that has none. */
Work cublas_gemm(Layout layout, Option trans_a, Option trans_b, const Operand &a, const Operand &b,
                 const Operand &c);
