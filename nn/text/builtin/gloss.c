/* Glosses: the lexicon read from the Chinese side. */
#include "nn/text/builtin/builtin.h"

#include "nn/text/builtin/lexicon.h"

#include <string.h>

/* The words that the grammar writes itself, and those whose English would mislead as a gloss. */
static const char *const fixed_glosses[][2] = {
    {"的", "('s/that)"}, {"了", "(done)"},  {"过", "(ever)"},     {"吗", "(question)"},
    {"正在", "(-ing)"},  {"正", "(-ing)"},  {"都", "(all)"},      {"不", "not"},
    {"没", "not"},       {"是", "be"},      {"在", "at"},         {"个", "(measure)"},
    {"一", "one"},       {"这", "this"},    {"那", "that"},       {"这些", "these"},
    {"那些", "those"},   {"和", "with"},    {"一起", "together"}, {"给", "for"},
    {"比", "than"},      {"很", "very"},    {"非常", "very"},     {"太", "too"},
    {"谁", "who"},       {"什么", "what"},  {"哪里", "where"},    {"在哪里", "where"},
    {"几", "how many"},  {"为什么", "why"}, {"什么时候", "when"}, {"的时候", "when"},
    {"因为", "because"}, {"如果", "if"},    {"天气", "weather"},  {"穿", "wear"},
    {"住在", "live in"}, {"会说", "speak"}, {"坐", "ride"},       {"骑", "ride"},
    {"我", "I/my"},      {"他", "he/his"},  {"她", "she/her"},
};

/* "(the) library" is glossed "library". */
static char *without_parentheses(const char *english)
{
    const char *start = *english == '(' ? strchr(english, ')') + 1 : english;
    return g_strstrip(g_strndup(start, strcspn(start, "(")));
}

/* A word with several senses lists them: "read/watch". */
static void add_sense(GHashTable *glosses, const char *chinese, const char *english)
{
    if (!chinese || !*chinese)
        return;
    g_autofree char *sense = without_parentheses(english);
    const char *known = g_hash_table_lookup(glosses, chinese);
    if (!known)
        g_hash_table_insert(glosses, (gpointer)chinese, g_steal_pointer(&sense));
    else if (!strstr(known, sense))
        g_hash_table_insert(glosses, (gpointer)chinese, g_strconcat(known, "/", sense, NULL));
}

static gpointer collect_glosses([[maybe_unused]] gpointer unused)
{
    GHashTable *glosses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const lexicon_table *words[] = {&lexicon_verbs,     &lexicon_markers,    &lexicon_arrivals,
                                    &lexicon_reports,   &lexicon_things,     &lexicon_containers,
                                    &lexicon_numbers,   &lexicon_attributes, &lexicon_colours,
                                    &lexicon_qualities, &lexicon_obstacles,  &lexicon_pronouns,
                                    &lexicon_people,    &lexicon_times};
    for (size_t t = 0; t < G_N_ELEMENTS(words); t++)
        for (int i = 0; i < words[t]->count; i++)
            add_sense(glosses, lexicon_row(words[t], i)->chinese,
                      lexicon_row(words[t], i)->english);

    const lexicon_table *compounds[] = {&lexicon_places, &lexicon_spots, &lexicon_transport,
                                        &lexicon_occasions};
    for (size_t t = 0; t < G_N_ELEMENTS(compounds); t++)
        for (int i = 0; i < compounds[t]->count; i++) {
            const lexicon_compound *row = (const void *)lexicon_row(compounds[t], i);
            add_sense(glosses, row->word.chinese, row->word.english);
            add_sense(glosses, row->chinese, row->english);
        }

    for (int i = 0; i < lexicon_things.count; i++) {
        const lexicon_thing *thing = (const void *)lexicon_row(&lexicon_things, i);
        if (thing->measure && !g_hash_table_contains(glosses, thing->measure))
            g_hash_table_insert(glosses, (gpointer)thing->measure, g_strdup("(measure)"));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_glosses); i++)
        g_hash_table_insert(glosses, (gpointer)fixed_glosses[i][0], g_strdup(fixed_glosses[i][1]));
    return glosses;
}

/* The longest word that starts at that token; its text is NULL if there is none. */
static nn_gloss longest_word(GHashTable *glosses, char **tokens, int first)
{
    enum { MAX_CHARACTERS = 8 };
    nn_gloss longest = {.first = first};
    g_autoptr(GString) word = g_string_new("");
    for (int count = 1; count <= MAX_CHARACTERS && tokens[first + count - 1]; count++) {
        g_string_append(word, tokens[first + count - 1]);
        const char *text = g_hash_table_lookup(glosses, word->str);
        if (text)
            longest = (nn_gloss){first, count, text};
    }
    return longest;
}

nn_gloss *nn_builtin_glosses(const char *chinese, int *count)
{
    static GOnce once = G_ONCE_INIT;
    GHashTable *glosses = g_once(&once, collect_glosses, NULL);

    g_auto(GStrv) tokens = nn_tokenize_for_model(&nn_chars_tokenizer, chinese);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(nn_gloss));
    *count = 0;
    for (int at = 0; tokens[at];) {
        if (g_unichar_ispunct(g_utf8_get_char(tokens[at]))) {
            at++;
            continue;
        }
        nn_gloss word = longest_word(glosses, tokens, at);
        if (!word.text)
            return NULL;
        g_array_append_val(found, word);
        at += word.count;
    }
    *count = (int)found->len;
    return g_array_steal(found, NULL);
}
