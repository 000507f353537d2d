/* A kernel's listing, decoded. */
#pragma once

#include <shoal/shoal.h>

/* Scalar registers with a role, numbered as the hardware does. NO_REGISTER reads as 0. */
enum { FLAT_SCRATCH = 102, VCC = 106, TRAP_TEMPORARIES = 108, NO_REGISTER = 124, EXEC = 126, SCALARS = 128 };

/* The accumulation registers follow the vector registers, and then comes one for the interpreter's own use.
 */
enum { ACCUMULATORS = 256, SPARE_VECTOR = 512, VECTORS };

/* A flat address with one of these in its upper word lies in shared memory, or in a lane's scratch memory. */
enum { SHARED_APERTURE = 1 << 16, SCRATCH_APERTURE = 2 << 16 };

typedef struct {
    enum { ABSENT, SCALAR_REGISTER, VECTOR_REGISTER, CONSTANT } kind;
    int index;
    /* A constant as each type of operand takes it. */
    uint32_t as_32_bits;
    uint64_t as_u64, as_i64, as_f64;
    bool negated, absolute;
    /* A part of a register, if `bits` is not 0. A destination keeps the rest, or else clears it. */
    int shift, bits;
    bool sign_extended, keeps_rest;
} operand;

struct wave;
struct instruction;
typedef void semantics(struct wave *wave, const struct instruction *instruction);

enum { MAX_INSTRUCTION_OPERANDS = 5 };

struct instruction {
    semantics *execute;
    operand operands[MAX_INSTRUCTION_OPERANDS];
    int count;
    int bytes;               /* that a lane loads or stores */
    int offsets[2];          /* of its addresses */
    int relations;           /* for which a comparison is true */
    int loads_left;          /* in flight after a wait */
    int target;              /* the instruction that a branch goes to */
    int halves[2], signs[2]; /* for the two results of a packed instruction, a bit for each source */
    int truth_table;
    uint64_t address;
    const char *text;
};

enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
#define RELATION(a, b) ((a) < (b) ? LESS : (a) == (b) ? EQUAL : (a) > (b) ? GREATER : UNORDERED)

struct program {
    char *listing;
    int generation; /* 9 for CDNA, or 10 to 12 */
    struct instruction *instructions;
    int count;
};

shoal_status read_program(const char *path, struct program *program);
void free_program(struct program *program);

int instruction_at(const struct program *program, uint64_t address);

/* The value of ".amdhsa_NAME" in the kernel's descriptor, or 0. */
int descriptor_field(const struct program *program, const char *name);

/* INSTRUCTION(s_endpgm) { ... } adds a row to the table of instructions. Its body sees `wave` and `in`. */
void register_instruction(const char *mnemonic, semantics *execute);
#define ALIAS(mnemonic, execute)                                       \
    __attribute__((constructor)) static void register_##mnemonic(void) \
    {                                                                  \
        register_instruction(#mnemonic, execute);                      \
    }
#define INSTRUCTION(mnemonic)                                       \
    static semantics mnemonic;                                      \
    ALIAS(mnemonic, mnemonic)                                       \
    static void mnemonic(__attribute__((unused)) struct wave *wave, \
                         __attribute__((unused)) const struct instruction *in)

/* One line of a listing, without its address. False if anything in it is unknown. */
bool decode_instruction(const char *text, int generation, struct instruction *instruction);
