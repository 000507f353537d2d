#pragma once

#include "trial/fixture.h"

/* Gives every operand and array its place, allocates the buffers and completes the call. */
shoal_status lay_out(struct fixture *fixture);

/* What the call is told of one problem's operand. */
void *device_address(const struct fixture *fixture, int64_t problem, int operand);
int64_t device_ld(const struct fixture *fixture, int64_t problem, int operand);
