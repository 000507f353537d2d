/* The vendor's BLAS and solver, loaded at run time so that nothing of ours depends on them. */
#pragma once

#include "call/operand.h"

struct solver_kind {
    const char *name;
    const char *files[4];
    const char *prefix;
};

struct vendor_kind {
    const char *name;
    const char *files[5]; /* tried in turn */
    const char *prefix;
    bool is_cublas; /* else it has rocBLAS's names and enums */
    struct solver_kind solver;
};

/* The one that goes with this build's back end, or null. */
const struct vendor_kind *backend_vendor(void);

struct vendor_library {
    const char *name, *prefix;
    void *code, *handle;
};

struct vendor {
    const struct vendor_kind *kind;
    struct vendor_library blas, solver;
    void *stream;
};

/* After a failure there is nothing to close. */
shoal_status open_vendor(struct vendor *vendor, const struct vendor_kind *kind, void *stream);
/* Apart, because it takes time and memory that most runs need not spend. A second call does nothing. */
shoal_status open_solver(struct vendor *vendor);
void close_vendor(struct vendor *vendor);

shoal_status set_vendor_pointer_mode(const struct vendor *vendor, bool on_device);

/* Every argument is an integer or a pointer, the 64-bit Linux ABIs pass each in a word of its own, and a
 * function ignores the words that it does not take. So one type serves for all of the vendor's functions. */
typedef intptr_t word;
enum { VENDOR_WORDS = 28 };
_Static_assert(VENDOR_WORDS >= MAX_ARGUMENTS + TYPE_FLAG_COUNT + 3,
               "gemm_ex has datatypes and three hints too");
#define WORDS(...) ((word[VENDOR_WORDS]){__VA_ARGS__})

struct vendor_function {
    const struct vendor_library *library;
    void *address; /* null if the library lacks it */
    char name[64];
};

/* The format gives the name after the library's prefix. */
struct vendor_function find_function(const struct vendor_library *library, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* not_implemented if the library lacks it. */
shoal_status check_function(const struct vendor_function *function);

/* The arguments are those after the handle. */
shoal_status call_function(const struct vendor_library *library, void *address,
                           const word arguments[VENDOR_WORDS]);
shoal_status call_now(struct vendor_function function, const word arguments[VENDOR_WORDS]);
