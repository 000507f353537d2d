/* The steps of run_trial(), for tests that put something between them. */
#pragma once

#include "reference/reference.h"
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
    struct device_buffers buffers;
    int argument_regions[MAX_ARGUMENTS]; /* of scalars and of arrays of pointers or sizes, else -1 */
    double complex host_scalars[2];      /* room for one of any type */
    char *host_copy; /* of the buffers, for the operands that the pointer mode puts on the host */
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
struct instance instance_of(const struct fixture *fixture, int64_t problem);
struct reference problem_reference(const struct fixture *fixture, int64_t problem);

/* By its reference, of a call with fixed sizes. */
bool has_no_work(const struct call *call);

number alpha_of(const struct fixture *fixture, int64_t problem);
number beta_of(const struct fixture *fixture, int64_t problem);

/* One problem's operand in one of the host's buffers. Of an empty problem, only a result has any elements. */
struct stored_matrix stored_operand(const struct fixture *fixture, char *buffer, int64_t problem,
                                    int operand);
void find_operands(const struct fixture *fixture, char *buffer, int64_t problem,
                   struct stored_matrix stored[MAX_OPERANDS]);
