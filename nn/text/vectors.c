#include "nn/text/vectors.h"

#include <math.h>
#include <string.h>

#include "nn/text/lines.h"
#include "nn/text/normalize.h"

#define SPACES " \t"
#define FORM "word2vec or GloVe text has a word and its numbers on each line"

enum { WIDEST = 4096 };

/* Counts the numbers after the word, and stores the first `room`. -1 if one is no finite number. */
static int parse_numbers(const char *line, float numbers[], int room)
{
    int count = 0;
    for (const char *at = line + strcspn(line, SPACES); *(at += strspn(at, SPACES)); count++) {
        char *end;
        float number = g_ascii_strtod(at, &end);
        if (end == at || !strchr(SPACES, *end) || !isfinite(number))
            return -1;
        if (count < room)
            numbers[count] = number;
        at = end;
    }
    return count;
}

/* After the count and width, word2vec's binary form holds bytes that are no text. */
static bool next_filled_line(nn_vectors *self, const char **line, GError **error)
{
    g_autoptr(GError) problem = NULL;
    nn_line_status status;
    do
        status = nn_line_reader_next(self->reader, line, &problem);
    while (status == NN_LINE_OK && nn_is_blank(*line));
    if (status == NN_LINE_BAD)
        return nn_fail(error, NN_ERROR_DATA,
                       "%s: line %d is not UTF-8 text. Save a binary file as text, as gensim's "
                       "save_word2vec_format does, or convert another encoding with iconv",
                       self->name, nn_line_reader_number(self->reader));
    if (status == NN_LINE_END && problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    else if (status == NN_LINE_END)
        nn_fail(error, NN_ERROR_DATA, "%s holds no vectors: " FORM, self->name);
    return status == NN_LINE_OK;
}

nn_vectors *nn_vectors_open(const char *path, GError **error)
{
    g_autoptr(nn_vectors) self = g_new0(nn_vectors, 1);
    self->name = g_strdup(nn_input_name(path));
    self->reader = nn_line_reader_open(path, NULL, error);
    const char *line = NULL;
    if (!self->reader || !next_filled_line(self, &line, error))
        return NULL;
    if (g_regex_match_simple("^\\s*[0-9]+\\s+[0-9]+\\s*$", line, 0, 0) &&
        !next_filled_line(self, &line, error))
        return NULL;
    self->first_line = g_strdup(line);
    self->width = parse_numbers(line, NULL, 0);
    if (self->width < 1 || self->width > WIDEST) {
        nn_fail(error, NN_ERROR_DATA,
                "%s: line %d is not a word and 1 to %d numbers, with spaces between; " FORM,
                self->name, nn_line_reader_number(self->reader), WIDEST);
        return NULL;
    }
    return g_steal_pointer(&self);
}

typedef struct {
    nn_vectors *vectors;
    const nn_vocab *vocab;
    GHashTable *first_id; /* by a token in lower case */
    int *next_id;         /* [vocabulary]: another token that differs only in case, or 0 */
    bool *exact;          /* [vocabulary]: its vector is of its own spelling */
    GChecksum *checksum;
    int taken;
} reading;

/* GloVe has a few words with spaces in them, such as ". . .". No token has one. */
static bool has_spaced_word(const char *line, int width)
{
    int fields = 0;
    for (const char *at = line; *(at += strspn(at, SPACES)); at += strcspn(at, SPACES))
        fields++;
    return fields > width + 1;
}

static bool take_line(reading *r, const char *line, GError **error)
{
    nn_vectors *self = r->vectors;
    g_autofree char *word = g_strndup(line, strcspn(line, SPACES));
    g_autofree char *lower = nn_lowercase(word);
    for (int id = GPOINTER_TO_INT(g_hash_table_lookup(r->first_id, lower)); id;
         id = r->next_id[id]) {
        bool exact = g_str_equal(word, nn_vocab_token(r->vocab, id));
        if (r->exact[id] || (self->found[id] && !exact))
            continue;
        float numbers[WIDEST];
        int count = parse_numbers(line, numbers, self->width);
        if (count < 0 && has_spaced_word(line, self->width))
            return true;
        if (count != self->width)
            return nn_fail(error, NN_ERROR_DATA,
                           "%s: line %d does not have %d finite numbers after its word, as the "
                           "first vector does. Is the file damaged or cut short?",
                           self->name, nn_line_reader_number(self->reader), self->width);
        memcpy(self->rows + (size_t)id * count, numbers, count * sizeof *numbers);
        self->found[id] = true;
        r->exact[id] = exact;
        r->taken++;
        g_checksum_update(r->checksum, (const guchar *)line, -1);
    }
    return true;
}

/* word2vec cuts a long word in the middle of a character, so a few lines may not be UTF-8. */
static bool take_lines(reading *r, GError **error)
{
    nn_vectors *self = r->vectors;
    const char *line = self->first_line;
    int bad = 0;
    for (nn_line_status status = NN_LINE_OK; status != NN_LINE_END;) {
        if (status == NN_LINE_OK && !take_line(r, line, error))
            return false;
        g_autoptr(GError) problem = NULL;
        status = nn_line_reader_next(self->reader, &line, &problem);
        if (status == NN_LINE_END && problem)
            return nn_fail(error, problem->code, "%s", problem->message);
        int number = nn_line_reader_number(self->reader);
        if (status == NN_LINE_BAD && ++bad > 2 + number / 100)
            return nn_fail(error, NN_ERROR_DATA,
                           "%s: line %d is not UTF-8, like others before it. Convert the file "
                           "with iconv",
                           self->name, number);
    }
    return r->taken || nn_fail(error, NN_ERROR_DATA,
                               "%s has a vector for no token of the vocabulary. Is it of the "
                               "other side's language?",
                               self->name);
}

bool nn_vectors_read(nn_vectors *vectors, const nn_vocab *vocab, GError **error)
{
    const int size = nn_vocab_size(vocab);
    g_autoptr(GHashTable) first_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree int *next_id = g_new0(int, size);
    g_autofree bool *exact = g_new0(bool, size);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int id = NN_SPECIAL_TOKENS; id < size; id++) {
        char *lower = nn_lowercase(nn_vocab_token(vocab, id));
        next_id[id] = GPOINTER_TO_INT(g_hash_table_lookup(first_id, lower));
        g_hash_table_insert(first_id, lower, GINT_TO_POINTER(id));
    }
    vectors->rows = g_new0(float, (size_t)size * vectors->width);
    vectors->found = g_new0(bool, size);
    if (!take_lines(&(reading){vectors, vocab, first_id, next_id, exact, checksum, 0}, error))
        return false;
    vectors->checksum = g_strdup(g_checksum_get_string(checksum));
    return true;
}

void nn_vectors_free(nn_vectors *vectors)
{
    if (!vectors)
        return;
    nn_line_reader_free(vectors->reader);
    g_free(vectors->rows);
    g_free(vectors->found);
    g_free(vectors->checksum);
    g_free(vectors->name);
    g_free(vectors->first_line);
    g_free(vectors);
}
