/* A parallel corpus: sentences and their translations. */
#ifndef NN_TEXT_CORPUS_H
#define NN_TEXT_CORPUS_H

#include "nn/base/error.h"
#include "nn/text/tokenizer.h"
#include "nn/text/vocab.h"

/* The text is as it was written, not normalized, because BLEU needs the raw references. */
typedef struct {
    char *source, *target;
    int line; /* in the file, from 1 */
} nn_pair;

typedef enum { NN_SOURCE, NN_TARGET } nn_side;

typedef enum {
    NN_SKIP_BLANK,
    NN_SKIP_HEADER,
    NN_SKIP_ONE_SIDE, /* a sentence with no translation, or a title */
    NN_SKIP_REASONS
} nn_skip_reason;

typedef struct {
    int count, first_line;
} nn_skipped;

void nn_note_line(nn_skipped *lines, int line);

/* Why a corpus runs from this column to that one. */
typedef enum {
    NN_BY_ORDER,    /* the first is the source */
    NN_BY_FLAG,     /* the user said so */
    NN_BY_HEADER,   /* it says "source" and "target" */
    NN_BY_CHINESE,  /* only one side is, and becomes the source */
    NN_BY_TRAINING, /* the rest follow a model: its order, names or scripts, or its vocabularies */
    NN_BY_NAMES,
    NN_BY_SCRIPTS,
    NN_BY_WORDS
} nn_direction_cause;

/* Where the two sides stood. Each array is by nn_side. */
typedef struct {
    int column[2];            /* from 1; two files count as two columns */
    int chosen_among;         /* how many columns there were, if the user chose these; or 0 */
    char name[2][64];         /* from the header, or "" */
    GUnicodeScript script[2]; /* only nn_corpus_layout fills this in */
    bool two_files;
    nn_direction_cause cause;
} nn_layout;

void nn_layout_set_name(nn_layout *layout, nn_side side, const char *name);

typedef struct {
    char *name;     /* for messages */
    nn_pair *pairs; /* [count] */
    int count, capacity;
    nn_skipped skipped[NN_SKIP_REASONS];
    nn_skipped wider; /* rows that were read, but reach further than the first */
    nn_layout layout;
    struct nn_survey *survey; /* what is known of its languages; private */
} nn_corpus;

/* An empty corpus. It keeps copies of its name and of the sentences added to it. */
nn_corpus *nn_corpus_new(const char *name);
void nn_corpus_add(nn_corpus *corpus, const char *source, const char *target, int line);
void nn_corpus_free(nn_corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_corpus, nn_corpus_free)

/* Reading. Paths and encodings are as in lines.h, and docs/text.md has the rule for columns. A
 * corpus without a single pair is an error. */

/* One file with a pair on each row: tab-separated, CSV or JSON Lines. */
nn_corpus *nn_corpus_read(const char *path, const char *encoding, GError **error);

/* Two files in which line n of one translates line n of the other. */
nn_corpus *nn_corpus_read_parallel(const char *first_path, const char *second_path,
                                   const char *encoding, GError **error);

/* What a file may not say for itself. All zeros leave everything to the file. */
typedef struct {
    const char *encoding;
    const char *columns; /* the source's and the target's, by number or name: "3,2", "zh,en" */
    char separator;
    enum { NN_HEADER_AUTO, NN_HEADER_PRESENT, NN_HEADER_ABSENT } header;
    const nn_layout *like; /* training's, for a corpus to validate or test on */
} nn_read_options;

/* Either of those, as `count` is 1 or 2. */
nn_corpus *nn_corpus_read_with(const char *const paths[], int count, nn_read_options options,
                               GError **error);

/* Reports, each for g_free, or NULL where there is nothing to say: "skipped 3 lines: 2 blank (first
 * at line 7), ...", "from column 2 to column 1, ..." and "it holds HTML markup, ...". */
char *nn_corpus_describe_skipped(const nn_corpus *corpus);
char *nn_corpus_describe_direction(const nn_corpus *corpus);
char *nn_corpus_describe_markup(const nn_corpus *corpus);

/* Languages and direction. */

/* Up to 500 evenly spaced sentences of one side, then NULL. Free only the array, with g_free. */
const char **nn_corpus_sample(const nn_corpus *corpus, nn_side side);

/* That side's script, as in language.h, and whether it is Chinese. */
GUnicodeScript nn_corpus_script(const nn_corpus *corpus, nn_side side);
bool nn_corpus_is_chinese(const nn_corpus *corpus, nn_side side);

/* Whether the task lies inside words, so that a word as a token would teach nothing: a side is
 * single words, the sides are largely digits, or the target is the source respelled. */
bool nn_corpus_is_about_letters(const nn_corpus *corpus);

/* Whether each target is its source but for a few letters, and the targets' words recur. */
bool nn_corpus_corrects_spelling(const nn_corpus *corpus);

/* The tokenizer that suits that side: chars for such a task, for scripts without spaces and for
 * Korean, whose words are whole phrases; otherwise treebank. */
const nn_tokenizer *nn_corpus_tokenizer(const nn_corpus *corpus, nn_side side);

/* Swaps source and target. */
void nn_corpus_reverse(nn_corpus *corpus);

/* The corpus's layout with its scripts, for another corpus to follow. */
nn_layout nn_corpus_layout(const nn_corpus *corpus);

/* Turns a corpus as `training` ran: by the scripts if they tell, else by the columns' names, else
 * by their order. With NULL, a side that alone is Chinese comes first. What the user chose stays.
 */
void nn_corpus_orient(nn_corpus *corpus, const nn_layout *training);

/* Validation and evaluation. */

/* Sentences with the same key are the same to a model: it ignores width, traditional characters,
 * case and spacing. In a task `about_letters`, the last two count. Free it with g_free. */
char *nn_sentence_key(const char *sentence, bool about_letters);

/* Moves a tenth of the pairs, at least 1 and at most 1,000, to a new corpus. The two share no key
 * on either side, or in a task about letters no source. Where no pair can be spared, as in a corpus
 * of one, the new corpus is empty. */
nn_corpus *nn_corpus_split_validation(nn_corpus *corpus, guint64 seed);

/* The split that a checkpoint of version 0.1 was trained on. */
nn_corpus *nn_corpus_split_by_first_rules(nn_corpus *corpus, guint64 seed);

/* A source sentence with all its translations. The strings belong to the corpus. */
typedef struct {
    const char *source;
    const char **references; /* [reference_count], then NULL */
    int reference_count;
    int line; /* of its first pair */
} nn_item;

typedef struct {
    nn_item *items; /* [count], in order of first appearance */
    int count;
} nn_items;

/* Groups the pairs that share a source. The corpus must outlive the result. */
nn_items *nn_corpus_items(const nn_corpus *corpus);
void nn_items_free(nn_items *items);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_items, nn_items_free)

#endif
