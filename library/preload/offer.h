/* Each of the vendor's calls is offered to us. A generated entry point asks accept_offer(), makes our call if
 * it gets a handle, and passes the call on unless that settles it. */
#pragma once

#include <shoal/shoal.h>

#include "report.h"
#include "vendor.h"

struct offer {
    const struct vendor *vendor;
    void *handle;
    struct family *family;
    int64_t size; /* as the tables of speed-ups have it */
    bool is_empty, is_double;
    /* The vendor's solves report bad arguments in an `info` that ours lack. */
    enum { NOWHERE, ON_HOST, ON_DEVICE } place_of_info;
    int *info;
};

/* A handle with the stream and the pointer mode of the vendor's, or null. */
shoal_handle accept_offer(const struct offer *offer);

/* False if we refused the call, and so wrote nothing. Otherwise gives the vendor's status. */
bool is_settled(const struct offer *offer, shoal_handle ours, shoal_status status, int *vendors_status);

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}
