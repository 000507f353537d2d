/* The commands of each bench program. AMD's three share most of their flags with ours. */
#pragma once

#include "read/request.h"
#include "read/words.h"

struct dialect {
    const char *owner; /* the program's name, before "-bench" */
    /* Fills in a request that starts at zero. A failure is a call that cannot be run. */
    shoal_status (*read)(struct words *words, struct request *request);
};

enum { SHOAL_DIALECT, ROCBLAS_DIALECT, HIPBLAS_DIALECT, HIPBLASLT_DIALECT, DIALECT_COUNT };
extern const struct dialect DIALECTS[DIALECT_COUNT];
