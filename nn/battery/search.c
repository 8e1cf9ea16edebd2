/* The checks that fit any search. They hand its `choose` beams of their own making. */
#include "nn/battery/general.h"

#include <string.h>

enum { ROWS = 3, WORDS = 41, DRAWS = 3000 };

typedef struct {
    const nn_search_kind *kind;
    ag_real next[ROWS][WORDS];
    double so_far[ROWS];
    int rows, wanted, count;
    ag_random random;
    nn_choice chosen[4 * ROWS]; /* more than the beam's room, so that an overrun does no harm */
} trial;

/* A token's place among a row's, from 0 for the likeliest. Each row has another order. */
static int rank_of(int row, int token)
{
    return ((token - NN_EOS) * 7 + 11 * row + 5) % (WORDS - NN_EOS);
}

/* Each token is `fall` times as likely as the one ranked before it. */
static trial trial_new(const nn_search_kind *kind, int rows, int wanted, double fall)
{
    trial t = {.kind = kind, .rows = rows, .wanted = wanted, .random = {1}};
    for (int row = 0; row < ROWS; row++) {
        t.so_far[row] = rows > 1 ? -1 - 0.01 * row : 0;
        for (int token = 0; token < WORDS; token++)
            t.next[row][token] = token < NN_EOS
                                     ? -INFINITY
                                     : log((1 - fall) / (1 - pow(fall, WORDS - NN_EOS))) +
                                           rank_of(row, token) * log(fall);
    }
    return t;
}

static void choose(trial *t)
{
    ag_mark mark = ag_tape_mark();
    nn_beam beam = {t->rows, WORDS, t->next[0], t->so_far, t->wanted, t->wanted, &t->random};
    memset(t->chosen, -1, sizeof t->chosen);
    t->count = t->kind->choose(t->kind, beam, t->chosen);
    ag_tape_rewind(mark, NULL, 0);
}

static bool choose_validly(nn_report *report, trial *t)
{
    choose(t);
    const double likeliest =
        exp(ag_value(ag_max_over(ag_constant(AG_SHAPE(WORDS), t->next[0]), 0), 0));
    if (t->count < 1 || t->count > t->wanted || t->chosen[t->wanted].row != -1)
        return nn_wrong(report,
                        "choose makes %d choices, but there must be from 1 to beam.room, which is "
                        "%d; the likeliest token had P = %.2g",
                        t->count, t->wanted, likeliest);
    for (int i = 0; i < t->count; i++) {
        const nn_choice c = t->chosen[i];
        if (c.row < 0 || c.row >= t->rows)
            return nn_wrong(report,
                            "choose takes row %d, but the beam has %d; at first it has one row, "
                            "however many translations are wanted",
                            c.row, t->rows);
        if (c.token < NN_EOS || c.token >= WORDS)
            return nn_wrong(report,
                            "choose takes token %d, but must take one from %d to %d, never <pad> "
                            "or <sos>; the likeliest had P = %.2g",
                            c.token, NN_EOS, WORDS - 1, likeliest);
        for (int j = 0; j < i && !t->kind->random && t->random.state == 1; j++)
            if (t->chosen[j].row == c.row && t->chosen[j].token == c.token)
                return nn_wrong_unless(report, NN_BREAKS_HABIT,
                                       "choose takes the same token of the same row twice, so the "
                                       "beam fills with copies");
    }
    return true;
}

static bool check_validity(nn_report *report, const nn_search_kind *kind)
{
    const double falls[] = {0.6, 0.99, 1e-3};
    for (int i = 0; i < 9; i++) {
        trial t = trial_new(kind, i % 3 == 2 ? ROWS : 1, i % 3 ? ROWS : 1, falls[i / 3]);
        for (int draw = 0; draw < (kind->random ? 50 : 1); draw++)
            if (!choose_validly(report, &t))
                return false;
    }
    return true;
}

static bool check_randomness(nn_report *report, const nn_search_kind *kind)
{
    trial one = trial_new(kind, ROWS, ROWS, 0.9), other = one;
    bool repeats = true, varies = false;
    for (int draw = 0; draw < 20; draw++) {
        const trial before = one;
        choose(&one);
        choose(&other);
        repeats &= memcmp(one.chosen, other.chosen, sizeof one.chosen) == 0;
        varies |= draw > 0 && memcmp(one.chosen, before.chosen, sizeof one.chosen) != 0;
    }
    if (!repeats)
        return nn_wrong(report, "the same seed gives other choices: draw only from beam.random, "
                                "and keep nothing between calls");
    if (varies && !kind->random)
        return nn_wrong(report, "choose draws random numbers, so its kind needs .random = true, or "
                                "the cache gives equal lines the same translation");
    return varies || !kind->random ||
           nn_wrong(report, "the kind is random, but every step draws the same: use beam.random "
                            "itself and not a copy, and leave more than one token to draw from");
}

/* When a row is all but sure of a token, any search takes it: <eos> and the last word too. */
static bool check_certainty(nn_report *report, const nn_search_kind *kind)
{
    for (int sure = NN_EOS; sure < WORDS; sure++) {
        trial t = trial_new(kind, sure % 2 ? 1 : ROWS, sure % 2 ? 1 : ROWS, 0.5);
        int expected[ROWS];
        for (int row = 0; row < ROWS; row++) {
            expected[row] = NN_EOS + (sure - NN_EOS + 5 * row) % (WORDS - NN_EOS);
            for (int token = NN_EOS; token < WORDS; token++)
                t.next[row][token] = token == expected[row] ? -1e-9 : t.next[row][token] - 60;
        }
        if (!choose_validly(report, &t))
            return false;
        for (int i = 0; i < t.count; i++) {
            const nn_choice c = t.chosen[i];
            if (c.token != expected[c.row] && (i == 0 || kind->random || c.row != t.chosen[0].row))
                return nn_wrong_unless(
                    report, NN_BREAKS_HABIT,
                    "row %d is certain of token %d%s, but choose takes %d: %s", c.row,
                    expected[c.row], expected[c.row] == NN_EOS ? ", which is <eos>" : "", c.token,
                    c.row > 0 && c.token == expected[0]
                        ? "it reads row 0's probabilities for every row"
                        : "it prefers the unlikely, takes log probabilities for probabilities, "
                          "cuts off the likeliest, or mixes up a rank and a token");
        }
    }
    return true;
}

/* Rows compete by the probability of all their tokens, so a hopeless row's best token is no match
 * for the second best of a good row. A search that gives each row one choice has no such contest.
 */
static bool check_totals(nn_report *report, const nn_search_kind *kind)
{
    trial t = trial_new(kind, ROWS, ROWS, 0.7);
    t.so_far[0] = t.so_far[2] = -50;
    for (int token = NN_EOS; token < WORDS; token++)
        t.next[0][token] = rank_of(0, token) < 2 ? log(0.5) : -30;
    int from_first = 0;
    for (int draw = 0; draw < 20 && from_first < 2; draw++) {
        choose(&t);
        from_first = 0;
        for (int i = 0; i < t.count; i++)
            from_first += t.chosen[i].row == 0;
    }
    return from_first < 2 ||
           nn_wrong_unless(report, NN_IGNORES_INPUT,
                           "choose prefers a row that is far behind: it must rank by beam.so_far "
                           "plus the next token's log probability");
}

/* How often each rank is drawn. */
static ag_tensor *frequencies(const nn_search_kind *kind, double fall, int draws)
{
    trial t = trial_new(kind, 1, 1, fall);
    ag_tensor *times = ag_constant(AG_SHAPE(WORDS), NULL);
    for (int draw = 0; draw < draws; draw++) {
        choose(&t);
        if (t.chosen[0].token >= NN_EOS && t.chosen[0].token < WORDS)
            times->data[rank_of(0, t.chosen[0].token)]++;
    }
    return times;
}

/* Sampling may cut tokens off and change the temperature. Then each token that is left is still
 * drawn less often than the one before it, by one factor. */
static bool check_frequencies(nn_report *report, const nn_search_kind *kind)
{
    const ag_real *times = frequencies(kind, 0.7, 4 * DRAWS)->data;
    int first = 0, last = WORDS - 1;
    while (first < last && times[first] == 0)
        first++;
    while (last > first && times[last] == 0)
        last--;
    double upper = 0, lower = 0;
    for (int rank = first; rank < last; rank++)
        upper += times[rank], lower += times[rank + 1];
    const double factor = lower / upper;
    if (factor > 0.95)
        return nn_wrong_unless(report, NN_BREAKS_HABIT,
                               "likelier tokens are not drawn more often: beam.next holds "
                               "logarithms, so a token's weight is e to that power");
    for (int rank = first; rank < last; rank++) {
        const double pair = times[rank] + times[rank + 1], share = factor / (1 + factor);
        if (fabs(times[rank + 1] - share * pair) > 3 + 4.5 * sqrt(pair * share * (1 - share)))
            return nn_wrong_unless(report, NN_BREAKS_HABIT,
                                   "the draws are not in proportion to the probabilities: the "
                                   "tokens of rank %d and %d come %.0f and %.0f times, where "
                                   "each is 0.7 times as likely as the one before. Draw the random "
                                   "point within the sum of the weights that are kept",
                                   rank, rank + 1, times[rank], times[rank + 1]);
    }
    return true;
}

static bool check_temperature(nn_report *report, const nn_search_kind *kind)
{
    for (int i = 0; i < NN_MOST_SETTINGS && kind->settings[i].name; i++) {
        nn_search_kind hotter = *kind;
        hotter.settings[i].value = fmin(3 * kind->settings[i].value, kind->settings[i].max);
        if (strstr(kind->settings[i].name, "temperature") &&
            frequencies(&hotter, 0.5, DRAWS)->data[0] >
                frequencies(kind, 0.5, DRAWS)->data[0] + 0.1 * DRAWS)
            return nn_wrong(report,
                            "a higher --%s sharpens the chances, but should even them out: divide "
                            "the log probabilities by it",
                            kind->settings[i].name);
    }
    return true;
}

static ag_tensor *outcome(const void *kind)
{
    enum { TRIALS = 600 };
    const double falls[] = {0.02, 0.3, 0.7, 0.9, 0.995};
    ag_tensor *choices = ag_constant(AG_SHAPE(TRIALS, ROWS), NULL);
    for (int i = 0; i < TRIALS; i++) {
        trial t = trial_new(kind, i % 2 ? ROWS : 1, ROWS, falls[i % 5]);
        t.random.state = i;
        for (int row = 1; row < t.rows; row++) {
            t.so_far[row] -= i % 7 * 0.3 * row;
            for (int token = NN_EOS; i % 3 == 0 && token < WORDS; token++) /* the rows agree */
                t.next[row][token] = t.next[0][token];
        }
        choose(&t);
        for (int c = 0; c < t.count && c < ROWS; c++)
            choices->data[i * ROWS + c] = t.chosen[c].row * WORDS + t.chosen[c].token;
    }
    return choices;
}

nn_remark nn_check_search(const nn_search_kind *kind)
{
    nn_report report = nn_report_begin(kind->on_purpose);
    (void)(check_validity(&report, kind) && check_certainty(&report, kind) &&
           check_randomness(&report, kind) && check_totals(&report, kind) &&
           (!kind->random ||
            (check_frequencies(&report, kind) && check_temperature(&report, kind))) &&
           NN_CHECK_SETTINGS(&report, kind, outcome));
    return nn_report_end(&report);
}
