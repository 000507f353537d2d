#include <math.h>

#include "reference/notation.h"

enum { X, Y };

/* Of `count` vectors. */
static struct reference of_vectors(const struct call *call, int count, double flops_each, double moved_each)
{
    const int64_t n = call->n.value;
    struct reference reference = {.is_empty = n <= 0,
                                  .flops = flops_each * (double)n,
                                  .counts_bytes = true,
                                  .elements_moved = moved_each * (double)n};
    for (int i = 0; i < count; i++)
        reference.operands[i] = vector(call, n);
    return reference;
}

static bool runs_backwards(const struct call *call)
{
    return call->operands[X].ld.value <= 0;
}

static struct expected exactly(long double complex value)
{
    return (struct expected){.value = value};
}

static struct expected scaled(const struct instance *instance, const struct stored_matrix *inputs,
                              int operand, int64_t i)
{
    const long double complex x = value_at(&inputs[operand], 0, i);
    return (struct expected){instance->alpha * x, cabsl(instance->alpha * x), 1};
}

struct reference define_scal(const struct instance *instance)
{
    const struct call *call = &instance->call;
    const double flops = !is_complex(call->type) ? 1 : is_complex(alpha_type(call)) ? 6 : 2;
    struct reference reference = of_vectors(call, 1, flops, 2);
    reference.is_empty |= runs_backwards(call);
    reference.by_element = (struct by_element){scaled, .reads = 1 << X, .writes = 1 << X};
    return reference;
}

static struct expected the_other(const struct instance *instance, const struct stored_matrix *inputs,
                                 int operand, int64_t i)
{
    (void)instance;
    return exactly(value_at(&inputs[operand == X ? Y : X], 0, i));
}

struct reference define_copy(const struct instance *instance)
{
    struct reference reference = of_vectors(&instance->call, 2, 0, 2);
    reference.by_element = (struct by_element){the_other, .reads = 1 << X, .writes = 1 << Y};
    return reference;
}

struct reference define_swap(const struct instance *instance)
{
    struct reference reference = of_vectors(&instance->call, 2, 0, 4);
    reference.by_element =
        (struct by_element){the_other, .reads = 1 << X | 1 << Y, .writes = 1 << X | 1 << Y};
    return reference;
}

struct reference define_axpy(const struct instance *instance)
{
    struct reference reference = of_vectors(&instance->call, 2, 2 * complex_cost(&instance->call), 3);
    const struct factor x = transpose_of(before(X)), y = transpose_of(before(Y));
    reference.equations[0] =
        (struct equation){{{-1, 1, {transpose_of(after(Y))}}, {instance->alpha, 1, {x}}, {1, 1, {y}}}};
    return reference;
}

struct reference define_dot(const struct instance *instance)
{
    enum { SUM = 2 };
    const struct call *call = &instance->call;
    struct reference reference = of_vectors(call, 2, 2 * complex_cost(call), 2);
    const struct factor x = {X, .conjugated = call->routine == DOTC || call->routine == DOTC_EX};
    reference.operands[SUM] = widened_if(
        call->routine == DOT_EX_WIDE_OUTPUT || call->routine == DOTC_EX_WIDE_OUTPUT, vector(call, 1));
    reference.equations[0] = update(after(SUM), 1, x, transpose_of(before(Y)), 0);
    return reference;
}

/* Rounded as the type would, since that decides between near equals. */
static long double absolute_sum(const struct stored_matrix *x, int64_t i)
{
    const long double complex value = value_at(x, 0, i);
    const double re = fabs((double)creall(value)), im = fabs((double)cimagl(value));
    return is_single(x->type) ? (float)re + (float)im : re + im;
}

static struct expected measured(const struct instance *instance, const struct stored_matrix *x, int operand,
                                int64_t unused)
{
    (void)operand, (void)unused;
    const enum routine routine = instance->call.routine;
    const bool is_norm = routine_name(&instance->call)[0] == 'n';
    long double sum = 0, best = absolute_sum(x, 0);
    int64_t place = 0;
    for (int64_t i = 0; i < x->columns; i++) {
        const long double complex value = value_at(x, 0, i);
        const long double key = absolute_sum(x, i);
        sum += is_norm ? creall(value) * creall(value) + cimagl(value) * cimagl(value) : key;
        if (isnan(best) || !(isnan(key) || (routine == IAMAX ? key > best : key < best))) continue;
        best = key;
        place = i;
    }
    if (routine == IAMAX || routine == IAMIN) return exactly(place + 1);
    if (is_norm) sum = sqrtl(sum);
    return (struct expected){sum, sum, x->columns};
}

struct reference define_measure(const struct instance *instance)
{
    enum { MEASURE = 1 };
    const struct call *call = &instance->call;
    const bool is_place = call->routine == IAMAX || call->routine == IAMIN;
    struct reference reference = of_vectors(call, 1, is_complex(call->type) ? 4 : 2, 1);
    reference.is_empty |= runs_backwards(call);
    reference.operands[MEASURE] = vector(call, 1);
    reference.operands[MEASURE].type = is_place ? index_type(call) : real_type(call->type);
    reference.by_element = (struct by_element){measured, .reads = 1 << X, .writes = 1 << MEASURE};
    return reference;
}

static struct expected mixed(const struct stored_matrix *inputs, int64_t i, long double complex of_x,
                             long double complex of_y)
{
    const long double complex first = of_x * value_at(&inputs[X], 0, i),
                              second = of_y * value_at(&inputs[Y], 0, i);
    return (struct expected){first + second, cabsl(first) + cabsl(second), 1};
}

static struct expected rotated(const struct instance *instance, const struct stored_matrix *inputs,
                               int operand, int64_t i)
{
    const double complex c = creal(instance->alpha), s = instance->beta;
    return operand == X ? mixed(inputs, i, c, s) : mixed(inputs, i, -conj(s), c);
}

struct reference define_rot(const struct instance *instance)
{
    struct reference reference = of_vectors(&instance->call, 2, is_complex(instance->call.type) ? 20 : 6, 4);
    reference.by_element = (struct by_element){rotated, .reads = 1 << X | 1 << Y, .writes = 1 << X | 1 << Y};
    return reference;
}

enum { PARAM = 2 };

static struct expected rotated_by_param(const struct instance *instance, const struct stored_matrix *inputs,
                                        int operand, int64_t i)
{
    (void)instance;
    const struct stored_matrix *param = &inputs[PARAM];
    const long double flag = creall(value_at(param, 0, 0));
    if (operand == X)
        return mixed(inputs, i, flag == 0 ? 1 : value_at(param, 1, 0), flag == 1 ? 1 : value_at(param, 3, 0));
    return mixed(inputs, i, flag == 1 ? -1 : value_at(param, 2, 0), flag == 0 ? 1 : value_at(param, 4, 0));
}

/* Some bits of a random element choose among the flags that do something. */
static void draw_flag(const struct stored_matrix *inputs)
{
    set_value(&inputs[PARAM], 0, 0, (int)(fabsl(creall(value_at(&inputs[PARAM], 1, 0))) * 4096) % 3 - 1);
}

struct reference define_rotm(const struct instance *instance)
{
    struct reference reference = of_vectors(&instance->call, 2, 6, 4);
    reference.operands[PARAM] = general(&instance->call, 5, 1);
    reference.by_element = (struct by_element){rotated_by_param, .reads = 1 << X | 1 << Y | 1 << PARAM,
                                               .writes = 1 << X | 1 << Y};
    reference.prepare_inputs = draw_flag;
    return reference;
}
