/* rotg and rotmg, for inputs of ordinary size. */
#include <math.h>

#include "reference/notation.h"

static struct expected closely(long double complex value)
{
    return (struct expected){value, cabsl(value), 16};
}

static struct expected givens(const struct instance *instance, const struct stored_matrix *inputs,
                              int operand, int64_t unused)
{
    (void)unused;
    const long double complex a = value_at(&inputs[0], 0, 0), b = value_at(&inputs[1], 0, 0);
    const long double size = hypotl(cabsl(a), cabsl(b));
    if (a == 0 && b == 0) return closely(operand == (is_complex(instance->call.type) ? 3 : 2));
    if (is_complex(instance->call.type)) {
        const long double complex phase = a == 0 ? b / size : a / cabsl(a);
        const long double complex outputs[] = {phase * size, b, cabsl(a) / size, phase * conjl(b) / size};
        return closely(outputs[operand]);
    }
    const bool a_leads = cabsl(a) > cabsl(b);
    const long double r = copysignl(size, creall(a_leads ? a : b));
    const long double complex outputs[] = {r, a_leads ? b / r : a == 0 ? 1 : r / a, a / r, b / r};
    return closely(outputs[operand]);
}

struct reference define_rotg(const struct instance *instance)
{
    const struct stored_matrix one = general(&instance->call, 1, 1);
    struct reference reference = {{one, one, one, one}, .by_element = {givens, .reads = 3, .writes = 15}};
    reference.operands[2].type = real_type(one.type);
    return reference;
}

enum { D1, D2, X1, Y1, PARAM };

/* Positive weights leave nothing to cancel, and these sizes nothing to rescale. */
static void make_moderate(const struct stored_matrix *inputs)
{
    for (int i = D1; i <= Y1; i++) {
        const long double value = creall(value_at(&inputs[i], 0, 0));
        set_value(&inputs[i], 0, 0, copysignl(0.25L + fminl(fabsl(value), 4), i < X1 ? 1 : value));
    }
}

static struct expected modified_givens(const struct instance *instance, const struct stored_matrix *inputs,
                                       int operand, int64_t i)
{
    (void)instance;
    const long double d1 = creall(value_at(&inputs[D1], 0, 0)), d2 = creall(value_at(&inputs[D2], 0, 0));
    const long double x = creall(value_at(&inputs[X1], 0, 0)), y = creall(value_at(&inputs[Y1], 0, 0));
    const bool swaps = d1 * x * x <= d2 * y * y;
    const long double growth = (d1 * x * x + d2 * y * y) / fmaxl(d1 * x * x, d2 * y * y);
    const long double scalars[] = {(swaps ? d2 : d1) / growth, (swaps ? d1 : d2) / growth,
                                   (swaps ? y : x) * growth};
    const long double param[] = {swaps, d1 * x / (d2 * y), -y / x, d2 * y / (d1 * x), x / y};
    if (operand != PARAM) return closely(scalars[operand]);
    return i == 0 || swaps == (i == 1 || i == 4) ? closely(param[i])
                                                 : (struct expected){.value = value_at(&inputs[PARAM], i, 0)};
}

struct reference define_rotmg(const struct instance *instance)
{
    const struct stored_matrix one = general(&instance->call, 1, 1);
    return (struct reference){{one, one, one, one, general(&instance->call, 5, 1)},
                              .by_element = {modified_givens, .reads = 31, .writes = 31 & ~(1 << Y1)},
                              .prepare_inputs = make_moderate};
}
