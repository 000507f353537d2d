/* The vendor's BLAS, loaded at run time so that nothing of ours depends on it. */
#pragma once

#include "run/timing.h"

struct vendor_kind {
    const char *name;
    const char *files[5]; /* tried in turn */
    const char *prefix;
    bool is_cublas; /* else it has rocBLAS's names and enums */
};

/* The one that goes with this build's back end, or null. */
const struct vendor_kind *backend_vendor(void);

struct vendor {
    const struct vendor_kind *kind;
    void *library, *handle;
};

/* After a failure there is nothing to close. */
shoal_status open_vendor(struct vendor *vendor, const struct vendor_kind *kind, void *stream);
void close_vendor(struct vendor *vendor);

enum { VENDOR_WORDS = 22 };
_Static_assert(VENDOR_WORDS >= MAX_ARGUMENTS + 2,
               "a word for each argument, the handle and a count of groups");

/* What the vendor's users would call for a case: its batched routine, or else a loop of plain calls. */
struct vendor_calls {
    const struct vendor *vendor;
    void *function;
    int64_t count;
    intptr_t (*arguments)[VENDOR_WORDS];
    void *arrays; /* those that a grouped gemm reads on the host */
};

/* not_implemented if the vendor has nothing for the case. Release the calls also after a failure. */
shoal_status prepare_vendor_calls(struct vendor_calls *calls, const struct vendor *vendor,
                                  const struct operands *operands);
void release_vendor_calls(struct vendor_calls *calls);
struct work vendor_work(struct vendor_calls *calls);
