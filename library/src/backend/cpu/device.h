/* The modelled devices. */
#pragma once

#include "backend/cpu/controls.h"
#include "kernels/device/dialect.h"

struct model {
    const char *architecture;
    int warp;
    enum matrix_unit matrix_unit;
    unsigned features;
    int shared_bytes;
};

enum { MAX_THREADS = 1024, MAX_WARP = 64, MAX_SHARED_BYTES = 227 * 1024, MAX_ARGUMENT_BYTES = 4096 };

shoal_status cpu_current_model(const struct model **model);
int cpu_current_device(void);

/* Counts the action, and fails if cpu_fail chose it or there is no device. */
shoal_status cpu_attempt(enum cpu_action action);

/* Fills memory that nobody has written: it is NaN as a float or a double, and -1 as an integer. */
enum { POISON = 0xff };
