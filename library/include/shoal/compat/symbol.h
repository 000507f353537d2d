/* The drop-in headers declare another library's functions, with its types, and bind each to a symbol of ours.
 * The real library can therefore be loaded in the same process. */
#ifndef SHOAL_COMPAT_SYMBOL_H
#define SHOAL_COMPAT_SYMBOL_H

#include "../types.h"

/* Ends a declaration: the function is the symbol shoal_NAME. */
#define SHOAL_SYMBOL(name) __asm__("shoal_" #name) SHOAL_API

#endif
