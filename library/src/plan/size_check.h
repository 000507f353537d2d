/* The rules for a variable-size call's arrays, which the device applies, and the report that comes back. */
#pragma once

#include "call/operand.h"
#include "kernels/abi/size_classes.h"

void state_rules(const struct call *call, struct sorting *sorting);

/* Applies them on the host, to a call whose arrays are there. */
bool meets_rules(const struct call *call);

/* A number for a census, which no other in the process has. */
uint64_t next_census(void);

/* Turns a pending report into a status and a message, and clears it. */
shoal_status take_report(struct size_report *report);
