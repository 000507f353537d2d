/* Which routine, layout and type a request names. */
#pragma once

#include "call/operand.h"
#include "read/request.h"

struct function {
    enum routine routine;
    enum layout layout;
    enum type type;
    bool is_64;
    bool is_trsm_ex;   /* rocBLAS's: trsm_inv in place, with blocks of 128 */
    bool out_of_place; /* trmm_outofplace */
};

/* Takes bench names (trsm_batched) and API names (rocblas_batched_dtrsm_64), old and new. The type is
 * TYPE_COUNT if the name has none. not_implemented means a routine that the library does not have. */
shoal_status read_function_name(const char *name, struct function *function);

/* Whether the text is one of rocBLAS's names for a type, such as f16_r. */
bool is_datatype(const char *text);

/* Likewise for the name and the type that the request gives. */
shoal_status read_function(const struct request *request, struct function *function);

/* A call of the function with nothing else filled in. */
struct call bare_call(const struct function *function);

/* For a log that lacks the call's scalars. The defaults will do, but scal by 1 would do nothing. */
void assume_scalars(struct request *request, const struct call *call);

/* The flag that gives one of the call's arguments, other than an operand's data. */
enum flag argument_flag(const struct call *call, const struct argument *argument);
