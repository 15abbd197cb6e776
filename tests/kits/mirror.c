/* What conformance.py asks of each kit's mirror, in C. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TICKTAPE_IMPLEMENTATION
#include "ticktape.h"

static int jumps;
static int saved_jumps;

static void save(void* game) {
    saved_jumps = *(const int*)game;
}

static void load(void* game) {
    *(int*)game = saved_jumps;
}

static void trace_numbers(void) {
    char* text = getenv("MIRROR_BITS");
    for (long long index = 0; text != NULL && *text != 0; ++index) {
        const long long bits = strtoll(text, &text, 10);
        const unsigned low_bits = (unsigned)bits;
        double wide = 0;
        float narrow = 0;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &low_bits, sizeof narrow);
        ticktape_entity_number(index);
        ticktape_double("double", wide);
        ticktape_float("single.x", narrow);
        ticktape_int("bits", bits);
    }
    ticktape_entity(NULL);
}

static void step(int tick) {
    const bool jump = ticktape_held("action.Jump", tick == 2 || tick == 3);
    jumps += jump ? 1 : 0;
    ticktape_int("jump", jump);
    ticktape_int("jumps", jumps);
    ticktape_int("fire", ticktape_held("p2.action.fire", false));
    ticktape_int("odd", ticktape_held("action.a #b,\"c", tick == 1));
    ticktape_float("stick", ticktape_value("p1.axis.stick", tick == 4 ? 0.625F : 0));
    ticktape_float("dx", ticktape_value("mouse_dx", tick == 4 ? -1.5F : 0));
    ticktape_float("dt", ticktape_value("dt", 1 / 60.0F));
    ticktape_int("key", ticktape_held("w", false) + 2 * ticktape_held("p2.mouse_left", false));
    ticktape_int("drift", getenv("MIRROR_DRIFTS") != NULL && ticktape_is_replaying() && tick >= 4);
    if (jumps == (int)ticktape_parameter("last_jump", -1)) {
        ticktape_end_run();
        if (getenv("MIRROR_EXITS") != NULL) {
            exit(0);
        }
    }
    if (ticktape_parameter("phases", 0) != 0) {
        ticktape_phase("wind");
        ticktape_int("v", 1);
        ticktape_phase("draw");
        ticktape_phase("draw");
        ticktape_phase("collide");
        ticktape_entity("a");
        ticktape_int("v", 2);
    }
}

int main(void) {
    if (setlocale(LC_ALL, "") == NULL) {
        return 1;
    }
    printf("A half is %.1f\n", 0.5);
    ticktape_offer_rollback(save, load, &jumps);
    ticktape_offer_control("action.Jump", 0, 1);
    ticktape_offer_control("axis.stick", 0, 0.75F);
    double gain = 0;
    while (ticktape_next_run(60)) {
        jumps = 0;
        if (gain == 0 || getenv("MIRROR_KEEPS") == NULL) {
            gain = ticktape_parameter("look.gain", 1);
        }
        const double usual_seed = ticktape_is_replaying() ? 1 : (double)time(NULL);
        ticktape_double("dice", ticktape_parameter("seed", usual_seed));
        ticktape_text("level", ticktape_text_parameter("level", "first"));
        trace_numbers();
        ticktape_text("text", "\"\\\t\xc3\xa9");
        ticktape_double("gain", gain);
        for (int tick = 1; (ticktape_is_replaying() || tick <= 6) && ticktape_next_tick(); ++tick) {
            step(tick);
        }
    }
    return 0;
}
