#include "amd/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

int descriptor_field(const struct program *program, const char *name)
{
    char directive[128];
    const int length = snprintf(directive, sizeof directive, "\t.amdhsa_%s ", name);
    const char *found = strstr(program->listing, directive);
    return found ? (int)strtol(found + length, NULL, 10) : 0;
}

static bool add_instruction(struct program *program, const char *text, const char *line, uint64_t address)
{
    struct instruction *instruction = &program->instructions[program->count++];
    const bool known = decode_instruction(text, program->generation, instruction);
    instruction->text = line;
    instruction->address = address;
    return known;
}

/* The two halves of a dual instruction both read before either writes. So the first one's result waits in a
 * spare register, and a third instruction moves it. */
static bool add_pair(struct program *program, const char *line, const char *second, uint64_t address)
{
    struct instruction *pair = &program->instructions[program->count];
    char *first = strndup(line, (size_t)(second - line));
    const bool known = first && add_instruction(program, first, line, address) &&
                       add_instruction(program, second + strlen("::"), line, address) &&
                       add_instruction(program, "v_mov_b32 v0, v0", line, address);
    free(first);
    pair[2].operands[0] = pair[0].operands[0];
    pair[0].operands[0].index = pair[2].operands[1].index = SPARE_VECTOR;
    return known;
}

int instruction_at(const struct program *program, uint64_t address)
{
    int low = 0, high = program->count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (program->instructions[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A branch counts words from the instruction after it. */
static void resolve_branches(struct program *program)
{
    for (struct instruction *in = program->instructions; in < program->instructions + program->count; in++)
        if (strstr(in->text, "branch")) /* NOLINT(clang-analyzer-core.NonNullParamChecker): each has text */
            in->target = instruction_at(program, in->address + 4 + 4 * (int16_t)in->operands[0].as_32_bits);
}

static shoal_status decode_listing(struct program *program, const char *path)
{
    const char *card = strstr(program->listing, "gfx");
    char *code = strstr(program->listing, ".end_amdhsa_kernel\n");
    if (!card || !code) return fail(shoal_status_invalid_value, "%s is not a kernel's listing", path);
    program->generation = card[3] == '9' ? 9 : 10 + card[4] - '0';
    size_t lines = 1;
    for (const char *at = code; *at; at++)
        lines += *at == '\n' ? 1 : *at == ':' && at[1] == ':' ? 2 : 0;
    program->instructions = calloc(lines, sizeof *program->instructions);
    if (!program->instructions) return fail(shoal_status_memory_error, "no memory for %s", path);

    for (char *rest, *line = strtok_r(code, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *comment = strstr(line, " // ");
        if (!comment) continue;
        *comment = '\0';
        line += strspn(line, "\t");
        const uint64_t address = strtoull(comment + strlen(" // "), NULL, 16);
        const char *second = strstr(line, "::");
        if (!(second ? add_pair(program, line, second, address)
                     : add_instruction(program, line, line, address)))
            return fail(shoal_status_not_implemented, "%s has an unknown instruction: %s", path, line);
    }
    resolve_branches(program);
    return shoal_status_success;
}

shoal_status read_program(const char *path, struct program *program)
{
    *program = (struct program){0};
    FILE *file = fopen(path, "re");
    const bool read = file && getdelim(&program->listing, &(size_t){0}, '\0', file) > 0;
    const shoal_status status =
        read ? decode_listing(program, path)
             : fail(shoal_status_invalid_value, "cannot read %s: %s", path, strerror(errno));
    if (file) fclose(file);
    if (status != shoal_status_success) free_program(program);
    return status;
}

void free_program(struct program *program)
{
    free(program->listing);
    free(program->instructions);
    *program = (struct program){0};
}
