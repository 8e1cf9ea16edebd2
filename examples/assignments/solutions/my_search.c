/* A solution to assignment 4. */
#include "examples/assignments/4_search/my_search.h"

/* ---- Part 1: the best ways to go on ---- */

int my_choose(int rows, int words, const double so_far[], const ag_real next[], int wanted,
              nn_choice chosen[])
{
    double *scores = ag_allocate((wanted + 1) * sizeof *scores);
    int count = 0;
    for (int row = 0; row < rows; row++)
        for (int token = NN_EOS; token < words; token++) {
            const double score = so_far[row] + next[row * words + token];
            if (count == wanted && score <= scores[count - 1])
                continue;
            int place = count < wanted ? count++ : count - 1;
            for (; place > 0 && scores[place - 1] < score; place--) {
                scores[place] = scores[place - 1];
                chosen[place] = chosen[place - 1];
            }
            scores[place] = score;
            chosen[place] = (nn_choice){row, token};
        }
    free(scores);
    return count;
}

/* This makes part 1 known to the command, as --search my_search. */
static int choose(const nn_search_kind *kind, nn_beam beam, nn_choice chosen[])
{
    (void)kind;
    return my_choose(beam.rows, beam.words, beam.so_far, beam.next, beam.room, chosen);
}

static const nn_search_kind kind = {.choose = choose};
NN_REGISTER_SEARCH(kind)

/* ---- Parts 2 and 3: beam search, and its length penalty ---- */

static double score_of(const my_translation *translation, double alpha)
{
    return translation->log_probability / pow(translation->length, alpha);
}

my_translation my_beam_search(const nn_model *model, nn_sentence source, int beam, double alpha,
                              int max_length)
{
    nn_decoding decoding = model->encode(model, nn_pack_sentences(1, &source));
    my_translation live[MY_MOST_BEAM] = {0}, grown[MY_MOST_BEAM], best = {0};
    int previous[MY_MOST_BEAM] = {NN_SOS}, parents[MY_MOST_BEAM], rows = 1, finished = 0;
    double so_far[MY_MOST_BEAM] = {0};
    while (true) {
        ag_tensor *logits = model->step(model, ag_ids(rows, previous), &decoding).logits;
        const ag_real *next = ag_log_softmax(logits, 1)->data;
        const int words = ag_size(logits, 1);
        nn_choice chosen[MY_MOST_BEAM];
        const int count = my_choose(rows, words, so_far, next, beam - finished, chosen);

        rows = 0;
        for (int i = 0; i < count; i++) {
            const int row = chosen[i].row, token = chosen[i].token;
            my_translation longer = live[row];
            longer.ids[longer.length++] = token;
            longer.log_probability += next[row * words + token];
            if (token == NN_EOS || longer.length == max_length) {
                if (finished++ == 0 || score_of(&longer, alpha) > score_of(&best, alpha))
                    best = longer;
                continue;
            }
            so_far[rows] = longer.log_probability;
            previous[rows] = token;
            parents[rows] = row;
            grown[rows++] = longer;
        }
        if (rows == 0)
            return best;
        memcpy(live, grown, rows * sizeof *live);
        decoding.state = nn_bundle_select(decoding.state, rows, parents);
        decoding.memory = nn_bundle_select(decoding.memory, rows, parents);
    }
}

/* ---- Parts 4 and 5: BLEU ---- */

static int length_of(char *const words[])
{
    int length = 0;
    while (words[length])
        length++;
    return length;
}

/* How often the n words of `ngram` stand among the first `length` of `words`. */
static int occurrences(char *const ngram[], int n, char *const words[], int length)
{
    int count = 0;
    for (int start = 0; start + n <= length; start++) {
        int same = 0;
        while (same < n && strcmp(words[start + same], ngram[same]) == 0)
            same++;
        count += same == n;
    }
    return count;
}

void my_bleu_add(my_bleu_counts *counts, char *const translation[], char *const reference[])
{
    const int length = length_of(translation), reference_length = length_of(reference);
    counts->translation_length += length;
    counts->reference_length += reference_length;
    for (int n = 1; n <= 4; n++)
        for (int at = 0; at + n <= length; at++) {
            const int so_far = occurrences(translation + at, n, translation, at + n);
            const int allowed = occurrences(translation + at, n, reference, reference_length);
            counts->matches[n - 1] += so_far <= allowed;
            counts->totals[n - 1]++;
        }
}

double my_bleu(const my_bleu_counts *counts)
{
    if (counts->matches[0] == 0 || counts->totals[3] == 0)
        return 0;
    double product = 1, stand_in = 1;
    for (int n = 0; n < 4; n++) {
        const double matches = counts->matches[n] > 0 ? counts->matches[n] : (stand_in /= 2);
        product *= matches / counts->totals[n];
    }
    const double ratio = (double)counts->reference_length / counts->translation_length;
    return 100 * fmin(1, exp(1 - ratio)) * pow(product, 0.25);
}

/* ---- Parts 6 and 7: byte-pair encoding ---- */

static int apply_merge(int symbols[], int length, my_merge merge, int merged)
{
    int written = 0;
    for (int i = 0; i < length; i++) {
        const bool found =
            i + 1 < length && symbols[i] == merge.left && symbols[i + 1] == merge.right;
        symbols[written++] = found ? merged : symbols[i];
        i += found;
    }
    return written;
}

int my_bpe_encode(const char *word, int count, const my_merge merges[], int symbols[])
{
    int length = 0;
    for (; word[length]; length++)
        symbols[length] = (unsigned char)word[length];
    for (int k = 0; k < count; k++)
        length = apply_merge(symbols, length, merges[k], 256 + k);
    return length;
}

int my_bpe_learn(int word_count, const char *const words[], const int frequencies[], int most,
                 my_merge merges[])
{
    enum { SYMBOLS = 256 + MY_MOST_MERGES };
    struct {
        int symbols[MY_MOST_BYTES], length;
    } *cut = ag_allocate(word_count * sizeof *cut);
    long (*pairs)[SYMBOLS] = ag_allocate(SYMBOLS * sizeof *pairs);
    for (int w = 0; w < word_count; w++)
        cut[w].length = my_bpe_encode(words[w], 0, merges, cut[w].symbols);

    int count = 0;
    for (; count < most; count++) {
        long highest = 0;
        memset(pairs, 0, SYMBOLS * sizeof *pairs);
        for (int w = 0; w < word_count; w++)
            for (int i = 0; i + 1 < cut[w].length; i++) {
                const my_merge pair = {cut[w].symbols[i], cut[w].symbols[i + 1]};
                pairs[pair.left][pair.right] += frequencies[w];
                if (pairs[pair.left][pair.right] > highest) {
                    highest = pairs[pair.left][pair.right];
                    merges[count] = pair;
                }
            }
        if (highest == 0)
            break;
        for (int w = 0; w < word_count; w++)
            cut[w].length = apply_merge(cut[w].symbols, cut[w].length, merges[count], 256 + count);
    }
    free(pairs);
    free(cut);
    return count;
}
