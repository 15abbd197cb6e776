/* The game of plant_faults.py, in C. Its loop is the guide's, so it traces nothing in tick 0. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TICKTAPE_IMPLEMENTATION
#include "ticktape.h"

/* FAULT is a name and a tick, as in "glitch 7". */
static bool has_fault(const char* name, int tick) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%s %d", name, tick);
    const char* const fault = getenv("FAULT");
    return fault != NULL && strcmp(fault, wanted) == 0;
}

static void play(void) {
    const double speed = ticktape_parameter("speed", 1);
    double x = 0;
    int y = 0;
    int rise = 0;
    bool traces_x = true;
    for (int tick = 1; ticktape_next_tick(); ++tick) {
        if (has_fault("quit", tick)) {
            exit(0);
        }
        x += ticktape_held("action.run", false) ? speed : 0;
        if (ticktape_held("action.jump", false) && y == 0) {
            rise = 2;
        }
        y += rise;
        rise = y > 0 ? rise - 1 : 0;

        traces_x = traces_x && !has_fault("column", tick);
        if (traces_x) {
            ticktape_double("x", has_fault("nan", tick) ? (double)NAN : x);
        }
        ticktape_int("y", y + has_fault("glitch", tick));
        ticktape_text("state", has_fault("word", tick) ? "lost" : "alive");
        if (!has_fault("entity", tick)) {
            ticktape_entity("crate");
            ticktape_int("size", 1);
        }
    }
}

int main(void) {
    while (ticktape_next_run(60)) {
        play();
    }
    return 0;
}
