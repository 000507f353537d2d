/* From a line of llvm-objdump to an instruction. Mnemonics are first brought to one spelling, and those that
 * differ only in a width or a relation share a row of the table. */
#include <ctype.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "amd/program.h"

#define END_OF(table) ((table) + sizeof(table) / sizeof *(table))

enum { MAX_MNEMONICS = 1024, MAX_TEXT = 256 };

struct word {
    const char *text;
    int value;
};

static struct hsearch_data table;

void register_instruction(const char *mnemonic, semantics *execute)
{
    ENTRY *entry;
    if (!table.size) hcreate_r(MAX_MNEMONICS, &table);
    if (!hsearch_r((ENTRY){(char *)mnemonic, (void *)execute}, ENTER, &entry, &table)) abort();
}

static semantics *look_up(char *mnemonic)
{
    ENTRY *entry;
    return hsearch_r((ENTRY){.key = mnemonic}, FIND, &entry, &table) ? (semantics *)entry->data : NULL;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool replace(char *text, const char *old, const char *new)
{
    char *found = strstr(text, old);
    if (!found) return false;
    const size_t removed = strlen(old), added = strlen(new);
    memmove(found + added, found + removed, strlen(found + removed) + 1);
    memcpy(found, new, added); /* NOLINT(bugprone-not-null-terminated-result) */
    return true;
}

/* The encoding makes no difference, and later generations have renamed much. */
static void respell(char *mnemonic)
{
    static const char *const spellings[][2] = {{"_e32", ""},
                                               {"_e64", ""},
                                               {"_sdwa", ""},
                                               {"_dual", ""},
                                               {"_nc_", "_"},
                                               {"_num_", "_"},
                                               {"and_not1", "andn2"},
                                               {"or_not1", "orn2"},
                                               {"s_ctz", "s_ff1"},
                                               {"s_clz_i32_u", "s_flbit_i32_b"},
                                               {"v_clz_i32", "v_ffbh"},
                                               {"add_co_ci", "addc_co"},
                                               {"sub_co_ci", "subb_co"},
                                               {"subrev_co_ci", "subbrev_co"},
                                               {"s_addc_co", "s_addc"},
                                               {"s_subb_co", "s_subb"},
                                               {"s_add_co", "s_add"},
                                               {"s_addk_co", "s_addk"},
                                               {"s_sub_co", "s_sub"},
                                               {"v_mad_co", "v_mad"},
                                               {"v_s_", "v_"},
                                               {"accvgpr_read", "mov"},
                                               {"accvgpr_write", "mov"},
                                               {"accvgpr_mov", "mov"},
                                               {"x4_f", "x4f"},
                                               {"ds_load", "ds_read"},
                                               {"ds_store", "ds_write"},
                                               {"_2addr_stride64", "2st64"},
                                               {"_2addr", "2"},
                                               {"_legacy", ""}};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        replace(mnemonic, spellings[i][0], spellings[i][1]);
}

static void set_part(operand *operand, int shift, int bits)
{
    operand->shift = shift;
    operand->bits = bits;
}

/* A literal is a 32-bit word, and what it means in a 64-bit operand depends on the type. */
static operand constant_of(const char *text)
{
    uint64_t bits = *text == '-' ? (uint64_t)strtoll(text, NULL, 0) : strtoull(text, NULL, 0);
    uint32_t word = (uint32_t)bits;
    if (strchr(text, '.')) {
        const double real = strtod(text, NULL);
        memcpy(&bits, &real, sizeof bits);
        memcpy(&word, &(float){(float)real}, sizeof word);
    }
    const bool literal = strstr(text, "0x") && bits <= UINT32_MAX;
    return (operand){.kind = CONSTANT,
                     .as_32_bits = word,
                     .as_u64 = bits,
                     .as_i64 = literal ? (uint64_t)(int32_t)word : bits,
                     .as_f64 = literal ? bits << 32 : bits};
}

static bool read_register(const char *text, operand *operand)
{
    static const struct word named[] = {{"vcc_hi", VCC + 1},
                                        {"vcc", VCC},
                                        {"exec_hi", EXEC + 1},
                                        {"exec", EXEC},
                                        {"null", NO_REGISTER},
                                        {"flat_scratch_lo", FLAT_SCRATCH},
                                        {"flat_scratch_hi", FLAT_SCRATCH + 1}};
    static const struct word files[] = {{"s", 0}, {"ttmp", TRAP_TEMPORARIES}, {"v", 0}, {"a", ACCUMULATORS}};
    operand->kind = SCALAR_REGISTER;
    for (const struct word *name = named; name < END_OF(named); name++) {
        operand->index = name->value;
        if (starts_with(text, name->text)) return true;
    }
    for (const struct word *file = files; file < END_OF(files); file++) {
        if (!starts_with(text, file->text)) continue;
        const char *number = text + strlen(file->text) + (strchr(text, '[') != NULL);
        if (strchr("va", *text)) operand->kind = VECTOR_REGISTER;
        operand->index = file->value + (int)strtol(number, NULL, 10);
        if (strchr(text, '.')) set_part(operand, strstr(text, ".h") ? 16 : 0, 16);
        return isdigit(*number);
    }
    return false;
}

static bool read_operand(char *text, operand *read)
{
    const bool negated =
        (*text == '-' && !isdigit(text[1])) ? replace(text, "-", "") : replace(text, "neg(", "");
    const bool absolute = replace(text, "|", ""), sign_extended = replace(text, "sext(", "");
    replace(text, "lit(", ""); /* a constant that has a word of its own, as in a long branch */
    *read = (operand){0};
    if (isdigit(*text) || *text == '-') {
        *read = constant_of(text);
    } else if (starts_with(text, "src_")) {
        read->kind = CONSTANT;
        read->as_u64 = (uint64_t)(strstr(text, "shared") ? SHARED_APERTURE : SCRATCH_APERTURE) << 32;
    } else if (strcmp(text, "off") != 0 && !read_register(text, read)) {
        return false;
    }
    read->negated = negated;
    read->absolute = absolute;
    read->sign_extended = sign_extended;
    return true;
}

/* "[0,1,1]" gives 6. */
static int bits_of_list(const char *list)
{
    int bits = 0;
    for (int i = 0; *list; list++)
        if (isdigit(*list)) bits |= (*list - '0') << i++;
    return bits;
}

static void select_part(operand *operand, const char *part)
{
    const int bits = starts_with(part, "BYTE") ? 8 : starts_with(part, "WORD") ? 16 : 0;
    set_part(operand, bits * (part[strlen(part) - 1] - '0'), bits);
}

/* The sources follow the destination, and a carry's destination if there is one. */
static bool read_modifier(char *name, int first_source, struct instruction *in)
{
    static const char cache_policies[] = " glc slc dlc sc0 sc1 nt scope th offen ";
    char *value = name + strcspn(name, ":"), padded[MAX_TEXT];
    if (*value) *value++ = '\0';
    if (strcmp(name, "offset") == 0 || strcmp(name, "offset0") == 0)
        in->offsets[0] = (int)strtol(value, NULL, 0);
    else if (strcmp(name, "offset1") == 0)
        in->offsets[1] = (int)strtol(value, NULL, 0);
    else if (strcmp(name, "bitop3") == 0)
        in->truth_table = (int)strtol(value, NULL, 0);
    else if (starts_with(name, "op_sel"))
        in->halves[strstr(name, "_hi") != NULL] = bits_of_list(value);
    else if (starts_with(name, "neg"))
        in->signs[strstr(name, "_hi") != NULL] = bits_of_list(value);
    else if (strcmp(name, "dst_sel") == 0)
        select_part(&in->operands[0], value);
    else if (strcmp(name, "dst_unused") == 0)
        in->operands[0].keeps_rest = strstr(value, "PRESERVE");
    else if (starts_with(name, "src"))
        select_part(&in->operands[first_source + name[3] - '0'], value);
    else
        return snprintf(padded, sizeof padded, " %s ", name) && strstr(cache_policies, padded);
    return !strstr(value, "SEXT");
}

/* A 16-bit instruction is the 32-bit one on halves of registers. CDNA clears the other half of the result,
 * except in the instructions with three sources. */
static void narrow_to_halves(char *mnemonic, int generation, struct instruction *in)
{
    const bool is_signed = strstr(mnemonic, "i16");
    const bool selects = strstr(mnemonic, "cndmask");
    for (int i = 0; i < in->count - selects; i++) {
        operand *each = &in->operands[i];
        const int selector = i > 0 ? i - 1 : in->count - 1;
        if (!each->bits) set_part(each, in->halves[0] >> selector & 1 ? 16 : 0, 16);
        each->sign_extended |= is_signed && each->bits == 16;
    }
    in->operands[0].keeps_rest |= generation > 9 || in->count > 3;
    memcpy(strrchr(mnemonic, '_') + 2, "32", sizeof "32");
}

/* "v_cmp_ge_u32" becomes "v_cmp_u32". */
static bool take_relation(char *mnemonic, struct instruction *in)
{
    static const struct word relations[] = {{"_lt_", LESS},
                                            {"_eq_", EQUAL},
                                            {"_le_", LESS | EQUAL},
                                            {"_gt_", GREATER},
                                            {"_lg_", LESS | GREATER},
                                            {"_ne_", LESS | GREATER},
                                            {"_ge_", GREATER | EQUAL},
                                            {"_o_", ~UNORDERED},
                                            {"_u_", UNORDERED},
                                            {"_nlt_", ~LESS},
                                            {"_neq_", ~EQUAL},
                                            {"_nle_", ~(LESS | EQUAL)},
                                            {"_ngt_", ~GREATER},
                                            {"_nlg_", ~(LESS | GREATER)},
                                            {"_nge_", ~(GREATER | EQUAL)}};
    if (replace(mnemonic, "cmpk", "cmp") && strstr(mnemonic, "i32"))
        in->operands[1].as_32_bits = (uint32_t)(int16_t)in->operands[1].as_32_bits;
    if (replace(mnemonic, "cmpx", "cmp")) { /* only RDNA's form, which writes EXEC alone */
        if (in->count++ != 2) return false;
        memmove(&in->operands[1], &in->operands[0], 2 * sizeof(operand));
        in->operands[0] = (operand){.kind = SCALAR_REGISTER, .index = EXEC};
    }
    for (const struct word *relation = relations; relation < END_OF(relations); relation++) {
        in->relations = relation->value;
        if (replace(mnemonic, relation->text, "_")) return true;
    }
    return false;
}

/* "global_load_dwordx2" becomes "global_load". A short load extends with zeros, unless it is of a signed
 * byte. */
static bool take_width(char *mnemonic, struct instruction *in)
{
    static const struct word widths[] = {
        {"byte", 1},     {"ubyte", 1}, {"b8", 1},        {"u8", 1},   {"short", 2},    {"ushort", 2},
        {"b16", 2},      {"u16", 2},   {"dword", 4},     {"b32", 4},  {"dwordx2", 8},  {"b64", 8},
        {"x2", 8},       {"u64", 8},   {"dwordx3", 12},  {"b96", 12}, {"dwordx4", 16}, {"b128", 16},
        {"dwordx8", 32}, {"b256", 32}, {"dwordx16", 64}, {"b512", 64}};
    const int shift = strstr(mnemonic, "_d16_hi") ? 16 : 0;
    if (replace(mnemonic, shift ? "_d16_hi" : "_d16", "")) {
        operand *data = &in->operands[strstr(mnemonic, "store") || strstr(mnemonic, "write")];
        set_part(data, shift, 16);
        data->keeps_rest = true;
    }
    char *suffix = strrchr(mnemonic, '_');
    *suffix++ = '\0';
    if (strcmp(suffix, "sbyte") == 0 || strcmp(suffix, "i8") == 0) {
        in->operands[0].sign_extended = true;
        in->bytes = 1;
    }
    for (const struct word *width = widths; width < END_OF(widths); width++)
        if (strcmp(suffix, width->text) == 0) in->bytes = width->value;
    return in->bytes > 0;
}

static bool is_memory_access(const char *mnemonic)
{
    return strstr(mnemonic, "_load_") || strstr(mnemonic, "_store_") || strstr(mnemonic, "_atomic_") ||
           starts_with(mnemonic, "ds_");
}

/* Hints, cache controls and waits. Their operands follow no common form, and only a count of loads matters.
 */
static bool decode_hint(char *mnemonic, const char *operands, struct instruction *in)
{
    static const char *const hints[] = {
        "s_nop",       "v_nop",     "s_wait",     "s_clause",   "s_delay_alu",
        "s_set_inst_", "s_inst_",   "s_code_end", "s_sendmsg",  "s_barrier_signal",
        "buffer_inv",  "buffer_wb", "buffer_gl",  "global_inv", "global_wb"};
    const char *count = strstr(operands, "vmcnt(");
    if (count || starts_with(mnemonic, "s_wait_loadcnt")) {
        in->loads_left = (int)strtol(count ? count + strlen("vmcnt(") : operands, NULL, 0);
        if (strstr(mnemonic, "_dscnt")) in->loads_left >>= 8;
        return (in->execute = look_up("s_waitcnt"));
    }
    for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
        if (starts_with(mnemonic, hints[i])) return (in->execute = look_up("s_nop"));
    /* A lane's scratch memory needs no base here. */
    return starts_with(operands, "hwreg(HW_REG_FLAT_SCR_") && (in->execute = look_up("s_nop"));
}

bool decode_instruction(const char *text, int generation, struct instruction *in)
{
    char mnemonic[MAX_TEXT], operands[MAX_TEXT] = "";
    *in = (struct instruction){.halves = {0, ~0}};
    if (sscanf(text, " %63s %191[^\n]", mnemonic, operands) < 1) return false;
    if (decode_hint(mnemonic, operands, in)) return true;
    if (strstr(mnemonic, "dual_cndmask")) strncat(operands, " vcc", strlen(" vcc") + 1);
    /* Old compilers read the upper 16 bits of an aperture from this register. */
    if (replace(operands, "hwreg(HW_REG_SH_MEM_BASES, 16, 16)", "1") ||
        replace(operands, "hwreg(HW_REG_SH_MEM_BASES, 0, 16)", "2"))
        replace(mnemonic, "getreg", "mov");
    respell(mnemonic);

    for (char *rest, *word = strtok_r(operands, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (word[strlen(word) - 1] == ',') word[strlen(word) - 1] = '\0';
        operand read;
        if (read_operand(word, &read) && in->count < MAX_INSTRUCTION_OPERANDS)
            in->operands[in->count++] = read;
        else if (!read_modifier(word, strstr(mnemonic, "_co_") ? 2 : 1, in))
            return false;
    }
    const char *type = strrchr(mnemonic, '_');
    if (!type) return false;
    const bool on_halves =
        *mnemonic == 'v' && type[1] && strchr("bui", type[1]) && strcmp(type + 2, "16") == 0;
    if (replace(mnemonic, "_fmac_", "_fma_") || replace(mnemonic, "_mac_", "_mad_"))
        in->operands[in->count++] = in->operands[0];
    if (starts_with(mnemonic + 1, "_cmp") && !take_relation(mnemonic, in)) return false;
    if (on_halves) narrow_to_halves(mnemonic, generation, in);
    if (is_memory_access(mnemonic) && !take_width(mnemonic, in)) return false;
    return (in->execute = look_up(mnemonic));
}
