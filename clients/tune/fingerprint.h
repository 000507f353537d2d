/* Tells quickly whether two results agree to within rounding. The device reads a case's output as one matrix
 * of real numbers, and multiplies it by a random vector; only the short product comes back. */
#pragma once

#include "run/operands.h"

enum { FINGERPRINT_LENGTH = 8192 };

struct fingerprint {
    const struct operands *operands;
    char *on_device; /* the product, then the random vector */
    double latest[FINGERPRINT_LENGTH], trusted[FINGERPRINT_LENGTH];
    bool has_trusted;
};

/* Whatever the status, close_fingerprint follows. */
shoal_status open_fingerprint(struct fingerprint *fingerprint, const struct operands *operands);
void close_fingerprint(struct fingerprint *fingerprint);

/* Compares the output as it stands with the trusted one. An Inf or NaN never agrees. */
shoal_status take_fingerprint(struct fingerprint *fingerprint, bool *agrees);

/* The output that was last taken is right. */
void trust_fingerprint(struct fingerprint *fingerprint);
