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

typedef struct {
    char *name;     /* for messages */
    nn_pair *pairs; /* [count] */
    int count, capacity;
    nn_skipped skipped[NN_SKIP_REASONS];
    nn_skipped further_text; /* lines whose pair was read, but which hold text in another column */
} nn_corpus;

/* An empty corpus. It keeps copies of its name and of the sentences added to it. */
nn_corpus *nn_corpus_new(const char *name);
void nn_corpus_add(nn_corpus *corpus, const char *source, const char *target, int line);
void nn_corpus_free(nn_corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nn_corpus, nn_corpus_free)

/* Reading. `path` and `encoding` are as in lines.h. If exactly one side is Chinese it becomes the
 * source; otherwise the first does. A corpus without a single pair is an error. */

/* One file with a pair on each row: tab-separated, or a spreadsheet's CSV. */
nn_corpus *nn_corpus_read(const char *path, const char *encoding, GError **error);

/* Two files in which line n of one translates line n of the other. */
nn_corpus *nn_corpus_read_parallel(const char *first_path, const char *second_path,
                                   const char *encoding, GError **error);

/* "skipped 3 lines: 2 blank (first at line 7), ...", or NULL if all text was read. Free it with
 * g_free. */
char *nn_corpus_describe_skipped(const nn_corpus *corpus);

/* Languages and direction. */

/* Whether most sentences on that side are Chinese. */
bool nn_corpus_is_chinese(const nn_corpus *corpus, nn_side side);

/* The tokenizer that suits that side's script: chars for Chinese, otherwise treebank. */
const nn_tokenizer *nn_corpus_tokenizer(const nn_corpus *corpus, nn_side side);

/* Swaps source and target. */
void nn_corpus_reverse(nn_corpus *corpus);

/* Puts a model's source language first, judging by its vocabularies. Returns whether it swapped. */
bool nn_corpus_orient_for_model(nn_corpus *corpus, const nn_tokenizer *source_tokenizer,
                                const nn_vocab *source_vocab, const nn_tokenizer *target_tokenizer,
                                const nn_vocab *target_vocab);

/* Validation and evaluation. */

/* Moves a tenth of the pairs, at least 1 and at most 1,000, to a new corpus. The two share no
 * sentence on either side, whatever its case, spacing or width. Where no pair can be spared, as in
 * a corpus of one, the new corpus is empty. */
nn_corpus *nn_corpus_split_validation(nn_corpus *corpus, guint64 seed);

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
