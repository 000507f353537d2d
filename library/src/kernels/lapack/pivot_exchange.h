/* How the blocks of a tall LU agree on a pivot row. Each posts its best candidate, with that row. It then
 * reads all the candidates, and the row of the winner.
 *
 * A word of the post carries 32 bits and the number of its step, so no flag has to follow it. That spares a
 * fence and a trip to the cache. A block can be only one step ahead of another, so each has two mailboxes. */
#ifndef PIVOT_EXCHANGE_H
#define PIVOT_EXCHANGE_H

#include "kernels/lapack/pivot.h"
#include "kernels/schedule/flags.h"

enum { CANDIDATE_WORDS = sizeof(struct candidate) / 4, ROW_WORDS = WIDTH * sizeof(number) / 4 };

STATIC_ASSERT(MOST_TALL_TILES *(1 + 2 * (CANDIDATE_WORDS + ROW_WORDS)) <= FLAG_SLOTS, "the mailboxes fit");

/* They follow the tiles' own flags. */
DEVICE uint64_t *mailbox_of(struct tile_flags *chain, const struct piece *piece, int position, int step)
{
    const int mailbox = 2 * (int)predecessor(piece, position) + step % 2;
    return &chain->done[MOST_TALL_TILES + mailbox * (CANDIDATE_WORDS + ROW_WORDS)];
}

DEVICE void post_words(uint64_t *mailbox, const void *from, int count, int step)
{
    UNROLL
    for (int i = 0; i < count; i++) {
        uint32_t word;
        __builtin_memcpy(&word, (const uint32_t *)from + i, sizeof word);
        store_relaxed(mailbox + i, (uint64_t)(step + 1) << 32 | word);
    }
}

DEVICE void await_words(void *to, const uint64_t *mailbox, int count, int step)
{
    for (bool have_come = false; !have_come;) {
        have_come = true;
        UNROLL
        for (int i = 0; i < count; i++) {
            const uint64_t mail = load_relaxed(mailbox + i);
            const uint32_t word = (uint32_t)mail;
            __builtin_memcpy((uint32_t *)to + i, &word, sizeof word);
            have_come &= (int)(mail >> 32) == step + 1;
        }
        if (!have_come) spin_pause();
    }
}

/* Replaces the block's row, in shared memory, by the best of all blocks, and puts its place in `chosen`. */
DEVICE void exchange_pivots(struct tile_flags *chain, const struct piece *piece, struct candidate own,
                            number *row, int *chosen, int step)
{
    const int thread = thread_index(), lane = thread % 32;
    if (thread < ROW_WORDS) {
        uint64_t *mailbox = mailbox_of(chain, piece, (int)piece->position, step);
        uint32_t *word = (uint32_t *)row + thread;
        if (thread == 0) post_words(mailbox, &own, CANDIDATE_WORDS, step);
        post_words(mailbox + CANDIDATE_WORDS + thread, word, 1, step);

        struct candidate other = no_candidate();
        if (lane < tiles_in(piece->m, TILE_M))
            await_words(&other, mailbox_of(chain, piece, lane, step), CANDIDATE_WORDS, step);
        const int winner = group_max(is_best(other, 32) ? lane : 0, 32);
        if (thread == winner) *chosen = other.place;
        await_words(word, mailbox_of(chain, piece, winner, step) + CANDIDATE_WORDS + thread, 1, step);
    }
    block_sync();
}

/* A barrier must follow. */
DEVICE void wait_for_all_blocks(struct tile_flags *chain, const struct piece *piece)
{
    signal_piece(chain, piece);
    if (thread_index() < tiles_in(piece->m, TILE_M)) wait_for_tile(chain, predecessor(piece, thread_index()));
}

#endif
