/* A routine's argument checks. The first rule that applies decides, and a refusal leaves its reason in
 * shoal_last_error(). The entries of a variable-size call are checked later, on the device. */
#pragma once

#include "call/operand.h"

/* The rules on options and sizes. They need no handle and look at no pointer, so a client can ask whether a
 * logged call was refused. */
shoal_status check_arguments(const struct call *call);

/* All the rules. shoal_status_continue means that there is work to do, and success that there is none, beyond
 * clearing the results of empty problems. */
shoal_status check_call(const struct call *call, shoal_pointer_mode mode);

/* not_implemented, for the datatypes that choose_types() found no routine for. The message names them. */
shoal_status refuse_types(const struct call *call, const shoal_datatype types[TYPE_FLAG_COUNT],
                          unsigned given);
