#pragma once

/* Solves L L^T X = B on the device, and stores X over B. cublasGetError() tells whether it worked. */
void cholesky_solve(int n, int columns, const float *l, int ldl, float *b, int ldb);
