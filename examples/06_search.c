/* Lesson 6: search and scoring.
 *
 * A model gives the probability of the next token. Taking the likeliest each time need not give the
 * likeliest sentence, the likeliest sentence need not be the best, and "best" needs a measure. */
#include "examples/course/translation.h"
#include "nn/nn.h"
#include "nn/text/normalize.h"
#include "nn/translator/copying.h"

enum { SENTENCES = 200 };

static void train_a_model(void)
{
    nn_settings settings = lesson_settings();
    settings.hidden = 96;
    g_autoptr(nn_translator) translator = new_translator(settings);
    train(translator, "taught");
}

/* ---- Beam search ---- */

/* A translation in the making: an earlier one, and one token more. */
typedef struct hypothesis {
    const struct hypothesis *parent;
    int token, length;
    double log_probability; /* of all its tokens */
    nn_decoding decoding;   /* the model's state, before it reads `token` */
} hypothesis;

/* Keeps best[] sorted, and at most `width` long. */
static void offer(hypothesis best[], int *count, int width, hypothesis candidate)
{
    if (*count == width && candidate.log_probability <= best[width - 1].log_probability)
        return;
    int place = *count < width ? (*count)++ : width - 1;
    for (; place > 0 && best[place - 1].log_probability < candidate.log_probability; place--)
        best[place] = best[place - 1];
    best[place] = candidate;
}

/* Every token lowers the log probability, so at α = 0 a short translation has the advantage. */
static double score(const hypothesis *found, double alpha)
{
    return found->log_probability / pow(found->length, alpha);
}

/* With a width of 1 this is greedy search. The result lives as long as the tape. */
static const hypothesis *beam_search(const nn_model *model, nn_sentence source, int width,
                                     double alpha)
{
    const hypothesis *winner = NULL;
    hypothesis start = {.token = NN_SOS};
    start.decoding = model->encode(model, nn_pack_sentences(1, &source));
    hypothesis *live = &start;
    for (int live_count = 1; live_count > 0;) {
        /* Extend each live hypothesis by every token, and keep the likeliest. */
        hypothesis *best = ag_scratch(width * sizeof *best);
        int count = 0;
        for (const hypothesis *old = live; old < live + live_count; old++) {
            nn_decoding after = old->decoding;
            ag_tensor *logits = model->step(model, ag_ids(1, &old->token), &after).logits;
            const ag_real *next = ag_log_softmax(logits, 1)->data;
            for (int token = NN_EOS, words = ag_size(logits, 1); token < words; token++)
                offer(best, &count, width,
                      (hypothesis){old->length ? old : NULL, token, old->length + 1,
                                   old->log_probability + next[token], after});
        }
        /* Those that end leave the beam, which narrows. The others go on. */
        live = ag_scratch(width * sizeof *live);
        live_count = 0;
        for (const hypothesis *found = best; found < best + count; found++)
            if (found->token != NN_EOS && found->length < 2 * source.length + 10)
                live[live_count++] = *found;
            else if (!winner || score(found, alpha) > score(winner, alpha))
                winner = found;
        width = live_count;
    }
    return winner;
}

/* The text that our search finds, for g_free. */
static char *search(const nn_translator *translator, const char *text, int width, double alpha,
                    double *log_probability)
{
    ag_tape_reset();
    nn_sentence source = nn_translator_encode(translator, NN_SOURCE, text, NULL);
    const hypothesis *found = beam_search(translator->model, source, MAX(width, 1), alpha);
    nn_sentence_free(source);
    int *ids = ag_scratch(found->length * sizeof *ids);
    for (const hypothesis *part = found; part; part = part->parent)
        ids[part->length - 1] = part->token;
    *log_probability = found->log_probability;
    return nn_decode_target(translator, (nn_sentence){ids, found->length}, NULL);
}

typedef struct {
    double log_probability; /* the mean for a sentence */
    double length;          /* beside that of the references */
    double bleu;
} outcome;

static outcome try_search(const nn_translator *translator, int width, double alpha)
{
    const nn_corpus *test = test_pairs();
    const nn_bleu_settings lowercased = {.lowercase = true};
    const int count = MIN(SENTENCES, test->count);
    nn_bleu_counts counts = {0};
    outcome result = {0};
    for (const nn_pair *pair = test->pairs; pair < test->pairs + count; pair++) {
        double log_probability;
        g_autofree char *text = search(translator, pair->source, width, alpha, &log_probability);
        nn_bleu_add(&counts, text, (const char *[]){pair->target, NULL}, lowercased);
        result.log_probability += log_probability / count;
    }
    result.length = (double)counts.hypothesis_length / counts.reference_length;
    result.bleu = nn_bleu_score(&counts, lowercased).score;
    printf("width %2d, α = %.1f:   log probability %6.2f   length %3.0f%%   BLEU %4.1f\n", width,
           alpha, result.log_probability, 100 * result.length, result.bleu);
    return result;
}

static void greedy_and_beam(void)
{
    g_autoptr(nn_translator) translator = load("taught");
    int improved = 0, same_as_library = 0;
    for (int i = 0; i < 50; i++) {
        const char *source = example_pair(i)->source;
        double by_greed, by_beam, unused;
        g_autofree char *greedy = search(translator, source, 1, 0, &by_greed);
        g_autofree char *beam = search(translator, source, 5, 0, &by_beam);
        if (by_beam > by_greed + 0.5 && improved++ < 2)
            printf("greedy  %6.2f  %s\nbeam    %6.2f  %s\n\n", by_greed, greedy, by_beam, beam);
        g_autofree char *ours = search(translator, source, 5, NN_DEFAULT_LENGTH_PENALTY, &unused);
        g_autofree char *theirs = nn_translate(translator, source, 5, NULL);
        same_as_library += g_strcmp0(ours, theirs) == 0;
    }
    outcome greedy = try_search(translator, 1, 0), beam = try_search(translator, 5, 0);
    claim(beam.log_probability > greedy.log_probability + 0.2,
          "A beam finds translations that the model likes better.");
    claim(same_as_library >= 48, "The library's faster search agrees with ours on %d of 50.",
          same_as_library);

    GError *error = NULL;
    g_autoptr(nn_reading) reading = nn_read(translator, "beam of 5", example_pair(0)->source, NULL,
                                            nn_search_with_beam(5), &error);
    exit_on(error);
    write_explorer("tree", &reading, 1);
}

static void length_penalty(void)
{
    g_autoptr(nn_translator) translator = load("taught");
    outcome greedy = try_search(translator, 1, 0), wide = try_search(translator, 20, 0);
    outcome fair = try_search(translator, 20, 1);
    claim(wide.length < greedy.length - 0.03,
          "A wide search for the likeliest sentence finds one that is too short.");
    claim(fair.length > wide.length + 0.03,
          "Dividing the score by the length makes the translations longer again.");
}

/* ---- Exposure bias ---- */

/* The share of reference tokens that the model predicts. The token that it is given before each is
 * the reference's with chance `teacher_forcing`, and otherwise its own guess. */
static double share_predicted(const nn_translator *translator, double teacher_forcing)
{
    ag_tape_reset();
    g_autoptr(nn_dataset) test = nn_dataset_new(translator, test_pairs(), MOST_TOKENS);
    g_autoptr(nn_batches) all = nn_batches_new(test, MAX(test->count, 1), 0, 0);
    nn_batch batch = nn_batches_get(all, 0);
    nn_prediction guess =
        nn_model_predict(translator->model, batch.source, batch.target, teacher_forcing);
    return accuracy(guess.logits, batch.target.rows);
}

static void exposure_bias(void)
{
    g_autoptr(nn_translator) taught = load("taught");
    nn_settings settings = taught->settings;
    settings.sampling = "linear"; /* the teacher steps back, from every token to half of them */
    settings.teacher_forcing = 0.5;
    g_autoptr(nn_translator) weaned = new_translator(settings);
    train(weaned, "weaned");

    double led[2], alone[2];
    printf("\n%-20s %14s %8s %8s\n", "tokens right", "with a teacher", "alone", "BLEU");
    for (int i = 0; i < 2; i++) {
        const nn_translator *translator = i ? weaned : taught;
        led[i] = share_predicted(translator, 1);
        alone[i] = share_predicted(translator, 0);
        printf("%-20s %13.0f%% %7.0f%% %8.1f\n", i ? "scheduled sampling" : "teacher forcing",
               100 * led[i], 100 * alone[i], test_bleu(translator));
    }
    claim(alone[0] < led[0] - 0.15,
          "Without a teacher, the model does far worse than its training suggests.");
    claim(led[1] - alone[1] < led[0] - alone[0],
          "Practice on its own mistakes narrows that gap, though BLEU need not gain.");
}

/* ---- BLEU ---- */

/* How often the n tokens at `gram` stand in `text`, starting no later than position `last`. */
static int occurrences(char **gram, int n, char **text, int last)
{
    int count = 0;
    for (int start = 0; start <= last; start++) {
        int same = 0;
        while (same < n && g_str_equal(gram[same], text[start + same]))
            same++;
        count += same == n;
    }
    return count;
}

/* BLEU = brevity penalty * (p1 p2 p3 p4)^(1/4), for texts with spaces between tokens. */
static double bleu(const char *translation, const char *reference)
{
    g_auto(GStrv) said = nn_split_on_spaces(translation);
    g_auto(GStrv) wanted = nn_split_on_spaces(reference);
    const int length = g_strv_length(said), wanted_length = g_strv_length(wanted);
    double product = 1;
    for (int n = 1; n <= 4; n++) {
        int matches = 0, total = MAX(length - n + 1, 0);
        for (int i = 0; i < total; i++) /* an n-gram counts only as often as the reference has it */
            matches += occurrences(said + i, n, said, i) <=
                       occurrences(said + i, n, wanted, wanted_length - n);
        product *= (double)matches / MAX(total, 1);
        printf("%2d/%-2d ", matches, total);
    }
    double brevity = length >= wanted_length ? 1 : exp(1 - (double)wanted_length / length);
    double result = 100 * brevity * pow(product, 0.25);
    printf("  %.2f  %5.1f  %s\n", brevity, result, translation);
    return result;
}

static void what_bleu_sees(void)
{
    const char *reference = "anna did not buy the red car on monday .";
    const char *opposite = "anna did buy the red car on monday .";
    printf(" p1    p2    p3    p4   brevity  BLEU\n");
    bleu(reference, reference);
    bleu("the the the the the the the the the the", reference);
    bleu("the red car on", reference);
    double wrong = bleu(opposite, reference);
    double right = bleu("on monday , anna did not purchase the red automobile .", reference);

    nn_bleu_counts counts = {0};
    nn_bleu_add(&counts, opposite, (const char *[]){reference, NULL}, (nn_bleu_settings){0});
    claim(fabs(nn_bleu_score(&counts, (nn_bleu_settings){0}).score - wrong) < 1e-6,
          "The library computes the same number.");
    claim(wrong > right + 30,
          "A sentence with the opposite meaning beats a correct one in other words.");
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(train_a_model), PART(what_bleu_sees), PART(greedy_and_beam),
                                 PART(length_penalty), PART(exposure_bias)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
