#include "reference/reference.h"

static bool is_among_factors(const struct equation *equation, int operand, bool is_after)
{
    for (const struct term *term = equation->terms; term < equation->terms + MAX_TERMS; term++)
        for (int i = 0; term->weight != 0 && i < term->count; i++)
            if (term->factors[i].operand == operand && term->factors[i].is_after == is_after) return true;
    return false;
}

bool refers_to(const struct reference *reference, int operand, bool is_after)
{
    /* A triangle that lacks its diagonal blocks stands for the whole. Their inverses are the next operand. */
    if (operand > 0 && reference->operands[operand - 1].lacks_diagonal_blocks) operand--;
    return is_among_factors(&reference->equation, operand, is_after);
}
