/* A trial is one valid call of any routine, type and layout, made and checked in full:
 *
 *     struct trial trial = plain_trial(TRSM, TYPE_D, 65, 3, 0);
 *     trial.call.side = shoal_side_right;
 *     assert_true(run_trial(handle, &trial));
 *
 * Whatever the call must not read holds NaN, and whatever it must not write is compared byte for byte. */
#pragma once

#include <stdio.h>

#include "call/operand.h"
#include "random.h"
#include "trial/device_buffers.h"
#include "trial/matrix.h"

struct problem_size {
    int64_t m, n, k;
};

enum scalar_source { HOST_SCALARS, DEVICE_SCALARS, SCALARS_PER_PROBLEM };

enum { MAX_LISTED_SIZES = 12 };

struct trial { /* NOLINT(clang-analyzer-optin.performance.Padding): the fields are grouped by meaning */
    struct call call; /* with no pointers, leading dimensions or strides */

    /* The problems of a variable-size call take these in turn. With none, all are as the call says. */
    struct problem_size sizes[MAX_LISTED_SIZES];
    int size_count;

    double complex alpha, beta; /* each problem's own are multiples of these, zero among them */
    enum scalar_source scalars;
    bool in_place;

    int padding;       /* added to each leading dimension */
    bool aligned;      /* which is then rounded up to whole 16 bytes */
    int misalignment;  /* problem i starts (i + 1) * misalignment elements past a boundary of 16 bytes */
    int increments[2]; /* of x and y */
    bool reversed;     /* later problems lie at lower addresses */
    bool shared_input; /* all problems have the same first operand */
    enum isolation isolation;

    /* If set, the last column of `far_operand`, or in the strided layout its last problem, lies at least this
     * many elements from the first. The other layouts must have one problem. */
    int64_t reach;
    int far_operand;

    uint64_t seed; /* of the elements */
    bool repeated; /* run twice, for the same bits */
};

/* Left, lower, not transposed, non-unit, with alpha = 1, beta = 0 and blocks of 32. A routine that has only
 * an order takes it from n. */
struct trial plain_trial(enum routine routine, enum type type, int64_t m, int64_t n, int64_t k);
struct trial batch_trial(enum routine routine, enum type type, enum layout layout, struct problem_size size,
                         int64_t count);

/* With scalars on the device, and sizes that allow chains, split sums or several launches. */
struct trial scratch_trial(const struct call *entry_point);

/* Steps through every routine, type and layout that the API has, from a zeroed call. */
bool next_entry_point(struct call *call);
#define FOR_EACH_ENTRY_POINT(call) for (struct call call = {0}; next_entry_point(&(call));)

/* The routine's combinations of side, uplo, trans and diag, by number. */
int option_count(const struct call *call);
void set_options(struct call *call, int combination);

bool takes_argument(const struct call *call, const char *name);

/* Draws scalars and storage, and leaves the routine, the layout, the options and the sizes. */
void vary_trial(struct trial *trial, struct random *random);

/* On failure, these say why on stderr, with a shoal-bench line. */
bool run_trial(shoal_handle handle, const struct trial *trial);
void print_trial(const struct trial *trial, const struct call *call, FILE *out);
