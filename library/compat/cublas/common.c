/* What legacy cuBLAS and version 2 share. */
#include "cublas/common.h"

#include <shoal/shoal.h>

#include <stdio.h>

cublasStatus_t cublas_status(shoal_status status, cublasStatus_t runtime_failure)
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

#define WORDS(status, text) [status] = {#status, text}
static const struct words {
    const char *name, *text;
} words[] = {
    WORDS(CUBLAS_STATUS_SUCCESS, "success"),
    WORDS(CUBLAS_STATUS_NOT_INITIALIZED, "there is no usable handle or device"),
    WORDS(CUBLAS_STATUS_ALLOC_FAILED, "out of memory"),
    WORDS(CUBLAS_STATUS_INVALID_VALUE, "an argument is invalid"),
    WORDS(CUBLAS_STATUS_ARCH_MISMATCH, "the library has no code for this device"),
    WORDS(CUBLAS_STATUS_MAPPING_ERROR, "a copy failed"),
    WORDS(CUBLAS_STATUS_EXECUTION_FAILED, "the work could not be run"),
    WORDS(CUBLAS_STATUS_INTERNAL_ERROR, "the runtime failed"),
    WORDS(CUBLAS_STATUS_NOT_SUPPORTED, "not supported"),
    WORDS(CUBLAS_STATUS_LICENSE_ERROR, "a licence is missing"),
};

static struct words words_for(cublasStatus_t status)
{
    const bool is_known = (size_t)status < sizeof words / sizeof *words && words[status].name;
    return is_known ? words[status] : (struct words){"<unknown>", "unknown status"};
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return words_for(status).name;
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return words_for(status).text;
}

void cublasXerbla(const char *routine, int parameter)
{
    printf(" ** On entry to %s parameter number %d had an illegal value\n", routine, parameter);
}

#define DEFINE_COPIES(suffix, integer)                                                                      \
    cublasStatus_t cublasSetMatrix##suffix(integer rows, integer cols, integer elemSize, const void *from,  \
                                           integer from_ld, void *to, integer to_ld)                        \
    {                                                                                                       \
        return cublas_status(shoal_set_matrix_64(rows, cols, elemSize, from, from_ld, to, to_ld),           \
                             CUBLAS_STATUS_MAPPING_ERROR);                                                  \
    }                                                                                                       \
    cublasStatus_t cublasSetMatrixAsync##suffix(integer rows, integer cols, integer elemSize,               \
                                                const void *from, integer from_ld, void *to, integer to_ld, \
                                                cudaStream_t stream)                                        \
    {                                                                                                       \
        return cublas_status(                                                                               \
            shoal_set_matrix_async_64(rows, cols, elemSize, from, from_ld, to, to_ld, stream),              \
            CUBLAS_STATUS_MAPPING_ERROR);                                                                   \
    }                                                                                                       \
    cublasStatus_t cublasSetVector##suffix(integer n, integer elemSize, const void *from, integer from_inc, \
                                           void *to, integer to_inc)                                        \
    {                                                                                                       \
        return cublasSetMatrix##suffix(1, n, elemSize, from, from_inc, to, to_inc);                         \
    }                                                                                                       \
    cublasStatus_t cublasSetVectorAsync##suffix(integer n, integer elemSize, const void *from,              \
                                                integer from_inc, void *to, integer to_inc,                 \
                                                cudaStream_t stream)                                        \
    {                                                                                                       \
        return cublasSetMatrixAsync##suffix(1, n, elemSize, from, from_inc, to, to_inc, stream);            \
    }

DEFINE_COPIES(, int)
DEFINE_COPIES(_64, int64_t)
