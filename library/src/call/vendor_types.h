/* The Ex functions of cuBLAS and hipBLAS, as our _ex functions. */
#pragma once

#include "call/description.h"

/* Completes the call from its datatypes, or returns false if we have no such combination. They may have
 * CUDA's numbers, which are HIP's too, or ours, which are hipBLAS 2's. GemmEx has no D, and names a real
 * compute type for complex matrices. */
bool set_ex_types(struct call *call, const int datatypes[TYPE_FLAG_COUNT]);
