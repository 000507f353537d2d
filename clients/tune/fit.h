/* From times at some shapes to a few table rows for the shapes between them. */
#pragma once

#include "samples.h"

enum { MAX_FITTED_ROWS = 96 };

struct fit {
    struct row rows[MAX_FITTED_ROWS];
    int choices[MAX_FITTED_ROWS]; /* each row's candidate */
    int count;
};

/* No sample gets a variant that is slower, beyond noise, than the tables in force. With `local`, the rows
 * keep to the neighbourhood of the samples, and leave other shapes to those tables. */
shoal_status fit_rows(const struct candidates *candidates, const struct sample *samples, int count,
                      bool local, struct fit *fit);

/* The time that the rows give the sample, or if none takes it, that of the tables in force. */
double fitted_time(const struct fit *fit, const struct sample *sample);
bool has_row(const struct fit *fit, const struct sample *sample);

/* Among the candidates and the tables in force. */
double best_time(const struct sample *sample);
