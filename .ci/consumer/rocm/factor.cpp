// The Cholesky factor of 16, doubled.
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <rocsolver/rocsolver.h>

int main()
{
    const double two = 2;
    double value = 16, *a;
    int *info;
    hipblasHandle_t handle;
    return hipblasCreate(&handle) || hipMalloc(&a, sizeof *a) || hipMalloc(&info, sizeof *info) ||
           hipblasSetVector(1, sizeof *a, &value, 1, a, 1) ||
           rocsolver_dpotrf(static_cast<rocblas_handle>(handle), rocblas_fill_lower, 1, a, 1, info) ||
           hipblasDscal(handle, 1, &two, a, 1) || hipblasGetVector(1, sizeof *a, a, 1, &value, 1) ||
           value != 8;
}
