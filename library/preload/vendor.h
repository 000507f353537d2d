/* The vendor's libraries, as the program has loaded them. We never link to them: a Python wheel brings its
 * own copy, and the program's handles belong to that one. */
#pragma once

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

/* One of the vendor's functions, which is looked up at its first use. */
struct entry_point {
    const char *symbol;
    const struct vendor *vendor;
    void *ours; /* that the program calls in its place, if any */
    void *_Atomic theirs;
};

struct vendor {
    const char *soname;
    struct entry_point *get_stream, *get_math_mode, *get_pointer_mode; /* the last two may be null */
    int execution_failed;                                              /* its status */
};

extern const struct vendor cublas, cusolver;

/* Sorted by symbol. */
extern struct entry_point entry_points[];
extern const int entry_point_count;

/* Null unless the program has loaded the version that we know. */
void *known_function(struct entry_point *entry_point);

/* What the program would have called without us. */
void *vendors_own(struct entry_point *entry_point);

/* The C library's. */
void *(*system_dlsym(void))(void *library, const char *symbol);
