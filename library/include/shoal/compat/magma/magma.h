/* The same interface as magma_v2.h: every routine takes a queue. */
#include "magma_v2.h"
