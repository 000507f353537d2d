#pragma once

#include "trial/fixture.h"

/* Gives every operand and array its place, allocates the buffers and completes the call. */
shoal_status lay_out(struct fixture *fixture);

static inline bool is_on_host(const struct fixture *fixture, int operand)
{
    return fixture->trial.scalars == HOST_SCALARS &&
           is_in_host_memory(&fixture->call, operand, shoal_pointer_mode_host);
}

/* What the call is told of one problem's operand. */
void *device_address(const struct fixture *fixture, int64_t problem, int operand);
int64_t device_ld(const struct fixture *fixture, int64_t problem, int operand);
