/* The types of a call as users name them: the datatypes of an _ex function, and the flags of a bench line. */
#pragma once

#include "call/description.h"

shoal_datatype datatype_of(enum type type);

/* "f64_r", also for those of rocBLAS's types that no routine has. Null for a value that is none of them. */
const char *datatype_name(shoal_datatype datatype);

static inline const char *precision_name(enum type type)
{
    return datatype_name(datatype_of(type));
}

const char *type_flag_name(enum type_flag flag); /* "a_type" */

static inline enum type flagged_type(const struct call *call, enum type_flag flag)
{
    return element_type(call, describe(call)->flagged_elements[flag]);
}

#define FOR_EACH_TYPE_FLAG(flag, mask)                                     \
    for (enum type_flag flag = A_TYPE; (flag) < TYPE_FLAG_COUNT; (flag)++) \
        if ((mask) >> (flag)&1)

/* Sets the routine and the type: of the routines with the call's name, the first whose flags have these
 * datatypes. `given` has a bit for each that counts. If there is none, the call stays as it is. */
bool choose_types(struct call *call, const shoal_datatype types[TYPE_FLAG_COUNT], unsigned given);
