/* What the readers of cuBLAS's and cuSOLVER's logs share: a logged function and its arguments become a
 * request. */
#pragma once

#include "read/function.h"
#include "read/workload.h"

struct logged_value {
    enum value_kind { UNREADABLE, AN_INTEGER, AN_ENUM, AN_ADDRESS } kind;
    int64_t number;
    const char *name; /* as in our header, in either case */
};

enum { MAX_LOGGED_VALUES = MAX_ARGUMENTS + 8 }; /* with a handle, and types or a workspace */

struct nvidia_call {
    char name[64]; /* NVIDIA's */
    struct position position;
    int count;
    struct logged_value values[MAX_LOGGED_VALUES];
};

/* What earlier records have told of a handle. */
struct logged_handle {
    int64_t address;
    bool device_scalars, allows_tf32;
    uint64_t last_call; /* a hash of cuSOLVER's routine and matrix, if that may call its generic form next */
};

/* Adds it if it is new. Null if memory runs out. */
struct logged_handle *find_handle(struct hash_set *handles, int64_t address);

/* A decimal integer or a hexadecimal address, up to a blank or the end. */
struct logged_value read_logged_number(const char *text);
const struct logged_value *find_value(const struct nvidia_call *call, const char *name);

/* Whether the function only sets up or asks, and computes nothing. */
bool is_nvidia_helper(const char *name);

/* Ours for a name without its library's prefix, such as DtrsmBatched_64. */
struct function_name name_in_shoal(const char *name);

/* These are skips, not errors: a program that aborts leaves its last record so. */
shoal_status no_such_function(const struct nvidia_call *call);
shoal_status record_is_cut_off(void);

/* A bare call of the named function of ours. One of an _ex function is yet to get its types. */
shoal_status find_our_call(const struct nvidia_call *call, const char *name, struct call *ours);

/* Adds the call as the named function of ours, and reports what it assumes. Returns as add_request does. */
shoal_status add_nvidia_call(struct workload *workload, const struct nvidia_call *call,
                             struct function_name name, const struct logged_handle *handle);
