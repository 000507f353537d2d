/* Turns a call of ours, with fixed sizes and real pointers, into the vendor's steps. not_implemented means
 * that the vendor lacks the routine in that layout. */
#pragma once

#include "run/vendor_steps.h"

/* For the vendor's functions that order their arguments as we do: the BLAS, and rocSOLVER. */
shoal_status add_routine(struct vendor_calls *calls, struct call call);

/* For cuSOLVER's and cuBLAS's factorizations and solves. `factors` is like the first operand, but as it was
 * set up. */
shoal_status add_nvidia_lapack(struct vendor_calls *calls, const struct call *call, void *factors);

/* An argument that is not a pointer, with the vendor's value for an option. */
word vendor_integer(const struct vendor *vendor, const struct call *call, const struct argument *argument);

/* Its cudaDataType. */
word cuda_datatype(enum type type);
