/* Lesson 1: the tape.
 *
 * To learn is to change weights so that a loss falls, and for that we need the loss's derivative
 * by every weight. Here are three ways to get it, for one neuron with a weight w and a bias b:
 *
 *     loss = (tanh(w x + b) - y)² */
#include "examples/course/lesson.h"

static const float x = 2, y = 1;        /* one example: for this input, we want that output */
static const float w = 0.5f, b = -0.5f; /* where the weights start */

static float loss_at(float weight, float bias)
{
    float miss = tanhf(weight * x + bias) - y;
    return miss * miss;
}

/* ---- By hand: exact, but it must be redone whenever the model changes ---- */

static float slope_by_hand(void)
{
    float h = tanhf(w * x + b);
    return 2 * (h - y) * (1 - h * h) * x; /* d loss/d h · d h/d sum · d sum/d w */
}

static void by_hand(void)
{
    printf("loss = %.6f\nd loss / d w = %.6f\n", loss_at(w, b), slope_by_hand());
    claim(slope_by_hand() < 0 && loss_at(w + 0.01f, b) < loss_at(w, b),
          "The slope is negative, and a slightly larger w does lower the loss.");
}

/* ---- By nudging: no calculus, but inexact, and it costs two runs for each weight ---- */

static float slope_by_nudging(float nudge)
{
    return (loss_at(w + nudge, b) - loss_at(w - nudge, b)) / (2 * nudge);
}

static void by_nudging(void)
{
    float error[9];
    printf("   nudge       slope     error\n");
    for (int i = 0; i < COUNT(error); i++) {
        float nudge = powf(10, -i), slope = slope_by_nudging(nudge);
        error[i] = fabsf(slope - slope_by_hand());
        printf("%8.0e  %10.6f  %8.1e\n", nudge, slope, error[i]);
    }
    claim(error[3] < 1e-3, "A nudge of 0.001 gives the slope to three decimal places.");
    claim(error[0] > 0.1 && error[8] > 0.1,
          "A large nudge is wrong because the loss curves, and a tiny one because of rounding.");
}

/* ---- By a tape: exact, automatic, and one pass gives the slopes of all weights ---- */

/* Each operation writes down its result, its inputs, and its own slope by each input. */
typedef struct node {
    const char *name;
    struct node *input[2];
    float value;
    float slope[2]; /* d value / d input */
    float gradient; /* d loss / d value, once backward has run */
} node;

static node tape[100];
static int tape_length;

static node *record(node entry)
{
    if (tape_length == COUNT(tape))
        ag_fail("the little tape is full");
    tape[tape_length] = entry;
    return &tape[tape_length++];
}

static node *number(const char *name, float value)
{
    return record((node){.name = name, .value = value});
}

static node *add(node *p, node *q)
{
    return record((node){"add", {p, q}, .value = p->value + q->value, .slope = {1, 1}});
}

static node *multiply(node *p, node *q)
{
    float product = p->value * q->value;
    return record((node){"multiply", {p, q}, .value = product, .slope = {q->value, p->value}});
}

static node *squash(node *p)
{
    float h = tanhf(p->value);
    return record((node){"tanh", {p}, .value = h, .slope = {1 - h * h}});
}

/* The chain rule, from the end of the tape to its start. Whatever uses a node stands after it, so a
 * node's gradient is complete when its turn comes. */
static void backward(node *loss)
{
    loss->gradient = 1;
    for (int i = tape_length - 1; i >= 0; i--)
        for (int k = 0; k < 2 && tape[i].input[k]; k++)
            tape[i].input[k]->gradient += tape[i].gradient * tape[i].slope[k];
}

static void by_tape(void)
{
    node *weight = number("w", w), *bias = number("b", b);
    node *h = squash(add(multiply(weight, number("x", x)), bias));
    node *miss = add(h, number("-y", -y));
    backward(multiply(miss, miss));

    printf("%-10s %10s %10s\n", "", "value", "gradient");
    for (int i = 0; i < tape_length; i++)
        printf("%-10s %10.6f %10.6f\n", tape[i].name, tape[i].value, tape[i].gradient);
    claim(fabsf(weight->gradient - slope_by_hand()) < 1e-6,
          "The tape finds the same d loss / d w as we did by hand, and d loss / d b with it.");
    claim(fabsf(miss->gradient - 2 * miss->value) < 1e-6,
          "h - y is used twice, and gets a gradient from each use. That is why backward has +=.");
}

/* ---- Gradus's tape is the same idea, with an array in each node ---- */

static ag_tensor *neuron_loss(ag_tensor *weight, ag_tensor *bias)
{
    ag_tensor *h = ag_tanh(ag_add(ag_mul(weight, ag_name(ag_scalar(x), "x")), bias));
    ag_tensor *miss = ag_sub(h, ag_name(ag_scalar(y), "y"));
    return ag_name(ag_mul(miss, miss), "loss");
}

static void with_gradus(void)
{
    ag_tensor *weight = ag_name(ag_variable(AG_SCALAR, (ag_real[]){w}), "w");
    ag_tensor *bias = ag_name(ag_variable(AG_SCALAR, (ag_real[]){b}), "b");
    ag_backward(neuron_loss(weight, bias));

    printf("d loss / d w = %.6f\nd loss / d b = %.6f\n", weight->grad[0], bias->grad[0]);
    draw_tape("graph", (ag_graph_view){0});
    claim(fabs(weight->grad[0] - (double)slope_by_hand()) < 1e-5, "ag_backward agrees too.");
}

/* ---- Learning: step against the gradient, again and again ---- */

/* Starts with the weight at `start`, and returns the loss after that many steps. */
static float descend(float start, float rate, int steps)
{
    ag_real now[] = {start, b};
    for (int step = 0; step < steps; step++) {
        ag_tape_reset();
        ag_tensor *weight = ag_variable(AG_SCALAR, &now[0]),
                  *bias = ag_variable(AG_SCALAR, &now[1]);
        ag_backward(neuron_loss(weight, bias));
        now[0] -= rate * weight->grad[0];
        now[1] -= rate * bias->grad[0];
    }
    return loss_at(now[0], now[1]);
}

static void downhill(void)
{
    for (int steps = 0; steps <= 100; steps = steps ? 10 * steps : 1)
        printf("after %3d steps the loss is %.5f\n", steps, descend(w, 0.1f, steps));
    claim(descend(w, 0.1f, 100) < loss_at(w, b) / 100, "The loss falls more than a hundredfold.");
    claim(descend(-3, 0.1f, 100) > 0.99 * loss_at(-3, b),
          "From w = -3, where tanh is flat, the same 100 steps leave the loss at %.2f.",
          descend(-3, 0.1f, 100));
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(by_hand), PART(by_nudging), PART(by_tape), PART(with_gradus),
                                 PART(downhill)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
