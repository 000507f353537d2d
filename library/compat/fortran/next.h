/* The BLAS that would have taken a call if this library were not in the process. */
#pragma once

#include <stdatomic.h>

#include "call/description.h"

typedef void fortran_routine(void);

/* Each entry point has one, because a look-up costs more than a small call. */
struct fortran_symbol {
    const char *name;
    fortran_routine *_Atomic next;
    atomic_bool is_looked_up;
};

/* The next BLAS's routine if there is one, and the call would not gain from the device. */
fortran_routine *next_if_faster(const struct call *call, struct fortran_symbol *symbol);

/* For a call that has failed: the next BLAS's routine, which the first such call mentions, or else null after
 * fortran_report(). */
fortran_routine *next_after_failure(const struct fortran_symbol *symbol, const char *cause);
void fortran_report(const struct fortran_symbol *symbol, const char *cause);
