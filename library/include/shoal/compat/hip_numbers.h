/* Look-alikes of HIP's complex numbers and of its names for element types. */
#ifndef SHOAL_COMPAT_HIP_NUMBERS_H
#define SHOAL_COMPAT_HIP_NUMBERS_H

#include "complex_arithmetic.h"
#include "complex_class.h"

SHOAL_COMPLEX_CLASS(hipFloatComplex, float);
SHOAL_COMPLEX_CLASS(hipDoubleComplex, double);
typedef hipFloatComplex hipComplex;

SHOAL_COMPLEX_ARITHMETIC(hip, hipFloatComplex, float, f)
SHOAL_COMPLEX_ARITHMETIC(hip, hipDoubleComplex, double, )
#define make_hipComplex make_hipFloatComplex

typedef enum hipDataType {
    HIP_R_32F = 0,
    HIP_R_64F = 1,
    HIP_R_16F = 2,
    HIP_R_8I = 3,
    HIP_C_32F = 4,
    HIP_C_64F = 5,
    HIP_C_16F = 6,
    HIP_R_32I = 10,
    HIP_R_16BF = 14
} hipDataType;

#endif
