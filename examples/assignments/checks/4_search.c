/* The checks of assignment 4. */
#include "examples/assignments/4_search/my_search.h"
#include "examples/assignments/checks/corpus.h"

/* ---- Choosing ---- */

static void expect_choices(int rows, int words, int wanted, bool tempting, const char *hint)
{
    ag_tensor *next = ag_log_softmax(check_random_tensor(AG_SHAPE(rows, words)), 1);
    double so_far[MY_MOST_BEAM] = {0};
    for (int row = 0; row < rows; row++) {
        so_far[row] = rows == 1 ? 0 : -check_random(1, 3000) / 1000.0;
        next->data[row * words + NN_PAD] = next->data[row * words + NN_SOS] = tempting ? 0 : -50;
    }
    nn_choice yours[2 * MY_MOST_BEAM], right[MY_MOST_BEAM];
    const nn_search_kind *library = nn_kind_named(NN_SEARCHES, "beam");
    const int count = library->choose(
        library, (nn_beam){rows, words, next->data, so_far, wanted, .room = wanted}, right);
    const int returned = my_choose(rows, words, so_far, next->data, wanted, yours);
    EXPECT(returned == count, hint,
           "From %d rows of %d words, with %d wanted, it returns %d and not %d", rows, words,
           wanted, returned, count);

    for (int i = 0; i < count; i++) {
        const nn_choice a = yours[i], b = right[i];
        EXPECT(a.row >= 0 && a.row < rows && a.token >= 0 && a.token < words,
               "A choice is never filled in, or its row and token have changed places.",
               "Choice %d is token %d of row %d, which does not exist", i, a.token, a.row);
        EXPECT(a.token >= NN_EOS,
               "No translation may hold <pad> or <sos>, however likely they are.",
               "Choice %d is token %d", i, a.token);
        for (int j = 0; j < i; j++)
            EXPECT(a.row != yours[j].row || a.token != yours[j].token,
                   "A candidate that has been chosen is still in the running.",
                   "Choices %d and %d are the same", j, i);
        const double score = so_far[a.row] + next->data[a.row * words + a.token];
        const double best = so_far[b.row] + next->data[b.row * words + b.token];
        EXPECT(check_near(score, best),
               b.token == NN_EOS && rows == 1 && wanted == 1
                   ? "<eos> is a candidate like any other, and scores are below 0."
                   : hint,
               "Choice %d of %d has the log probability %g, and should have %g", i, count, score,
               best);
    }
}

static void check_choosing(void)
{
    for (int round = 0; round < 200; round++) {
        const int words = check_random(7, 12);
        if (round < 40)
            expect_choices(1, words, 1, false,
                           "Log probabilities are below 0, and the best is the nearest to 0.");
        else if (round < 80)
            expect_choices(1, words, 4, false,
                           "The best one is found, but the runners-up are lost or out of order.");
        else
            expect_choices(check_random(2, 5), words, check_random(5, 9), round >= 160,
                           "It is right for one row. With several, a candidate is judged by its "
                           "whole translation, and one row may supply many of the best.");
    }
    expect_choices(2, 5, 10, true, "There are fewer candidates here than are wanted.");
}

/* ---- Searching, with a model that is only a table. Its state is a number that depends on all the
 * tokens so far, and it chooses the row of logits. So any mix-up of rows changes the result. ----
 */

enum { TOY_WORDS = 8, TOY_STATES = 997, TOY_LENGTH = 7 };
static ag_tensor *toy_table; /* [TOY_STATES, TOY_WORDS] */

static nn_decoding toy_encode([[maybe_unused]] const nn_model *model, nn_sequences source)
{
    ag_tensor *first = ag_slice(nn_unpack(source), 1, 0, 1); /* [batch, 1] */
    return (nn_decoding){.memory.part = {first}, .state.part = {first}};
}

static nn_prediction toy_step([[maybe_unused]] const nn_model *model, ag_tensor *previous,
                              nn_decoding *decoding)
{
    const int rows = (int)ag_count(previous);
    const ag_tensor *memory = decoding->memory.part[0], *state = decoding->state.part[0];
    EXPECT(ag_size(memory, 0) == rows && ag_size(state, 0) == rows,
           "Each unfinished translation needs its own row in both bundles.",
           "A step gets %d tokens, but the state has %d rows and the memory %d", rows,
           ag_size(state, 0), ag_size(memory, 0));
    ag_tensor *next = ag_constant(AG_SHAPE(rows), NULL);
    for (int i = 0; i < rows; i++) {
        EXPECT(ag_value(previous, i) != NN_EOS, "A translation that has ended stays in the beam.",
               "A step is fed <eos>");
        next->data[i] =
            (int)(31 * ag_value(state, i) + ag_value(previous, i) + ag_value(memory, i)) %
            TOY_STATES;
    }
    decoding->state.part[0] = ag_unsqueeze(next, 1);
    return (nn_prediction){.logits = ag_gather(toy_table, next)};
}

static const nn_model toy = {.encode = toy_encode, .step = toy_step};

static double log_probability_of(const nn_model *model, nn_sentence source, nn_sentence target)
{
    ag_tensor *mean =
        nn_model_loss(model, nn_pack_sentences(1, &source), nn_pack_sentences(1, &target));
    return -target.length * (double)ag_value(mean, 0);
}

static void expect_well_formed(const my_translation *yours, int words, int max_length)
{
    EXPECT(yours->length >= 1 && yours->length <= max_length,
           "A translation that reaches max_length counts as finished, and may be the winner.",
           "With a max_length of %d, the result has the length %d", max_length, yours->length);
    for (int i = 0; i < yours->length; i++) {
        const int id = yours->ids[i];
        const bool last = i == yours->length - 1;
        EXPECT(id >= NN_EOS && id < words && (last || id != NN_EOS) &&
                   (!last || id == NN_EOS || yours->length == max_length),
               "The ids hold no <sos> or <pad>. They end at the first <eos>, which is counted, or "
               "else at max_length.",
               "Token %d of the result's %d is %d", i, yours->length, id);
    }
}

static void expect_searches(int beam, double alpha, const char *hint)
{
    for (int round = 0; round < 60; round++) {
        ag_tape_reset();
        const nn_sentence source = {(int[]){check_random(NN_SPECIAL_TOKENS, 900), NN_EOS}, 2};
        const int max_length = round % 4 ? TOY_LENGTH : 3;
        const my_translation yours = my_beam_search(&toy, source, beam, alpha, max_length);
        expect_well_formed(&yours, TOY_WORDS, max_length);
        expect_near("the log_probability of the ids that are returned", yours.log_probability,
                    log_probability_of(&toy, source, (nn_sentence){yours.ids, yours.length}),
                    alpha > 0 ? "The penalty has got into log_probability. It is only for ranking."
                    : beam > 1
                        ? "It is right with a beam of 1. With more, a row goes on with the "
                          "state, the ids or the sum of another row than it grew from."
                        : "It is not the sum of the chosen tokens' log probabilities. Logits "
                          "are not yet those, and the first step is fed NN_SOS.");
        nn_search_result right;
        nn_search(&toy, 1, &source, (nn_search_settings){beam, alpha, .max_length = max_length},
                  &right);
        const double score = yours.log_probability / pow(yours.length, alpha);
        bool among = false;
        for (int i = 1; i < right.count; i++)
            among |= check_near(yours.log_probability, right.hypotheses[i].log_probability);
        EXPECT(check_near(score, right.hypotheses[0].score),
               among && alpha == 0 ? "The search finds the best translation, but returns another "
                                     "finished one. The first or last to end need not be the best."
                                   : hint,
               "With a beam of %d and α = %g, the result has the score %g, and should have %g",
               beam, alpha, score, right.hypotheses[0].score);
        nn_search_result_free(&right);
    }
}

static void make_toy(void)
{
    toy_table = ag_fill_normal(ag_parameter("table", AG_SHAPE(TOY_STATES, TOY_WORDS)), 2);
    ag_set_mode(AG_NO_GRAD);
}

static void check_searching(void)
{
    make_toy();
    expect_searches(1, 0, "A beam of 1 takes the most probable token at each step.");
    for (int beam = 2; beam <= MY_MOST_BEAM; beam *= 2)
        expect_searches(beam, 0,
                        "The beam holds other translations than it should. It starts with one row, "
                        "narrows by one for each translation that ends, and goes on until it is "
                        "empty.");
}

static void check_length_penalty(void)
{
    make_toy();
    const double alphas[] = {1, 0.6, 2};
    for (int i = 0; i < 3; i++)
        expect_searches(5, alphas[i],
                        i ? "It is right for α = 1, so α is not used as a power."
                          : "The finished translations are not ranked by the handout's score, in "
                            "which the length counts <eos>. Or the search stops too soon, or its "
                            "beam does not narrow when a translation ends.");
}

/* ---- BLEU ---- */

static const nn_bleu_settings as_given = {.tokenizer = NN_BLEU_NONE};

static void add_to_both(my_bleu_counts *yours, nn_bleu_counts *right, const char *translation,
                        const char *reference, nn_bleu_settings settings)
{
    g_auto(GStrv) said = nn_bleu_tokenize(translation, settings);
    g_auto(GStrv) meant = nn_bleu_tokenize(reference, settings);
    my_bleu_add(yours, said, meant);
    nn_bleu_add(right, translation, (const char *[]){reference, NULL}, settings);
}

static void expect_counts(const char *translation, const char *reference, int times,
                          const char *hint)
{
    my_bleu_counts yours = {0};
    nn_bleu_counts right = {0};
    for (int i = 0; i < times; i++)
        add_to_both(&yours, &right, translation, reference, as_given);
    g_autofree char *pair = g_strdup_printf("For \"%s\" against \"%s\"%s", translation, reference,
                                            times > 1 ? ", added twice" : "");
    EXPECT(yours.translation_length == right.hypothesis_length &&
               yours.reference_length == right.reference_length,
           times > 1 ? hint : "The lengths are the numbers of words before the NULL.",
           "%s, the lengths are %ld and %ld", pair, yours.translation_length,
           yours.reference_length);
    for (int n = 0; n < 4; n++) {
        EXPECT(yours.totals[n] == right.totals[n],
               times > 1 ? hint
                         : "A total counts the places in the translation where n words fit, and "
                           "a short sentence has none.",
               "%s, the total of %d-grams is %ld, and should be %ld", pair, n + 1, yours.totals[n],
               right.totals[n]);
        EXPECT(yours.matches[n] == right.matches[n], hint,
               "%s, the matches of %d-grams are %ld, and should be %ld", pair, n + 1,
               yours.matches[n], right.matches[n]);
    }
}

static char *random_words(int least, int most)
{
    const char *words[] = {"a", "b", "ab", "ba"};
    GString *text = g_string_new(NULL);
    for (int count = check_random(least, most); count > 0; count--)
        g_string_append_printf(text, count > 1 ? "%s " : "%s", words[check_random(0, 3)]);
    return g_string_free(text, false);
}

static void check_counting(void)
{
    expect_counts("we saw a red fox", "we saw a red fox", 1,
                  "Equal words are not recognised, or the last n-gram is missed. Two equal strings "
                  "need not have the same address.");
    expect_counts("a red fox we saw", "then we saw a red hen", 1,
                  "An n-gram matches if all its words stand together anywhere in the reference.");
    expect_counts("the the the the", "the cat saw the dog", 1,
                  "An n-gram can match only as often as the reference has it.");
    expect_counts("the cat", "the cat saw the cat", 1,
                  "An n-gram can match only as often as the translation has it.");
    expect_counts("", "nothing", 1, "An empty translation has no n-grams.");
    expect_counts("we saw a red fox", "we saw a fox", 2,
                  "The counts are of a whole corpus, and this sentence replaces the earlier ones.");
    for (int round = 0; round < 100; round++) {
        g_autofree char *translation = random_words(1, 14), *reference = random_words(1, 14);
        expect_counts(translation, reference, 1,
                      "An n-gram that stands several times is counted wrongly, or words are "
                      "compared only in part or without the gaps between them.");
    }
}

static void expect_score(my_bleu_counts counts, const char *hint)
{
    nn_bleu_counts same = {.hypothesis_length = counts.translation_length,
                           .reference_length = counts.reference_length};
    memcpy(same.matches, counts.matches, sizeof same.matches);
    memcpy(same.totals, counts.totals, sizeof same.totals);
    const double yours = my_bleu(&counts), right = nn_bleu_score(&same, as_given).score;
    const long *m = counts.matches, *t = counts.totals;
    EXPECT(check_near(yours, right), hint,
           "With the precisions %ld/%ld, %ld/%ld, %ld/%ld and %ld/%ld, and %ld words against the "
           "references' %ld, BLEU is %g and should be %g",
           m[0], t[0], m[1], t[1], m[2], t[2], m[3], t[3], counts.translation_length,
           counts.reference_length, yours, right);
}

static void check_score(void)
{
    const long n = check_random(40, 60), m = check_random(20, 30);
    my_bleu_counts counts = {{n, n - 1, n - 2, n - 3}, {n, n - 1, n - 2, n - 3}, n, n};
    expect_score(counts, "A perfect translation scores 100.");
    for (int i = 0; i < 4; i++)
        counts.matches[i] = m / (i + 1);
    expect_score(counts, "The precisions are not joined by their geometric mean, or a division of "
                         "whole numbers has rounded down.");
    counts.reference_length = n + check_random(5, 20);
    expect_score(counts, "The translations are too short, and the penalty for that is missing, "
                         "upside down, or rounded by a division of whole numbers.");
    counts.reference_length = n - check_random(5, 20);
    expect_score(counts, "Translations that are too long get neither a penalty nor a reward.");
    counts.matches[3] = 0;
    expect_score(counts, "One length of n-gram has no match, and that is not smoothed.");
    counts.matches[2] = 0;
    expect_score(counts, "Each further length without a match counts half as much as the last.");
    expect_score((my_bleu_counts){{0}, {5, 4, 3, 2}, 5, 5}, "Without one matching word it is 0.");
    expect_score((my_bleu_counts){{2, 1}, {2, 1}, 2, 2}, "Without any 4-gram to count it is 0.");
    expect_score((my_bleu_counts){.reference_length = 3}, "Without any words it is 0.");
}

/* ---- Byte-pair encoding. Here each byte's place holds the symbol that begins there, or GONE. ----
 */

enum { GONE = -1, SYMBOLS = 256 + MY_MOST_MERGES };

typedef struct {
    int at[MY_MOST_BYTES + 1]; /* ends with 0 */
} spelling;

static int after(const spelling *word, int place)
{
    while (word->at[++place] == GONE)
        continue;
    return place;
}

static spelling spell(const char *text, int count, const my_merge merges[])
{
    spelling word = {0};
    for (int i = 0; text[i]; i++)
        word.at[i] = (unsigned char)text[i];
    for (int k = 0; k < count; k++)
        for (int i = 0; word.at[i]; i = after(&word, i))
            if (word.at[i] == merges[k].left && word.at[after(&word, i)] == merges[k].right) {
                word.at[after(&word, i)] = GONE;
                word.at[i] = 256 + k;
            }
    return word;
}

static void expect_encoding(const char *text, int count, const my_merge merges[], const char *hint)
{
    int symbols[MY_MOST_BYTES];
    for (int i = 0; i < MY_MOST_BYTES; i++)
        symbols[i] = 'b'; /* a trap for reading past the end */
    const int length = my_bpe_encode(text, count, merges, symbols);
    const spelling word = spell(text, count, merges);
    g_autoptr(GString) yours = g_string_new(NULL), right = g_string_new(NULL);
    g_autoptr(GString) rules = g_string_new(count ? NULL : " (none)");
    for (int i = 0; i < MIN(length, MY_MOST_BYTES); i++)
        g_string_append_printf(yours, " %d", symbols[i]);
    for (int i = 0; word.at[i]; i = after(&word, i))
        g_string_append_printf(right, " %d", word.at[i]);
    for (int k = 0; k < count; k++)
        g_string_append_printf(rules, " %d+%d", merges[k].left, merges[k].right);
    EXPECT(g_string_equal(yours, right), hint,
           "With the merges%s, \"%s\" becomes [%s ] and should become [%s ]", rules->str, text,
           yours->str, right->str);
}

static char *random_word(const char *const letters[3], int most)
{
    GString *word = g_string_new(NULL);
    for (int count = check_random(1, most); count > 0; count--)
        g_string_append(word, letters[check_random(0, 2)]);
    return g_string_free(word, false);
}

static void check_encoding(void)
{
    const my_merge merges[] = {{'a', 'b'}, {256, 'c'}, {'c', 'a'}, {'a', 'a'}};
    expect_encoding("cab", 0, merges, "Before any merge, the symbols are the word's bytes.");
    expect_encoding("é", 0, merges, "A plain char may be negative, but a byte is from 0 to 255.");
    expect_encoding("abcab", 1, merges, "A merge joins its pair wherever that stands.");
    expect_encoding("abca", 1, merges, "The last symbol has no neighbour on its right.");
    expect_encoding("abc", 2, merges, "A later merge can use the symbol that an earlier one made.");
    expect_encoding("cab", 3, merges,
                    "The merge that was learned first goes first, wherever its pair stands.");
    expect_encoding("aaaaa", 4, merges, "A symbol joins one pair at most, from the left.");
    expect_encoding("", 4, merges, "An empty word has no symbols.");
    for (int round = 0; round < 200; round++) {
        my_merge random[6];
        for (int k = 0; k < 6; k++) {
            const int left = check_random(-3, k - 1), right = check_random(-3, k - 1);
            random[k] = (my_merge){left + (left < 0 ? 'd' : 256), right + (right < 0 ? 'd' : 256)};
        }
        g_autofree char *word = random_word((const char *[]){"a", "b", "c"}, 20);
        expect_encoding(word, 6, random,
                        "Each merge must go over the whole word once, from left to right, before "
                        "the next one does.");
    }
}

/* Any way of breaking ties is right, so this follows the student's merges, and judges each. */
static void expect_learning(const char *const letters[3], int most_often, int most,
                            const char *hint)
{
    enum { WORDS = 12 };
    g_auto(GStrv) words = g_new0(char *, WORDS + 1);
    int frequencies[WORDS];
    for (int w = 0; w < WORDS; w++) {
        words[w] = random_word(letters, 7);
        frequencies[w] = check_random(1, most_often);
    }
    my_merge merges[MY_MOST_MERGES + 1] = {0};
    const int count = my_bpe_learn(WORDS, (const char *const *)words, frequencies, most, merges);
    EXPECT(count >= 0 && count <= most, "It must stop at `most` merges.",
           "It learns %d merges, where %d are allowed", count, most);
    for (int k = 0; k <= count && k < most; k++) {
        g_autofree int *pairs = g_new0(int, SYMBOLS *SYMBOLS);
        int highest = 0, yours = 0;
        for (int w = 0; w < WORDS; w++) {
            const spelling word = spell(words[w], k, merges);
            for (int i = 0, j; word.at[j = after(&word, i)]; i = j) {
                const int seen = pairs[word.at[i] * SYMBOLS + word.at[j]] += frequencies[w];
                highest = MAX(highest, seen);
                yours =
                    word.at[i] == merges[k].left && word.at[j] == merges[k].right ? seen : yours;
            }
        }
        EXPECT(k < count || highest == 0, "It must go on for as long as any pair is left.",
               "It stops after %d of %d merges", count, most);
        EXPECT(k == count || highest > 0, "It must stop when every word is a single symbol.",
               "Merge %d is made when no pair is left", k);
        EXPECT(
            k == count || yours == highest,
            k == 0 || most_often > 1
                ? hint
                : "The first merge is right. The pairs must then be counted afresh, from 0, in "
                  "the words as they are after the merge.",
            "Merge %d joins %d and %d, which stand together %d times, but another pair does so %d "
            "times",
            k, merges[k].left, merges[k].right, yours, highest);
    }
}

static void check_learning(void)
{
    const char *const plain[] = {"a", "b", "c"}, *const accented[] = {"é", "t", "猫"};
    for (int round = 0; round < 10; round++)
        expect_learning(plain, 1, round < 5 ? 1 : 8,
                        "Every two neighbours within a word count, also where pairs overlap, and "
                        "no pair reaches from one word into the next.");
    for (int round = 0; round < 5; round++)
        expect_learning(plain, 50, 8, "A word counts as often as it occurs in the text.");
    expect_learning(accented, 50, 20, "A plain char may be negative, but a byte is from 0 to 255.");
    expect_learning(plain, 50, 80, "It is right for the first few merges, but not for many.");
}

/* ---- All of it, on a trained model ---- */

/* Translates the test sentences into that file. Returns their mean score, by the model's lights. */
static double translate_all(const check_corpus *corpus, int beam, const char *file)
{
    const nn_translator *translator = corpus->translator;
    g_autoptr(GString) translations = g_string_new(NULL), references = g_string_new(NULL);
    g_autofree const char **sample = nn_corpus_sample(corpus->test, NN_TARGET);
    const nn_bleu_settings settings = {nn_bleu_tokenizer_for(sample), .lowercase = true};
    my_bleu_counts yours = {0};
    nn_bleu_counts right = {0};
    double score = 0;
    for (const nn_pair *pair = corpus->test->pairs;
         pair < corpus->test->pairs + corpus->test->count; pair++) {
        ag_tape_reset();
        const nn_sentence source = nn_translator_encode(translator, NN_SOURCE, pair->source, NULL);
        const int max_length = MIN(2 * source.length + 10, MY_MOST_LENGTH);
        const my_translation best = my_beam_search(translator->model, source, beam, 1, max_length);
        expect_well_formed(&best, nn_vocab_size(translator->vocab[NN_TARGET]), max_length);
        score +=
            log_probability_of(translator->model, source, (nn_sentence){best.ids, best.length}) /
            best.length / corpus->test->count;
        g_autofree char *text = check_text_of(translator, best.ids, best.length);
        add_to_both(&yours, &right, text, pair->target, settings);
        g_string_append_printf(translations, "%s\n", text);
        g_string_append_printf(references, "%s\n", g_strdelimit(pair->target, "\r\n", ' '));
        nn_sentence_free(source);
    }
    check_write(file, translations->str);
    check_write("references.txt", references->str);
    printf("  With a beam of %d, your BLEU is %.2f, and the mean score is %.3f.\n", beam,
           my_bleu(&yours), score);
    expect_near("your BLEU of the test sentences", my_bleu(&yours),
                nn_bleu_score(&right, settings).score,
                "It is right for short sentences, so some array is too small for long ones.");
    return score;
}

static void check_together(void)
{
    nn_settings settings = check_settings();
    settings.cell = "gru";
    settings.attention = "dot";
    settings.query = "current";
    settings.bidirectional = true;
    settings.epochs = 2; /* a model that is still unsure leaves more for a search to find */
    const check_corpus corpus = check_corpus_new(settings);
    check_train(&corpus);
    ag_set_mode(AG_NO_GRAD);
    const double greedy = translate_all(&corpus, 1, "greedy.txt");
    const double beam = translate_all(&corpus, 5, "beam.txt");
    EXPECT(beam > greedy || check_data(),
           "It is right for the small model of part 2, so some array is too small for a real one, "
           "or not all parts of a bundle follow their rows.",
           "The beam's translations score no better than the greedy ones");
}

const check_part check_parts[] = {
    {"the best ways to go on", 10, .check = check_choosing},
    {"beam search", 25, .check = check_searching},
    {"the length penalty", 10, .check = check_length_penalty},
    {"counting n-grams", 10, .check = check_counting},
    {"BLEU", 10, .check = check_score},
    {"cutting a word with BPE", 10, .check = check_encoding},
    {"learning BPE's merges", 15, .check = check_learning},
    {"your search and your BLEU on a trained model", 10, .check = check_together, .trains = true},
    {0}};
