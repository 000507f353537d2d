/* Joins the rows of the four types into one list, in which a row that several types have stands once, as in
 * "trsm sd fixed ...". The first row that matches wins, so each type's rows must keep their order. */
#pragma once

#include "fit.h"

/* Returns the number of rows. */
int merge_types(const struct fit fits[TYPE_COUNT], struct row *rows);
