#include "nn/text/normalize.h"

#include <string.h>

/* The full-width form of a printable ASCII character lies this far above it. */
enum { FULL_WIDTH_OFFSET = 0xFEE0 };

static bool in_range(gunichar character, gunichar first, gunichar last)
{
    return first <= character && character <= last;
}

bool nn_is_space(gunichar character)
{
    if (character < 0x80)
        return in_range(character, '\t', '\r') || in_range(character, 0x1C, ' ');
    return character == 0x85 || g_unichar_isspace(character);
}

char **nn_split_on_spaces(const char *text)
{
    GPtrArray *parts = g_ptr_array_new();
    const char *start = text;
    for (const char *at = text;; at = g_utf8_next_char(at)) {
        if (*at && !nn_is_space(g_utf8_get_char(at)))
            continue;
        if (at > start)
            g_ptr_array_add(parts, g_strndup(start, at - start));
        if (!*at)
            break;
        start = g_utf8_next_char(at);
    }
    g_ptr_array_add(parts, NULL);
    return (char **)g_ptr_array_free(parts, FALSE);
}

static bool is_han(gunichar character)
{
    return character >= 0x80 && g_unichar_get_script(character) == G_UNICODE_SCRIPT_HAN;
}

static bool is_kana(gunichar character)
{
    return in_range(character, U'ぁ', U'ゖ') || in_range(character, U'ァ', U'ヺ');
}

static bool is_han_or_kana(gunichar character)
{
    return is_kana(character) || is_han(character);
}

/* Whether `text` has such characters, and no fewer of them than words of other letters. */
static bool is_mostly(const char *text, bool (*is_such)(gunichar))
{
    int count = 0, other_words = 0;
    bool in_word = false;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool such = is_such(character), letter = !such && g_unichar_isalpha(character);
        count += such;
        other_words += letter && !in_word;
        in_word = letter;
    }
    return count > 0 && count >= other_words;
}

bool nn_is_chinese(const char *text)
{
    return is_mostly(text, is_han);
}

bool nn_is_japanese(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (*at & 0x80 && is_kana(g_utf8_get_char(at)))
            return is_mostly(text, is_han_or_kana);
    return false;
}

static gunichar character_before(const char *text, const char *at)
{
    return at > text ? g_utf8_get_char(g_utf8_prev_char(at)) : 0;
}

static bool has_case(gunichar character)
{
    return g_unichar_isupper(character) || g_unichar_islower(character);
}

/* g_utf8_strdown would follow the locale, and lowercase "I" differently in a Turkish one. */
char *nn_lowercase(const char *text)
{
    GString *lower = g_string_sized_new(strlen(text));
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80)
            g_string_append_c(lower, g_ascii_tolower(*at));
        else if (character == U'İ')
            g_string_append(lower, "i\u0307");
        else if (character == U'Σ' && has_case(character_before(text, at)) &&
                 !has_case(g_utf8_get_char(g_utf8_next_char(at))))
            g_string_append(lower, "ς");
        else
            g_string_append_unichar(lower, g_unichar_tolower(character));
    }
    return g_string_free(lower, FALSE);
}

/* Controls, the soft hyphen, zero-width spaces and direction marks. The joiners U+200C and U+200D
 * stay: they are part of spelling in Persian and of emoji. */
static bool is_invisible(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL ||
           (type == G_UNICODE_FORMAT && !in_range(character, 0x200C, 0x200D));
}

bool nn_is_blank(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!nn_is_space(g_utf8_get_char(at)) && !is_invisible(g_utf8_get_char(at)))
            return false;
    return true;
}

static gunichar straighten_quote(gunichar character)
{
    if (in_range(character, U'‘', U'‛') || in_range(character, U'『', U'』'))
        return '\'';
    if (in_range(character, U'“', U'‟') || in_range(character, U'「', U'」'))
        return '"';
    return character;
}

/* Only width variants and ligatures are taken apart. All of NFKC would also turn ² into 2. */
static void append_plain_form(GString *plain, gunichar character)
{
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH] = {character};
    gsize count = 1;
    if (in_range(character, 0xFF00, 0xFFE2) || in_range(character, 0xFFE4, 0xFFEF) ||
        in_range(character, U'ﬀ', U'ﬆ'))
        count = g_unichar_fully_decompose(character, TRUE, parts, G_N_ELEMENTS(parts));
    for (gsize i = 0; i < count; i++)
        g_string_append_unichar(plain, straighten_quote(parts[i]));
}

/* Plain characters with single spaces between words, not yet composed. */
static char *simplify(const char *text, bool keep_forms)
{
    GString *plain = g_string_sized_new(strlen(text));
    bool space_due = false;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (nn_is_space(character)) {
            space_due = plain->len > 0;
        } else if (!is_invisible(character)) {
            if (space_due)
                g_string_append_c(plain, ' ');
            space_due = false;
            if (keep_forms)
                g_string_append_unichar(plain, character);
            else
                append_plain_form(plain, character);
        }
    }
    return g_string_free(plain, FALSE);
}

/* NFC. GLib's time grows with the square of the length, so a long line goes in pieces, cut before
 * an ASCII or Chinese character: those never combine with what precedes them. */
static char *compose(const char *text)
{
    enum { PIECE_BYTES = 1024 };
    GString *composed = g_string_new(NULL);
    const char *start = text;
    for (const char *at = text;; at = g_utf8_next_char(at)) {
        if (!*at || (at - start >= PIECE_BYTES &&
                     (g_utf8_get_char(at) < 0x80 || is_han(g_utf8_get_char(at))))) {
            g_autofree char *piece = g_utf8_normalize(start, at - start, G_NORMALIZE_NFC);
            g_string_append(composed, piece);
            start = at;
        }
        if (!*at)
            break;
    }
    return g_string_free(composed, FALSE);
}

/* What the ASCII character at `at` is in a Chinese sentence. 3,000, 10:30 and 3.5 stay. */
static gunichar chinese_form(const char *text, const char *at)
{
    gunichar before = character_before(text, at);
    char after = at[1];
    if (*at == '.') {
        bool ends_sentence =
            after ? is_han(before) && after != '.' && !g_ascii_isalnum(after) : before != '.';
        return ends_sentence ? U'。' : '.';
    }
    bool in_number = in_range(before, '0', '9') && g_ascii_isdigit(after);
    if (strchr("?!;()", *at) || (strchr(",:", *at) && !in_number && after != '/'))
        return *at + FULL_WIDTH_OFFSET;
    return *at;
}

static char *punctuate(const char *text, bool chinese)
{
    GString *result = g_string_sized_new(strlen(text));
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (chinese && character < 0x80)
            g_string_append_unichar(result, chinese_form(text, at));
        else if (!chinese && character == U'。')
            g_string_append_c(result, '.');
        else if (!chinese && character == U'…')
            g_string_append(result, "...");
        else
            g_string_append_unichar(result, character);
    }
    return g_string_free(result, FALSE);
}

static char *normalize(const char *text, bool may_be_chinese)
{
    g_autofree char *plain = simplify(text, false);
    if (g_str_is_ascii(plain))
        return g_steal_pointer(&plain);
    g_autofree char *composed = compose(plain);
    return punctuate(composed, may_be_chinese && nn_is_chinese(composed));
}

char *nn_normalize_any_script(const char *text)
{
    return normalize(text, true);
}

char *nn_tidy(const char *text)
{
    g_autofree char *plain = simplify(text, true);
    return compose(plain);
}

char *nn_normalize(const char *text)
{
    return nn_is_japanese(text) ? nn_tidy(text) : normalize(text, true);
}

char *nn_normalize_in(GUnicodeScript script, const char *text)
{
    if (script == G_UNICODE_SCRIPT_HAN || script == G_UNICODE_SCRIPT_UNKNOWN)
        return nn_normalize(text);
    return script == G_UNICODE_SCRIPT_HIRAGANA ? nn_tidy(text) : normalize(text, false);
}
