/* How a case is to be measured. */
#pragma once

#include "read/request.h"
#include "run/timing.h"

struct settings {
    struct timing timing;
    enum initialization initialization;
    int64_t workspace; /* bytes to lend the handle */
    bool verify;
};

extern const struct settings DEFAULT_SETTINGS;

/* Changes those that the request gives. */
shoal_status read_settings(const struct request *request, struct settings *settings);
