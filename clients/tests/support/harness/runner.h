/* Between main.c and the rest of the harness. */
#pragma once

void release_deferred(void);
