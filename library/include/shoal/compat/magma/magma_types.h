#ifndef SHOAL_COMPAT_MAGMA_TYPES_H
#define SHOAL_COMPAT_MAGMA_TYPES_H

#if defined(MAGMA_ILP64) || defined(MKL_ILP64)
#error "shoalBLAS offers MAGMA's interface with 32-bit integers only"
#endif

#include <assert.h> /* as MAGMA's does */
#include <math.h>

#include "../cuda_types.h"
#include "../hip_types.h"
#include "../symbol.h"

/* The release whose interface this is. */
#define MAGMA_VERSION_MAJOR 2
#define MAGMA_VERSION_MINOR 10
#define MAGMA_VERSION_MICRO 0

typedef int magma_int_t;
typedef magma_int_t magma_device_t;
typedef double real_Double_t;
typedef struct magma_queue *magma_queue_t;
typedef cuFloatComplex magmaFloatComplex;
typedef cuDoubleComplex magmaDoubleComplex;

typedef void *magma_ptr;
typedef magma_int_t *magmaInt_ptr;
typedef float *magmaFloat_ptr;
typedef double *magmaDouble_ptr;
typedef magmaFloatComplex *magmaFloatComplex_ptr;
typedef magmaDoubleComplex *magmaDoubleComplex_ptr;

typedef const void *magma_const_ptr;
typedef const magma_int_t *magmaInt_const_ptr;
typedef const float *magmaFloat_const_ptr;
typedef const double *magmaDouble_const_ptr;
typedef const magmaFloatComplex *magmaFloatComplex_const_ptr;
typedef const magmaDoubleComplex *magmaDoubleComplex_const_ptr;

typedef enum { MagmaFalse = 0, MagmaTrue = 1 } magma_bool_t;

typedef enum {
    MagmaNoTrans = shoal_operation_none,
    MagmaTrans = shoal_operation_transpose,
    MagmaConjTrans = shoal_operation_conjugate_transpose,
    Magma_ConjTrans = MagmaConjTrans
} magma_trans_t;

typedef enum {
    MagmaUpper = shoal_fill_upper,
    MagmaLower = shoal_fill_lower,
    MagmaFull = shoal_fill_full
} magma_uplo_t;

typedef enum { MagmaNonUnit = shoal_diagonal_non_unit, MagmaUnit = shoal_diagonal_unit } magma_diag_t;

typedef enum {
    MagmaLeft = shoal_side_left,
    MagmaRight = shoal_side_right,
    MagmaBothSides = shoal_side_both
} magma_side_t;

#define MAGMA_SUCCESS 0
#define MAGMA_ERR (-100)
#define MAGMA_ERR_NOT_INITIALIZED (-101)
#define MAGMA_ERR_NOT_SUPPORTED (-103)
#define MAGMA_ERR_HOST_ALLOC (-112)
#define MAGMA_ERR_DEVICE_ALLOC (-113)
#define MAGMA_ERR_INVALID_PTR (-115)

#endif
