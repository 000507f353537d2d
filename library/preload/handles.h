/* Our handles. A vendor's handle may be shared by threads and ours may not, so each thread has its own. */
#pragma once

#include <shoal/shoal.h>

#include "speedups.h"
#include "vendor.h"

struct stand_in {
    const void *theirs;
    int device;
    unsigned epoch;
    struct card card;
    shoal_handle ours; /* null until a call is taken, since the first handle costs time and memory */
};

/* For that handle of the vendor's, on the current device. Null if we cannot use the device. */
struct stand_in *find_stand_in(const void *theirs);

/* Null if it cannot be created. */
shoal_handle handle_of(struct stand_in *stand_in);

enum { DESTRUCTORS = 2 };
extern struct entry_point destructors[DESTRUCTORS];
