#pragma once

#include <cublas_api.h>

#include "buffers.h"

struct cublasContext {
    shoal_handle ours;
    cublasMath_t math_mode;
    int processors;
    struct buffer *buffers;
};

static inline shoal_handle cublas_handle(cublasHandle_t handle)
{
    return handle ? handle->ours : NULL;
}
