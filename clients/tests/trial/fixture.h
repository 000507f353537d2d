/* The steps of run_trial(), for tests that put something between them. */
#pragma once

#include "trial/trial.h"

enum { ALPHA_STRIDE = 2, BETA_STRIDE = 3 };

/* Where one problem's operand is. Distances count elements. */
struct place {
    int region;
    int64_t offset, ld;
};

struct problem {
    struct problem_size size;
    struct place places[MAX_OPERANDS];
};

struct fixture {
    struct trial trial;
    struct call call; /* complete */
    struct problem *problems;
    struct image image;
    int argument_regions[MAX_ARGUMENTS]; /* of scalars and of arrays of pointers or sizes, else -1 */
    double complex host_scalars[2];      /* room for one of any type */
};

/* Lays the operands out, and fills them in on the host. Null if memory is short. */
struct fixture *create_fixture(const struct trial *trial);
void destroy_fixture(struct fixture *fixture);
struct fixture *new_fixture(const struct trial *trial); /* until the test ends */

/* Fills everything in again, after a change to the trial's seed or scalars or a cut in a problem's size. */
void fill_fixture(struct fixture *fixture);

void set_input(struct fixture *fixture, int64_t problem, int operand, number diagonal, number elsewhere);

/* Gives each problem the inputs of the one `period` before it, which must have the same sizes. */
void repeat_problems(struct fixture *fixture, int period);

shoal_status upload_fixture(const struct fixture *fixture, void *stream);

/* Sets the handle's pointer mode and scalar strides, and makes the call. */
shoal_status call_fixture(shoal_handle handle, const struct fixture *fixture);

/* Uploads and calls, on the handle's stream. run_fixture then downloads. */
shoal_status queue_fixture(shoal_handle handle, const struct fixture *fixture);
shoal_status run_fixture(shoal_handle handle, const struct fixture *fixture);

/* The plain call that one problem of the batch stands for. */
struct call call_of_problem(const struct fixture *fixture, int64_t problem);
bool is_empty_problem(const struct call *call);

number alpha_of(const struct fixture *fixture, int64_t problem);
number beta_of(const struct fixture *fixture, int64_t problem);

/* One problem's operand in a host buffer of the image. A vector is one row, and inverted blocks are seen as
 * the block-diagonal matrix that they stand for. */
struct window {
    enum type type;
    char *origin;
    int64_t rows, columns, ld;
    int64_t block; /* of inverted blocks, which are stored one beside the other */
    enum { WHOLE, DIAGONAL_BLOCKS, OTHER_BLOCKS } part;
    int64_t part_block;
    bool triangular, upper, implied_diagonal;
};
struct window open_window(const struct fixture *fixture, char *buffer, int64_t problem, int operand);
void *element_at(const struct window *window, int64_t row, int64_t column);

/* Whether the routine may read the element or, in its output, must write it. */
bool is_referenced(const struct window *window, int64_t row, int64_t column);

#define FOR_EACH_ELEMENT(window, row, column)                          \
    for (int64_t column = 0; (column) < (window)->columns; (column)++) \
        for (int64_t row = 0; (row) < (window)->rows; (row)++)         \
            if (is_referenced(window, row, column))
