#include "solve.h"

#include <cublas.h>

void cholesky_solve(int n, int columns, const float *l, int ldl, float *b, int ldb)
{
    cublasStrsm('l', 'l', 'n', 'n', n, columns, 1, l, ldl, b, ldb);
    cublasStrsm('l', 'l', 't', 'n', n, columns, 1, l, ldl, b, ldb);
}
