/* Splits a command into the words that a shell would pass to the program. Nothing is expanded or run. */
#pragma once

#include <shoal/shoal.h>

enum { MAX_WORDS = 256 };

struct words {
    int count;
    char *word[MAX_WORDS];
};

/* Rewrites the text in place. Drops redirections, and stops at a pipe, a separator or a comment, leaving
 * *text at whatever follows the command. */
shoal_status split_words(char **text, struct words *words);
