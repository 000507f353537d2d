#include "reference/reference.h"

#include <math.h>

static bool is_among_factors(const struct equation *equation, int operand, bool is_after)
{
    for (const struct term *term = equation->terms; term < equation->terms + MAX_TERMS; term++)
        for (int i = 0; term->weight != 0 && i < term->count; i++)
            if (term->factors[i].operand == operand && term->factors[i].is_after == is_after) return true;
    return false;
}

bool refers_to(const struct reference *reference, int operand, bool is_after)
{
    const struct by_element *by_element = &reference->by_element;
    if (by_element->expect) return (is_after ? by_element->writes : by_element->reads) >> operand & 1;
    /* A triangle that lacks its diagonal blocks stands for the whole. Their inverses are the next operand. */
    if (operand > 0 && reference->operands[operand - 1].lacks_diagonal_blocks) operand--;
    return is_among_factors(&reference->equation, operand, is_after);
}

struct deviation find_deviation(const struct instance *instance, const struct by_element *by_element,
                                const struct stored_matrix *before, const struct stored_matrix *after)
{
    struct deviation worst = {0};
    for (int operand = 0; operand < MAX_OPERANDS; operand++) {
        if (!(by_element->writes >> operand & 1)) continue;
        FOR_EACH_ELEMENT (&after[operand], i, j) {
            const struct expected expected = by_element->expect(instance, before, operand, i + j);
            const long double complex found = value_at(&after[operand], i, j);
            const double error =
                found == expected.value ? 0 : (double)(cabsl(found - expected.value) / expected.size);
            if (!(error <= worst.error) && !isinf(worst.error))
                worst = (struct deviation){isnan(error) ? INFINITY : error, expected.terms, i + j, operand};
        }
    }
    return worst;
}
