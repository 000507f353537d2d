/* Legacy cuBLAS: one implicit context, and a latch for its routines' errors. */
#include <cublas.h>

#include <pthread.h>
#include <stdatomic.h>

#include "cublas/common.h"
#include "cublas/entries.h"
#include "reference.h"

/* Any thread may call, and a handle serves one at a time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static shoal_handle context;
static _Atomic cublasStatus latest;

cublasStatus cublasInit(void)
{
    pthread_mutex_lock(&lock);
    const shoal_status status = context ? shoal_status_success : shoal_create_handle(&context);
    pthread_mutex_unlock(&lock);
    return cublas_status(status, CUBLAS_STATUS_NOT_INITIALIZED);
}

cublasStatus cublasShutdown(void)
{
    pthread_mutex_lock(&lock);
    const shoal_status status = shoal_destroy_handle(context);
    context = NULL;
    pthread_mutex_unlock(&lock);
    return cublas_status(status, CUBLAS_STATUS_INTERNAL_ERROR);
}

cublasStatus cublasSetKernelStream(cudaStream_t stream)
{
    pthread_mutex_lock(&lock);
    const shoal_status status = shoal_set_stream(context, stream);
    pthread_mutex_unlock(&lock);
    return cublas_status(status, CUBLAS_STATUS_INTERNAL_ERROR);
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

static cublasStatus check_and_run(const struct call *call)
{
    if (!context) return CUBLAS_STATUS_NOT_INITIALIZED;
    const int parameter = blas_first_bad_parameter(call, 1);
    if (!parameter) return cublas_status(blas_run(context, call), CUBLAS_STATUS_EXECUTION_FAILED);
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
    return cublas_status(shoal_malloc(memory, (size_t)n * (size_t)elemSize), CUBLAS_STATUS_ALLOC_FAILED);
}

cublasStatus cublasFree(void *memory)
{
    return cublas_status(shoal_free(memory), CUBLAS_STATUS_INTERNAL_ERROR);
}
