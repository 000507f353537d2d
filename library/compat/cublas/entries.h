/* Where the entry points that scripts/compat/cublas.py writes hand their call records. */
#pragma once

#include "call/description.h"

void cublas_call(const struct call *call);
