/* The fuzz targets. Each takes any bytes, aborts if a promise is broken, and returns whether the
 * input was accepted. fuzzer.c hands them to libFuzzer, and test_fuzz.c replays inputs/. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <math.h>
#include <stdio.h>

#include "nn/store/model_file.h"
#include "nn/text/bleu.h"
#include "nn/text/chinese.h"
#include "nn/text/chrf.h"
#include "nn/text/lines.h"
#include "nn/text/normalize.h"
#include "nn/text/vectors.h"
#include "nn/translator/translate.h"
#include "tests/nn/translator/forge.h"

#define SAMPLE_TEXT "I can't pay $3.50,  我們 é [SEP]<|endoftext|>"

/* Where the targets write their files. */
static const char *fuzz_folder;

static const char *write_input(const char *name, const char *bytes, size_t size)
{
    g_autofree char *path = g_build_filename(fuzz_folder, name, NULL);
    remove(path); /* spares the flush to disk that replacing a file brings */
    g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    return g_intern_string(path);
}

/* An input holds two files if it has a form feed. */
static void write_two(const char *first, const char *second, const char *bytes, size_t size,
                      const char *paths[2])
{
    const char *cut = memchr(bytes, '\f', size), *rest = cut ? cut + 1 : bytes + size;
    paths[0] = write_input(first, bytes, cut ? (size_t)(cut - bytes) : size);
    paths[1] = write_input(second, rest, bytes + size - rest);
}

static void assert_text(const char *text)
{
    g_assert_true(g_utf8_validate(text, -1, NULL));
}

/* A result or an error, never both or neither. */
static bool accepted(const void *result, GError **error)
{
    g_assert_true(!result != !*error);
    g_clear_error(error);
    return result;
}

/* Takes the corpus. */
static bool check_corpus(nn_corpus *read, GError **error)
{
    g_autoptr(nn_corpus) corpus = read;
    if (!accepted(corpus, error))
        return false;
    for (const nn_pair *pair = corpus->pairs; pair < corpus->pairs + corpus->count; pair++) {
        assert_text(pair->source);
        assert_text(pair->target);
        g_assert_false(nn_is_blank(pair->source) || nn_is_blank(pair->target));
        g_assert_true(pair == corpus->pairs || pair->line > pair[-1].line);
    }
    g_free(nn_corpus_describe_skipped(corpus));
    g_free(nn_corpus_describe_markup(corpus));
    g_autofree char *direction = nn_corpus_describe_direction(corpus);
    assert_text(direction);
    nn_items_free(nn_corpus_items(corpus));
    int count = corpus->count;
    g_autoptr(nn_corpus) valid = nn_corpus_split_validation(corpus, 1);
    g_assert_true(corpus->count > 0 && corpus->count + valid->count == count);
    return true;
}

static bool fuzz_corpus(const char *bytes, size_t size)
{
    GError *error = NULL;
    const char *paths[2];
    write_two("first", "second", bytes, size, paths);
    check_corpus(nn_corpus_read(paths[0], size % 2 ? "UTF-16" : "GB18030", &error), &error);
    bool parallel = check_corpus(nn_corpus_read_parallel(paths[0], paths[1], NULL, &error), &error);
    g_autofree char *second = NULL; /* also serves as --columns */
    g_assert_true(g_file_get_contents(paths[1], &second, NULL, NULL));
    nn_layout like = {.column = {3, 1}, .chosen_among = 3, .name = {"de", "good"}};
    nn_read_options options = {.columns = *second ? second : NULL,
                               .like = &like,
                               .separator = "\0\t,;"[size % 4],
                               .header = size % 3};
    check_corpus(nn_corpus_read_with(paths, 1, options, &error), &error);
    const char *whole = write_input("first", bytes, size); /* gzip may hold a form feed */
    return check_corpus(nn_corpus_read(whole, NULL, &error), &error) || parallel;
}

static bool check_model(const char *bytes, size_t size)
{
    GError *error = NULL;
    g_autoptr(nn_translator) translator =
        nn_translator_load(write_input("model", bytes, size), &error);
    if (!accepted(translator, &error))
        return false;
    nn_search_settings search = nn_search_with_beam(1 + size % 2);
    search.max_length = 3;
    nn_translation translation;
    nn_translate_all(translator, 1, (const char *[]){"我看 Tom."}, search, &translation);
    assert_text(translation.texts[0]);
    g_assert_null(strpbrk(translation.texts[0], "\n\r"));
    nn_translation_clear(&translation);
    return true;
}

/* Any change spoils the checksum, so the input is also tried with a fresh one. */
static bool fuzz_model(const char *bytes, size_t size)
{
    size_t start = 0;
    json_t *header = forge_header(bytes, size, &start);
    if (!header || size % 8 == 1) /* the file as it is; rarely both, for speed */
        check_model(bytes, size);
    if (!header)
        return false;
    g_autoptr(GString) forged = forge_model(header, bytes + start, size - start);
    return check_model(forged->str, forged->len);
}

/* Returns the text after a round trip. */
static char *check_subwords(const nn_subwords *subwords, const char *text)
{
    g_autoptr(GArray) ids = nn_subwords_encode(subwords, text);
    char *decoded = nn_subwords_decode(subwords, (int *)ids->data, (int)ids->len);
    assert_text(decoded);

    const nn_tokenizer *tokenizer = nn_subwords_tokenizer(subwords);
    g_auto(GStrv) tokens = nn_tokenize(tokenizer, text);
    g_auto(GStrv) alphabet = nn_subwords_alphabet(subwords);
    g_autoptr(nn_vocab) vocab = nn_vocab_build(&alphabet, 1, 1);
    g_auto(GStrv) pieces = nn_subwords_fit(subwords, tokens, vocab);
    for (char **piece = pieces; *piece; piece++)
        g_assert_true(**piece && (nn_vocab_id(vocab, *piece) != NN_UNK ||
                                  !g_str_equal(tokenizer->name, "bpe")));
    g_autofree char *line = nn_detokenize(tokenizer, (const char **)pieces);
    assert_text(line);
    g_assert_null(strpbrk(line, "\n\r"));
    return decoded;
}

static bool check_tokenizer_file(const char *path)
{
    GError *error = NULL;
    g_autoptr(nn_subwords) subwords = nn_subwords_read(path, &error);
    if (!accepted(subwords, &error))
        return false;
    g_autofree char *json = nn_subwords_json(subwords);
    g_autoptr(nn_subwords) again = nn_subwords_from_json(json, NULL);
    g_autofree char *first = check_subwords(subwords, SAMPLE_TEXT);
    g_autofree char *second = check_subwords(again, SAMPLE_TEXT);
    g_assert_cmpstr(first, ==, second);
    return true;
}

static bool fuzz_tokenizer_file(const char *bytes, size_t size)
{
    const char *paths[2];
    write_two("vocab.json", "merges.txt", bytes, size, paths);
    return check_tokenizer_file(paths[0]) ||
           check_tokenizer_file(write_input("vocab.txt", bytes, size));
}

static void check_tokens(const nn_tokenizer *tokenizer, char **tokens)
{
    for (char **token = tokens; *token; token++) {
        assert_text(*token);
        g_assert_true(**token && !strpbrk(*token, " \n\r"));
    }
    g_autofree char *joined = nn_detokenize(tokenizer, (const char **)tokens);
    assert_text(joined);
    g_strfreev(tokens);
}

static bool fuzz_tokenizers(const char *bytes, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
    check_tokens(&nn_treebank_tokenizer, nn_tokenize(&nn_treebank_tokenizer, text));
    check_tokens(&nn_treebank_tokenizer, nn_tokenize_for_model(&nn_treebank_tokenizer, text));
    g_autofree char *simplified = nn_simplify(text);
    char **characters = nn_tokenize_for_model(&nn_chars_tokenizer, simplified);
    nn_join_latin_words(characters);
    check_tokens(&nn_chars_tokenizer, characters);
    for (nn_bleu_tokenizer kind = NN_BLEU_13A; kind <= NN_BLEU_CHAR; kind++) {
        nn_bleu_settings settings = {.tokenizer = kind, .lowercase = true};
        double score = nn_sentence_bleu(text, (const char *[]){simplified, NULL}, settings);
        g_assert_true(0 <= score && score < 100.001);
    }
    nn_chrf_counts counts = {0};
    nn_chrf_add(&counts, text, (const char *[]){simplified, NULL}, true);
    g_assert_true(0 <= nn_chrf_score(&counts) && nn_chrf_score(&counts) < 100.001);

    for (nn_subword_kind kind = NN_BPE; kind <= NN_WORDPIECE; kind++) {
        GError *error = NULL;
        nn_subword_plan plan = {kind, 300, .lowercase = kind == NN_WORDPIECE};
        g_autoptr(nn_subwords) subwords =
            nn_subwords_learn((const char *[]){text}, 1, plan, &error);
        g_assert_true(subwords || (kind == NN_WORDPIECE && error->code == NN_ERROR_USAGE));
        if (!accepted(subwords, &error))
            continue;
        g_autofree char *decoded = check_subwords(subwords, text);
        g_assert_true(kind != NN_BPE || g_str_equal(decoded, text));
    }
    return true;
}

static bool fuzz_vectors(const char *bytes, size_t size)
{
    GError *error = NULL;
    g_autoptr(nn_vocab) vocab = nn_vocab_build(NULL, 0, 1);
    nn_vocab_extend(vocab, (char *[]){"a", "A", "猫", "1", NULL});
    g_autoptr(nn_vectors) vectors = nn_vectors_open(write_input("vectors", bytes, size), &error);
    if (!accepted(vectors && nn_vectors_read(vectors, vocab, &error) ? vectors : NULL, &error))
        return false;
    for (int i = 0; i < nn_vocab_size(vocab) * vectors->width; i++)
        g_assert_true(isfinite(vectors->rows[i]));
    return true;
}

/* Each has a folder of that name in inputs/. */
typedef struct {
    const char *name;
    bool (*run)(const char *bytes, size_t size);
} fuzz_target;

static const fuzz_target fuzz_targets[] = {{"corpus", fuzz_corpus},
                                           {"model", fuzz_model},
                                           {"tokenizer_file", fuzz_tokenizer_file},
                                           {"tokenizers", fuzz_tokenizers},
                                           {"vectors", fuzz_vectors},
                                           {0}};

#endif
