/* ticktape's kit for C99, C++, and any language that can call C. MIT licence.

   It replays ticktape's input, traces what the game does with it, and stays alive for many runs.
   Outside ticktape each function hands back its live value and does nothing else, unless the
   variable TICKTAPE_RECORD names a tape to record to. Call it from one thread.

   Define TICKTAPE_IMPLEMENTATION in one file, before the #include.

       while (ticktape_next_run(60)) {
           reset(&game);
           while (is_open() && ticktape_next_tick()) {
               step(&game, ticktape_held("action.jump", is_down(KEY_SPACE)));
               ticktape_float("pos.y", game.y);
           }
       }
*/
#ifndef TICKTAPE_KIT_H
#define TICKTAPE_KIT_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ends a run and waits for the next, for which the game resets all of its state. In live play it
   is true once. `rate` is the game's ticks a second. */
bool ticktape_next_run(double rate);

/* Ends a tick and starts the next. False when the run's input is over; never in live play. */
bool ticktape_next_tick(void);

/* Whether the input is ticktape's, so that the game needs no window and need not wait. */
bool ticktape_is_replaying(void);

/* An action, key or button, such as "action.jump", "w", "mouse_left" or "p2.action.fire". */
bool ticktape_held(const char* control, bool live);

/* "axis.NAME", "mouse_dx", "mouse_dy" or "wheel", also after "p2."; or "dt", in seconds. */
float ticktape_value(const char* control, float live);

/* The number that `--set NAME=X` or the replay's [params] gives. */
double ticktape_parameter(const char* name, double otherwise);

/* These give this tick's value of a column, once each. Before the first tick it is tick 0's. */
void ticktape_float(const char* column, float value);
void ticktape_double(const char* column, double value);
void ticktape_int(const char* column, long long value);
void ticktape_text(const char* column, const char* utf8);

/* The columns that follow are of that entity. With NULL, they are of the whole tick again. */
void ticktape_entity(const char* id);
void ticktape_entity_number(long long id);

/* Starts a phase of the tick, such as a system or one random draw, and ends any entity. The columns
   and entities that follow are of that phase. With NULL, they are of the whole tick again. */
void ticktape_phase(const char* name);

/* Lets `synctest` roll the game back, to the state that it saved last. Call it before any run. */
void ticktape_offer_rollback(void (*save)(void* game), void (*load)(void* game), void* game);

#ifdef __cplusplus
}
#endif
#endif

#if defined(TICKTAPE_IMPLEMENTATION) && !defined(TICKTAPE_IMPLEMENTED)
#define TICKTAPE_IMPLEMENTED

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <wchar.h>
#ifdef __cplusplus
extern "C"
#endif
    __declspec(dllimport) void __stdcall Sleep(unsigned long milliseconds);
#else
#include <poll.h>
#endif

enum { TT_NAME_SIZE = 256, TT_NUMBER_SIZE = 64, TT_PATH_SIZE = 4096 };

typedef struct {
    char* bytes; /* Ends with a zero, once anything has been added. */
    size_t size;
    size_t room;
} TtText;

typedef struct {
    char name[TT_NAME_SIZE];
    float value;
    bool is_set;     /* In this tick. */
    bool was_played; /* In this run. */
    bool was_read;   /* Likewise. */
} TtControl;

static struct {
    long long runs;
    long long tick;
    double rate;
    FILE* input;
    FILE* trace;
    FILE* tape;
    TtText header; /* The cells of these two end with zeros. */
    TtText row;
    TtText whole_tick; /* Members of a JSON object, each after a comma. */
    TtText entity;
    TtText phase;
    bool phase_has_row;
    TtText parameters_read; /* As TICKTAPE_PARAMS has them, each between blanks. */
    bool is_ahead;          /* In a tick that will be rolled back. */
    TtControl* controls;
    size_t control_count;
    void (*save)(void*);
    void (*load)(void*);
    void* game;
} tt_kit;

static void tt_require(bool condition, const char* trouble, const char* name) {
    if (!condition) {
        fprintf(stderr, "ticktape: error: %s: %s\n", trouble, name);
        exit(EXIT_FAILURE);
    }
}

static void* tt_resized(void* memory, size_t size) {
    void* const resized = realloc(memory, size);
    if (resized == NULL) {
        fputs("ticktape: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return resized;
}

/* Text and numbers, whatever the locale. */

static void tt_add(TtText* text, const char* bytes, size_t size) {
    if (text->size + size >= text->room) {
        text->room = 2 * (text->size + size) + 1;
        text->bytes = (char*)tt_resized(text->bytes, text->room);
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = 0;
}

static void tt_add_json_string(TtText* text, const char* utf8) {
    tt_add(text, "\"", 1);
    for (; *utf8 != 0; ++utf8) {
        if ((unsigned char)*utf8 < ' ' || *utf8 == '"' || *utf8 == '\\') {
            char escape[TT_NUMBER_SIZE];
            tt_add(text, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", *utf8));
        } else {
            tt_add(text, utf8, 1);
        }
    }
    tt_add(text, "\"", 1);
}

static const char* tt_spell(double value, int digits, char buffer[TT_NUMBER_SIZE]) {
    if (isnan(value)) {
        return "NaN";
    }
    if (isinf(value)) {
        return value < 0 ? "-Infinity" : "Infinity";
    }
    snprintf(buffer, TT_NUMBER_SIZE, "%.*g", digits, value);
    char* const point = buffer + strspn(buffer, "-0123456789");
    if (*point != 0 && *point != 'e') {
        const char* const decimals = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, decimals, strlen(decimals) + 1);
    }
    return buffer;
}

/* 1.25e3 becomes 125e1, which reads alike in every locale. */
static const char* tt_without_point(const char* number, char buffer[TT_NAME_SIZE]) {
    const char* const point = strchr(number, '.');
    if (point == NULL) {
        return number;
    }
    const int decimals = (int)strspn(point + 1, "0123456789");
    const char* const rest = point + 1 + decimals;
    const long exponent = *rest == 'e' || *rest == 'E' ? strtol(rest + 1, NULL, 10) : 0;
    snprintf(buffer, TT_NAME_SIZE, "%.*s%.*se%ld", (int)(point - number), number, decimals,
             point + 1, exponent - decimals);
    return buffer;
}

/* NULL if the variable is missing or empty. */
static const char* tt_setting(const char* name) {
    const char* const text = getenv(name);
    return text != NULL && *text != 0 ? text : NULL;
}

static double tt_variable(const char* name, double otherwise) {
    const char* const text = tt_setting(name);
    if (text == NULL) {
        return otherwise;
    }
    char buffer[TT_NAME_SIZE];
    char* end = NULL;
    const double value = strtod(tt_without_point(text, buffer), &end);
    tt_require(*end == 0, "this is no number", name);
    return value;
}

/* Input. */

/* The pointer lasts until the next call. */
static TtControl* tt_control(const char* given) {
    char name[TT_NAME_SIZE] = {0};
    tt_require(strlen(given) < sizeof name, "the name is too long", given);
    for (size_t i = 0; given[i] != 0; ++i) {
        name[i] = (char)(given[i] >= 'A' && given[i] <= 'Z' ? given[i] - 'A' + 'a' : given[i]);
    }
    const char* const bare = strncmp(name, "p1.", 3) == 0 ? name + 3 : name;
    for (size_t i = 0; i < tt_kit.control_count; ++i) {
        if (strcmp(tt_kit.controls[i].name, bare) == 0) {
            return &tt_kit.controls[i];
        }
    }
    tt_kit.controls =
        (TtControl*)tt_resized(tt_kit.controls, (tt_kit.control_count + 1) * sizeof(TtControl));
    TtControl* const control = &tt_kit.controls[tt_kit.control_count++];
    memset(control, 0, sizeof *control);
    memcpy(control->name, bare, strlen(bare) + 1);
    return control;
}

/* Of "p2." and the like. */
static int tt_prefix_size(const char* name) {
    const size_t digits = name[0] == 'p' ? strspn(name + 1, "0123456789") : 0;
    return digits > 0 && name[digits + 1] == '.' ? (int)digits + 2 : 0;
}

static bool tt_read_cells(TtText* cells) {
    bool is_quoted = false;
    int previous = 0;
    cells->size = 0;
    for (int c = getc(tt_kit.input); c != '\n'; previous = c, c = getc(tt_kit.input)) {
        if (c == EOF) {
            return false;
        }
        is_quoted = is_quoted != (c == '"');
        const char byte = (char)(c == ',' && !is_quoted ? 0 : c);
        if (c != '"' || (is_quoted && previous == '"')) {
            tt_add(cells, &byte, 1);
        }
    }
    tt_add(cells, "", 1);
    return cells->bytes[0] != '#' || tt_read_cells(cells);
}

static void tt_play(const char* name, float value) {
    TtControl* const control = tt_control(name);
    control->value = value;
    control->is_set = true;
    control->was_played = control->was_played || value != 0;
}

static void tt_play_cell(const char* column, const char* cell) {
    char buffer[TT_NAME_SIZE];
    const int prefix = tt_prefix_size(column);
    const bool has_buttons = strcmp(column + prefix, "buttons") == 0;
    const bool is_other_name = strncmp(column, "axis.", 5) == 0 && tt_prefix_size(column + 5) > 0;
    if (has_buttons || strcmp(column + prefix, "keys") == 0) {
        for (; *cell != 0; cell += strspn(cell, " ")) {
            const int size = (int)strcspn(cell, " ");
            snprintf(buffer, sizeof buffer, "%.*s%s%.*s", prefix, column,
                     has_buttons ? "mouse_" : "", size, cell);
            tt_play(buffer, 1);
            cell += size;
        }
    } else if (strcmp(column, "sync") == 0) {
        tt_kit.is_ahead = strcmp(cell, "load") != 0;
        if (strcmp(cell, "ahead") != 0) {
            (tt_kit.is_ahead ? tt_kit.save : tt_kit.load)(tt_kit.game);
        }
    } else if (strcmp(column, "tick") == 0) {
        tt_kit.tick = strtoll(cell, NULL, 10);
    } else if (strcmp(column, "edits") != 0 && !is_other_name) {
        tt_play(column, strtof(tt_without_point(cell, buffer), NULL));
    }
}

/* Recording. */

/* The tape is whole after each line, since a crash is what one wants to replay most. */
static void tt_end_tape_for_now(void) {
    const int size = fprintf(tt_kit.tape, "%lld end\n", tt_kit.tick);
    tt_require(size > 0 && fseek(tt_kit.tape, -size, SEEK_CUR) == 0, "cannot write", "the tape");
}

static void tt_record_name(const char* name, size_t size) {
    for (size_t i = 0; i < size; ++i) {
        const unsigned char byte = (unsigned char)name[i];
        fprintf(tt_kit.tape, byte <= ' ' || strchr("#%,", byte) != NULL ? "%%%02X" : "%c", byte);
    }
}

static void tt_record(const char* name, float value) {
    char buffer[TT_NUMBER_SIZE];
    const char* const number = tt_spell(value, 9, buffer);
    const int prefix = tt_prefix_size(name);
    const int player = prefix > 0 ? prefix - 1 : 0;
    const char* const own = name + prefix;
    FILE* const tape = tt_kit.tape;
    fprintf(tape, "%lld ", tt_kit.tick);
    if (strcmp(own, "mouse_dx") == 0) {
        fprintf(tape, "move %.*s %s 0\n", player, name, number);
    } else if (strcmp(own, "mouse_dy") == 0) {
        fprintf(tape, "move %.*s 0 %s\n", player, name, number);
    } else if (strcmp(own, "wheel") == 0 || strcmp(own, "dt") == 0) {
        fprintf(tape, "%s %.*s %s\n", own, player, name, number);
    } else if (strncmp(own, "axis.", 5) == 0) {
        fprintf(tape, "axis %.*s", prefix, name);
        tt_record_name(own + 5, strlen(own + 5));
        fprintf(tape, " %s\n", number);
    } else {
        fputs("hold ", tape);
        tt_record_name(name, strlen(name));
        fputs("\n", tape);
    }
    tt_end_tape_for_now();
}

/* Runs. */

/* The path is the variable's value and then `rest`. NULL if it does not open. */
static FILE* tt_try_to_open(const char* variable, const char* rest, const char* mode) {
#ifdef _WIN32
    /* getenv and fopen go through a code page here, which lacks most letters. */
    wchar_t wide_variable[TT_NAME_SIZE];
    wchar_t wide_rest[TT_NAME_SIZE];
    wchar_t wide_mode[TT_NAME_SIZE];
    wchar_t path[TT_PATH_SIZE + TT_NAME_SIZE] = {0};
    mbstowcs(wide_variable, variable, TT_NAME_SIZE);
    mbstowcs(wide_rest, rest, TT_NAME_SIZE);
    mbstowcs(wide_mode, mode, TT_NAME_SIZE);
    wcsncat(path, _wgetenv(wide_variable), TT_PATH_SIZE);
    return _wfopen(wcscat(path, wide_rest), wide_mode);
#else
    char path[TT_PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", tt_setting(variable), rest);
    return fopen(path, mode);
#endif
}

static FILE* tt_open(const char* variable, const char* rest, const char* mode) {
    char path[TT_PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", tt_setting(variable), rest);
    FILE* const file = tt_try_to_open(variable, rest, mode);
    tt_require(file != NULL, "cannot open", path);
    return file;
}

static void tt_close(FILE** file) {
    if (*file != NULL && *file != stdout) {
        tt_require(ferror(*file) == 0 && fclose(*file) == 0, "cannot finish", "a file of the run");
    }
    *file = NULL;
}

/* What follows the job folder in a file's path. With `run` 0, the file has no number. */
static const char* tt_job_file(long long run, const char* name, char rest[TT_NAME_SIZE]) {
    snprintf(rest, TT_NAME_SIZE, "/%.0lld%s", run, name);
    return rest;
}

static void tt_write_job_file(long long run, const char* name, const char* text) {
    char rest[TT_NAME_SIZE];
    FILE* file = tt_open("TICKTAPE_JOBS", tt_job_file(run, name, rest), "wb");
    fputs(text, file);
    tt_close(&file);
}

static bool tt_await_job(void) {
    char rest[TT_NAME_SIZE];
    tt_job_file(tt_kit.runs, ".csv", rest);
    while ((tt_kit.input = tt_try_to_open("TICKTAPE_JOBS", rest, "rb")) == NULL) {
        FILE* stop = tt_try_to_open("TICKTAPE_JOBS", "/stop", "rb");
        if (stop != NULL) {
            tt_close(&stop);
            return false;
        }
#ifdef _WIN32
        Sleep(1);
#else
        poll(NULL, 0, 1);
#endif
    }
    tt_kit.trace = tt_open("TICKTAPE_JOBS", tt_job_file(tt_kit.runs, ".trace", rest), "wb");
    return true;
}

static void tt_write_row(TtText* members) {
    fprintf(tt_kit.trace, "{\"tick\":%lld%s%s}\n", tt_kit.tick,
            tt_kit.phase.size > 0 ? tt_kit.phase.bytes : "",
            members->size > 0 ? members->bytes : "");
    members->size = 0;
    tt_kit.phase_has_row = true;
}

static bool tt_is_tracing(void) {
    return tt_kit.trace != NULL && !tt_kit.is_ahead;
}

static void tt_end_tick(void) {
    if (tt_is_tracing()) {
        ticktape_entity(NULL);
        if (tt_kit.phase.size > 0) {
            ticktape_phase(NULL);
        }
        tt_write_row(&tt_kit.whole_tick);
    }
    for (size_t i = 0; i < tt_kit.control_count; ++i) {
        tt_kit.controls[i].is_set = false;
    }
}

/* `word` need not end with a zero. */
static const char* tt_between_blanks(const char* word, size_t size, char buffer[TT_NAME_SIZE]) {
    snprintf(buffer, TT_NAME_SIZE, " %.*s ", (int)size, word);
    return buffer;
}

static bool tt_has_read(const char* between_blanks) {
    return tt_kit.parameters_read.size > 0 &&
           strstr(tt_kit.parameters_read.bytes, between_blanks) != NULL;
}

static void tt_warn_of_unread(void) {
    char buffer[TT_NAME_SIZE];
    for (const char* rest = tt_setting("TICKTAPE_PARAMS"); rest != NULL && *rest != 0;) {
        const size_t size = strcspn(rest, " ");
        if (!tt_has_read(tt_between_blanks(rest, size, buffer))) {
            fprintf(stderr,
                    "ticktape: warning: the parameter%sis set, but the game never read it\n",
                    buffer);
        }
        rest += size + strspn(rest + size, " ");
    }
    for (size_t i = 0; i < tt_kit.control_count; ++i) {
        if (tt_kit.controls[i].was_played && !tt_kit.controls[i].was_read) {
            fprintf(stderr, "ticktape: warning: the input has '%s', which the game never read\n",
                    tt_kit.controls[i].name);
        }
    }
}

static void tt_end_run(void) {
    if (tt_kit.input != NULL) {
        tt_warn_of_unread();
    }
    tt_end_tick();
    tt_close(&tt_kit.input);
    tt_close(&tt_kit.trace);
    tt_close(&tt_kit.tape);
    tt_kit.control_count = 0;
    tt_kit.tick = 0;
    tt_kit.is_ahead = false;
}

bool ticktape_next_run(double rate) {
    tt_end_run();
    tt_kit.rate = tt_variable("TICKTAPE_RATE", rate);
    char buffer[TT_NUMBER_SIZE];
    const bool is_first = ++tt_kit.runs == 1;
    if (tt_setting("TICKTAPE_JOBS") != NULL) {
        fflush(NULL);
        if (is_first) {
            char hello[TT_NAME_SIZE];
            snprintf(hello, sizeof hello, "ticktape 1\nrate %s\n%s", tt_spell(rate, 15, buffer),
                     tt_kit.save != NULL ? "rollback\n" : "");
            tt_write_job_file(0, "hello", hello);
        } else {
            tt_write_job_file(tt_kit.runs - 1, ".done", "");
        }
        return tt_await_job() && tt_read_cells(&tt_kit.header);
    }
    if (is_first && ticktape_is_replaying()) {
        tt_kit.input = tt_open("TICKTAPE_INPUT", "", "rb");
        const bool has_file = tt_setting("TICKTAPE_TRACE") != NULL;
        tt_kit.trace = has_file ? tt_open("TICKTAPE_TRACE", "", "wb") : stdout;
        return tt_read_cells(&tt_kit.header);
    }
    if (is_first && tt_setting("TICKTAPE_RECORD") != NULL) {
        tt_kit.tape = tt_open("TICKTAPE_RECORD", "", "wb");
        fprintf(tt_kit.tape, "# rate=%s\n", tt_spell(tt_kit.rate, 15, buffer));
    }
    return is_first;
}

bool ticktape_next_tick(void) {
    tt_end_tick();
    if (tt_kit.input == NULL) {
        ++tt_kit.tick;
        if (tt_kit.tape != NULL) {
            tt_end_tape_for_now();
        }
        return !ticktape_is_replaying();
    }
    if (!tt_read_cells(&tt_kit.row)) {
        tt_warn_of_unread(); /* The game may exit without asking for another run. */
        tt_close(&tt_kit.input);
        tt_close(&tt_kit.trace);
        return false;
    }
    const char* column = tt_kit.header.bytes;
    const char* cell = tt_kit.row.bytes;
    while (column < tt_kit.header.bytes + tt_kit.header.size &&
           cell < tt_kit.row.bytes + tt_kit.row.size) {
        tt_play_cell(column, cell);
        column += strlen(column) + 1;
        cell += strlen(cell) + 1;
    }
    return true;
}

bool ticktape_is_replaying(void) {
    return tt_setting("TICKTAPE_INPUT") != NULL;
}

bool ticktape_held(const char* control, bool live) {
    return ticktape_value(control, live ? 1.0F : 0.0F) != 0;
}

/* While it records, a control keeps its first value for the tick, as it will in the replay. */
float ticktape_value(const char* control, float live) {
    if (tt_kit.input == NULL && tt_kit.tape == NULL) {
        return live;
    }
    TtControl* const known = tt_control(control);
    const float at_rest = strcmp(known->name, "dt") == 0 ? 1 / (float)tt_kit.rate : 0;
    known->was_read = true;
    if (!known->is_set) {
        known->is_set = true;
        known->value = tt_kit.tape != NULL && tt_kit.tick > 0 && live != at_rest ? live : at_rest;
        if (known->value != at_rest) {
            tt_record(known->name, live);
        }
    }
    return known->value;
}

double ticktape_parameter(const char* name, double otherwise) {
    char variable[TT_NAME_SIZE];
    snprintf(variable, sizeof variable, "TICKTAPE_PARAM_%s", name);
    for (char* c = variable; *c != 0; ++c) {
        if (*c >= 'a' && *c <= 'z') {
            *c = (char)(*c - 'a' + 'A');
        } else if ((*c < 'A' || *c > 'Z') && (*c < '0' || *c > '9')) {
            *c = '_';
        }
    }
    char buffer[TT_NAME_SIZE];
    const char* const word = variable + strlen("TICKTAPE_PARAM_");
    if (!tt_has_read(tt_between_blanks(word, strlen(word), buffer))) {
        tt_add(&tt_kit.parameters_read, buffer, strlen(buffer));
    }
    return tt_variable(variable, otherwise);
}

/* Tracing. */

static TtText* tt_start_member(const char* column) {
    TtText* const members = tt_kit.entity.size > 0 ? &tt_kit.entity : &tt_kit.whole_tick;
    tt_add(members, ",", 1);
    tt_add_json_string(members, column);
    tt_add(members, ":", 1);
    return members;
}

static void tt_trace_real(const char* column, double value, int digits) {
    if (tt_is_tracing()) {
        char buffer[TT_NUMBER_SIZE];
        const char* const number = tt_spell(value, digits, buffer);
        tt_add(tt_start_member(column), number, strlen(number));
    }
}

void ticktape_float(const char* column, float value) {
    tt_trace_real(column, value, 9);
}

void ticktape_double(const char* column, double value) {
    tt_trace_real(column, value, 17);
}

void ticktape_int(const char* column, long long value) {
    if (tt_is_tracing()) {
        char number[TT_NUMBER_SIZE];
        const int size = snprintf(number, sizeof number, "%lld", value);
        tt_add(tt_start_member(column), number, (size_t)size);
    }
}

void ticktape_text(const char* column, const char* utf8) {
    if (tt_is_tracing()) {
        tt_add_json_string(tt_start_member(column), utf8);
    }
}

void ticktape_entity(const char* id) {
    if (tt_kit.entity.size > 0) {
        tt_write_row(&tt_kit.entity);
    }
    if (tt_is_tracing() && id != NULL) {
        tt_add(&tt_kit.entity, ",\"entity\":", strlen(",\"entity\":"));
        tt_add_json_string(&tt_kit.entity, id);
    }
}

void ticktape_entity_number(long long id) {
    char number[TT_NUMBER_SIZE];
    snprintf(number, sizeof number, "%lld", id);
    ticktape_entity(number);
}

void ticktape_phase(const char* name) {
    if (!tt_is_tracing()) {
        return;
    }
    ticktape_entity(NULL);
    if (tt_kit.whole_tick.size > 0 || (tt_kit.phase.size > 0 && !tt_kit.phase_has_row)) {
        tt_write_row(&tt_kit.whole_tick);
    }
    tt_kit.phase.size = 0;
    tt_kit.phase_has_row = false;
    if (name != NULL) {
        tt_add(&tt_kit.phase, ",\"tick_phase\":", strlen(",\"tick_phase\":"));
        tt_add_json_string(&tt_kit.phase, name);
    }
}

void ticktape_offer_rollback(void (*save)(void* game), void (*load)(void* game), void* game) {
    tt_kit.save = save;
    tt_kit.load = load;
    tt_kit.game = game;
}

#endif
