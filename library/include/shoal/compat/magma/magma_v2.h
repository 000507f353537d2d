/* MAGMA's batched BLAS and factorizations on shoalBLAS. porting.md lists the differences. */
#ifndef SHOAL_COMPAT_MAGMA_V2_H
#define SHOAL_COMPAT_MAGMA_V2_H

#include "magma_auxiliary.h"
#include "magma_routines.h"
#include "magma_typed.h"

#endif
