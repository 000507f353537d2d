/* Legacy cuBLAS: one implicit context, and a latch for its routines' errors. */
#include <cublas.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "cublas_entries.h"
#include "reference.h"

/* Any thread may call, and a handle serves one at a time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static shoal_handle context;
static _Atomic cublasStatus latest;

static cublasStatus answer(shoal_status status, cublasStatus runtime_failure)
{
    switch (status) {
    case shoal_status_success: return CUBLAS_STATUS_SUCCESS;
    case shoal_status_invalid_handle: return CUBLAS_STATUS_NOT_INITIALIZED;
    case shoal_status_memory_error: return CUBLAS_STATUS_ALLOC_FAILED;
    case shoal_status_arch_mismatch: return CUBLAS_STATUS_ARCH_MISMATCH;
    case shoal_status_invalid_pointer:
    case shoal_status_invalid_size:
    case shoal_status_invalid_value: return CUBLAS_STATUS_INVALID_VALUE;
    default: return runtime_failure;
    }
}

cublasStatus cublasInit(void)
{
    pthread_mutex_lock(&lock);
    const shoal_status status = context ? shoal_status_success : shoal_create_handle(&context);
    pthread_mutex_unlock(&lock);
    return answer(status, CUBLAS_STATUS_NOT_INITIALIZED);
}

cublasStatus cublasShutdown(void)
{
    pthread_mutex_lock(&lock);
    const shoal_status status = shoal_destroy_handle(context);
    context = NULL;
    pthread_mutex_unlock(&lock);
    return answer(status, CUBLAS_STATUS_INTERNAL_ERROR);
}

cublasStatus cublasSetKernelStream(cudaStream_t stream)
{
    pthread_mutex_lock(&lock);
    const shoal_status status = shoal_set_stream(context, stream);
    pthread_mutex_unlock(&lock);
    return answer(status, CUBLAS_STATUS_INTERNAL_ERROR);
}

cublasStatus cublasGetVersion(int *version)
{
    if (!version) return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasGetError(void)
{
    return atomic_exchange(&latest, CUBLAS_STATUS_SUCCESS);
}

void cublasXerbla(const char *routine, int parameter)
{
    printf(" ** On entry to %s parameter number %d had an illegal value\n", routine, parameter);
}

static cublasStatus check_and_run(const struct call *call)
{
    if (!context) return CUBLAS_STATUS_NOT_INITIALIZED;
    const int parameter = blas_first_bad_parameter(call, 1);
    if (!parameter) return answer(blas_run(context, call), CUBLAS_STATUS_EXECUTION_FAILED);
    cublasXerbla(blas_name(call).text, parameter);
    return CUBLAS_STATUS_INVALID_VALUE;
}

void cublas_call(const struct call *call)
{
    pthread_mutex_lock(&lock);
    const cublasStatus status = check_and_run(call);
    pthread_mutex_unlock(&lock);
    if (status != CUBLAS_STATUS_SUCCESS) latest = status;
}

cublasStatus cublasAlloc(int n, int elemSize, void **memory)
{
    if (n <= 0 || elemSize <= 0) return CUBLAS_STATUS_INVALID_VALUE;
    return answer(shoal_malloc(memory, (size_t)n * (size_t)elemSize), CUBLAS_STATUS_ALLOC_FAILED);
}

cublasStatus cublasFree(void *memory)
{
    return answer(shoal_free(memory), CUBLAS_STATUS_INTERNAL_ERROR);
}

cublasStatus cublasSetMatrix(int rows, int cols, int elemSize, const void *from, int from_ld, void *to,
                             int to_ld)
{
    return answer(shoal_set_matrix(rows, cols, elemSize, from, from_ld, to, to_ld),
                  CUBLAS_STATUS_MAPPING_ERROR);
}

cublasStatus cublasSetMatrixAsync(int rows, int cols, int elemSize, const void *from, int from_ld, void *to,
                                  int to_ld, cudaStream_t stream)
{
    return answer(shoal_set_matrix_async(rows, cols, elemSize, from, from_ld, to, to_ld, stream),
                  CUBLAS_STATUS_MAPPING_ERROR);
}

cublasStatus cublasSetVector(int n, int elemSize, const void *from, int from_inc, void *to, int to_inc)
{
    return cublasSetMatrix(1, n, elemSize, from, from_inc, to, to_inc);
}

cublasStatus cublasSetVectorAsync(int n, int elemSize, const void *from, int from_inc, void *to, int to_inc,
                                  cudaStream_t stream)
{
    return cublasSetMatrixAsync(1, n, elemSize, from, from_inc, to, to_inc, stream);
}
