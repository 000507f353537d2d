/* All the headers in one file of strict C99, which relies on the standard headers that they bring along. */
#include <cublas.h>
#include <hip/hip_runtime_api.h>
#include <hipblas.h>
#include <magma_cvbatched.h>
#include <magma_dvbatched.h>
#include <magma_svbatched.h>
#include <magma_v2.h>
#include <magma_zvbatched.h>
#include <rocblas.h>
#include <rocsolver/rocsolver.h>

int main(void)
{
    const cuComplex a = make_cuComplex(3, -4), i = make_cuComplex(0, 1);
    const cuDoubleComplex huge = make_cuDoubleComplex(DBL_MAX / 4, DBL_MAX / 4);
    const cuComplex sum = cuCaddf(cuCmulf(a, i), cuCsubf(cuConjf(a), i));
    const bool right = cuCrealf(sum) == 7 && cuCimagf(sum) == 6 && cuCabsf(a) == 5 &&
                       fabs(cuCreal(cuCdiv(huge, huge)) - 1) < 1e-12 &&
                       strcmp(hipGetErrorName(hipErrorInvalidResourceHandle), "hipErrorInvalidHandle") == 0;
    return !right;
}
