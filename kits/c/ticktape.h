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

/* Makes this tick the run's last, as at game over. In live play it only ends the recording. */
void ticktape_end_run(void);

/* Whether the input is ticktape's, so that the game need not wait for the screen. */
bool ticktape_is_replaying(void);

/* An action, key or button, such as "action.jump", "w", "mouse_left" or "p2.action.fire". */
bool ticktape_held(const char* control, bool live);

/* "axis.NAME", "mouse_dx", "mouse_dy" or "wheel", also after "p2."; or "dt", in seconds. */
float ticktape_value(const char* control, float live);

/* What `--set NAME=X` or the replay's [params] gives. Read it anew in each run; the text lasts as
   long as the run. A recording keeps it, and for a name with "seed" in it also `otherwise`. */
double ticktape_parameter(const char* name, double otherwise);
const char* ticktape_text_parameter(const char* name, const char* otherwise);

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

/* Lists a control for `fuzz` to play, with its range, which for a button is 0 to 1. Call it before
   any run. */
void ticktape_offer_control(const char* control, float least, float most);

/* Lets `synctest` roll the game back, to the state that it saved last. Call it before any run. */
void ticktape_offer_rollback(void (*save)(void* game), void (*load)(void* game), void* game);

#ifdef __cplusplus
}
#endif
#endif

#if defined(TICKTAPE_IMPLEMENTATION) && !defined(TICKTAPE_IMPLEMENTED)
#define TICKTAPE_IMPLEMENTED

#include <stdint.h>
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

#ifdef _MSC_VER
/* /sdl makes errors of fopen, getenv and the like. Their replacements are in no other C library. */
#pragma warning(push)
#pragma warning(disable : 4996)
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

typedef struct {
    char word[TT_NAME_SIZE]; /* The name as a variable has it: START_POS_X. */
    TtText value;            /* Without bytes if the parameter is not set. */
    bool must_be_read;       /* It is set, and has not been read since it got this value. */
    bool is_recorded;
} TtParameter;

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
    TtText line;       /* The row that is being written. */
    uint32_t digest;   /* Of this tick's rows. */
    bool has_traced;   /* In this tick. */
    bool is_ahead;     /* In a tick that will be rolled back. */
    bool is_last_tick; /* The game has said so. */
    TtText offers;     /* Lines of the greeting. */
    TtText unrecorded; /* Lines for the tape. */
    TtParameter* parameters;
    size_t parameter_count;
    bool has_early_parameter; /* One was read before the first run, and so cannot change. */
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

static void tt_add_text(TtText* text, const char* more) {
    tt_add(text, more, strlen(more));
}

/* With %20 for a blank, and so on. */
static void tt_add_word(TtText* text, const char* name) {
    for (; *name != 0; ++name) {
        char piece[TT_NUMBER_SIZE];
        const unsigned char byte = (unsigned char)*name;
        snprintf(piece, sizeof piece, byte <= ' ' || strchr("#%,", byte) != NULL ? "%%%02X" : "%c",
                 byte);
        tt_add_text(text, piece);
    }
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
    /* -ffast-math drops isnan and isinf, and any test of bits that it can see through. */
    const uint64_t infinity = UINT64_C(0x7ff) << 52;
    uint64_t copy = 0;
    memcpy(&copy, &value, sizeof copy);
    const volatile uint64_t bits = copy;
    const uint64_t magnitude = bits & (UINT64_MAX >> 1);
    if (magnitude > infinity) {
        return "NaN";
    }
    if (magnitude == infinity) {
        return bits == infinity ? "Infinity" : "-Infinity";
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

static double tt_number(const char* text, const char* name) {
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        return *text == 't' ? 1 : 0;
    }
    char buffer[TT_NAME_SIZE];
    char* end = NULL;
    const double value = strtod(tt_without_point(text, buffer), &end);
    tt_require(*text != 0 && *end == 0, "this is no number", name);
    return value;
}

/* Parameters. */

/* `name` need not end with a zero. The pointer lasts until the next call. */
static TtParameter* tt_parameter(const char* name, size_t size) {
    char variable[TT_NAME_SIZE] = "TICKTAPE_PARAM_";
    char* const word = variable + strlen(variable);
    tt_require(strlen(variable) + size < sizeof variable, "the name is too long", name);
    for (size_t i = 0; i < size; ++i) {
        const int c = name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i];
        word[i] = (char)((c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ? c : '_');
    }
    for (size_t i = 0; i < tt_kit.parameter_count; ++i) {
        if (strcmp(tt_kit.parameters[i].word, word) == 0) {
            return &tt_kit.parameters[i];
        }
    }
    tt_kit.parameters = (TtParameter*)tt_resized(
        tt_kit.parameters, (tt_kit.parameter_count + 1) * sizeof(TtParameter));
    TtParameter* const parameter = &tt_kit.parameters[tt_kit.parameter_count++];
    memset(parameter, 0, sizeof *parameter);
    memcpy(parameter->word, word, size);
    const char* const value = getenv(variable);
    if (value != NULL) {
        tt_add_text(&parameter->value, value);
    }
    parameter->must_be_read = true;
    return parameter;
}

/* Each line of the file is a name, a blank and a word. */
static void tt_take_parameters(FILE* file) {
    char word[TT_NAME_SIZE];
    while (fscanf(file, "%255s", word) == 1 && getc(file) == ' ') {
        TtText value = {NULL, 0, 0};
        tt_add_text(&value, "");
        for (int c = getc(file); c != '\n' && c != EOF; c = getc(file)) {
            char digits[3] = {0};
            const bool is_escape = c == '%' && fread(digits, 1, 2, file) == 2;
            const char byte = (char)(is_escape ? strtol(digits, NULL, 16) : c);
            tt_add(&value, &byte, 1);
        }
        TtParameter* const parameter = tt_parameter(word, strlen(word));
        if (parameter->value.bytes != NULL && strcmp(parameter->value.bytes, value.bytes) == 0) {
            free(value.bytes);
        } else {
            free(parameter->value.bytes);
            parameter->value = value;
            parameter->must_be_read = true;
        }
    }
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
static void tt_update_tape(void) {
    if (tt_kit.tape == NULL) {
        return;
    }
    fputs(tt_kit.unrecorded.size > 0 ? tt_kit.unrecorded.bytes : "", tt_kit.tape);
    tt_kit.unrecorded.size = 0;
    const int size = tt_kit.tick > 0 ? fprintf(tt_kit.tape, "%lld end\n", tt_kit.tick) : 0;
    tt_require(size >= 0 && fseek(tt_kit.tape, -size, SEEK_CUR) == 0, "cannot write", "the tape");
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
        fprintf(tape, "move %.*s %s 0", player, name, number);
    } else if (strcmp(own, "mouse_dy") == 0) {
        fprintf(tape, "move %.*s 0 %s", player, name, number);
    } else if (strcmp(own, "wheel") == 0 || strcmp(own, "dt") == 0) {
        fprintf(tape, "%s %.*s %s", own, player, name, number);
    } else if (strncmp(own, "axis.", 5) == 0) {
        fprintf(tape, "axis %.*s", prefix, name);
        tt_add_word(&tt_kit.unrecorded, own + 5);
        tt_add_text(&tt_kit.unrecorded, " ");
        tt_add_text(&tt_kit.unrecorded, number);
    } else {
        fputs("hold ", tape);
        tt_add_word(&tt_kit.unrecorded, name);
    }
    tt_add_text(&tt_kit.unrecorded, "\n");
    tt_update_tape();
}

/* NULL if the parameter is not set. */
static const char* tt_read_parameter(const char* name, const char* otherwise) {
    TtParameter* const parameter = tt_parameter(name, strlen(name));
    parameter->must_be_read = false;
    tt_kit.has_early_parameter = tt_kit.has_early_parameter || tt_kit.runs == 0;
    if (parameter->is_recorded || ticktape_is_replaying() ||
        tt_setting("TICKTAPE_RECORD") == NULL) {
        return parameter->value.bytes;
    }
    parameter->is_recorded = true;
    if (parameter->value.bytes == NULL && otherwise != NULL &&
        strstr(parameter->word, "SEED") != NULL) {
        tt_add_text(&parameter->value, otherwise);
    }
    if (parameter->value.bytes != NULL) {
        tt_add_text(&tt_kit.unrecorded, "0 param ");
        tt_add_word(&tt_kit.unrecorded, name);
        tt_add_text(&tt_kit.unrecorded, " ");
        tt_add_word(&tt_kit.unrecorded, parameter->value.bytes);
        tt_add_text(&tt_kit.unrecorded, "\n");
        tt_update_tape();
    }
    return parameter->value.bytes;
}

/* Runs. */

/* The path is the variable's value, with `more` at its end or else before its ".tape". NULL if it
   does not open. */
static FILE* tt_try_to_open(const char* variable, const char* more, const char* mode) {
    const char* const start = tt_setting(variable);
    const char* const dot = strrchr(start, '.');
    const char* const end = dot != NULL && strcmp(dot, ".tape") == 0 ? dot : "";
#ifdef _WIN32
    /* getenv and fopen go through a code page here, which lacks most letters. */
    wchar_t wide_variable[TT_NAME_SIZE];
    wchar_t wide_mode[TT_NAME_SIZE];
    wchar_t path[TT_PATH_SIZE + 2 * TT_NAME_SIZE] = {0};
    mbstowcs(wide_variable, variable, TT_NAME_SIZE);
    mbstowcs(wide_mode, strcmp(mode, "wbx") == 0 ? "wb" : mode, TT_NAME_SIZE); /* Not all have x. */
    wcsncat(path, _wgetenv(wide_variable), TT_PATH_SIZE);
    mbstowcs(path + wcslen(path) - strlen(end), more, TT_NAME_SIZE);
    mbstowcs(path + wcslen(path), end, TT_NAME_SIZE);
    return _wfopen(path, wide_mode);
#else
    char path[TT_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s%s%s", (int)(strlen(start) - strlen(end)), start, more, end);
    return fopen(path, mode);
#endif
}

static FILE* tt_open(const char* variable, const char* more, const char* mode) {
    char path[TT_PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", tt_setting(variable), more);
    FILE* const file = tt_try_to_open(variable, more, mode);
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

/* No session replaces another: the next after NAME.tape is NAME.2.tape. */
static void tt_start_recording(void) {
    char suffix[TT_NUMBER_SIZE] = "";
    FILE* older = NULL;
    for (int number = 2; (older = tt_try_to_open("TICKTAPE_RECORD", suffix, "rb")) != NULL;) {
        tt_close(&older);
        snprintf(suffix, sizeof suffix, ".%d", number++);
    }
    tt_kit.tape = tt_open("TICKTAPE_RECORD", suffix, "wbx");
    fprintf(tt_kit.tape, "# rate=%s\n", tt_spell(tt_kit.rate, 15, suffix));
    tt_update_tape();
    if (tt_setting("TICKTAPE_TRACE") != NULL) {
        tt_kit.trace = tt_open("TICKTAPE_TRACE", "", "wb");
    }
}

static void tt_greet(double rate) {
    char buffer[TT_NUMBER_SIZE];
    TtText hello = {NULL, 0, 0};
    tt_add_text(&hello, "ticktape 1\nrate ");
    tt_add_text(&hello, tt_spell(rate, 15, buffer));
    tt_add_text(&hello, tt_kit.save != NULL ? "\nrollback\n" : "\n");
    tt_add_text(&hello, tt_kit.has_early_parameter ? "" : "parameters\n");
    tt_add_text(&hello, tt_kit.offers.size > 0 ? tt_kit.offers.bytes : "");
    tt_write_job_file(0, "hello", hello.bytes);
    free(hello.bytes);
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
    FILE* parameters =
        tt_try_to_open("TICKTAPE_JOBS", tt_job_file(tt_kit.runs, ".params", rest), "rb");
    if (parameters != NULL) {
        tt_take_parameters(parameters);
        tt_close(&parameters);
    }
    tt_kit.trace = tt_open("TICKTAPE_JOBS", tt_job_file(tt_kit.runs, ".trace", rest), "wb");
    return true;
}

static void tt_write_row(TtText* members) {
    char start[TT_NUMBER_SIZE];
    TtText* const line = &tt_kit.line;
    line->size = 0;
    tt_add(line, start, (size_t)snprintf(start, sizeof start, "{\"tick\":%lld", tt_kit.tick));
    tt_add_text(line, tt_kit.phase.size > 0 ? tt_kit.phase.bytes : "");
    tt_add_text(line, members->size > 0 ? members->bytes : "");
    tt_add_text(line, "}\n");
    if (tt_kit.trace != NULL) {
        fputs(line->bytes, tt_kit.trace);
    }
    for (size_t i = 0; tt_kit.tape != NULL && i < line->size; ++i) {
        tt_kit.digest = (tt_kit.digest ^ (unsigned char)line->bytes[i]) * UINT32_C(16777619);
    }
    members->size = 0;
    tt_kit.phase_has_row = true;
}

static bool tt_is_tracing(void) {
    return (tt_kit.trace != NULL || tt_kit.tape != NULL) && !tt_kit.is_ahead;
}

static void tt_end_tick(void) {
    if (tt_is_tracing()) {
        ticktape_entity(NULL);
        if (tt_kit.phase.size > 0) {
            ticktape_phase(NULL);
        }
        tt_write_row(&tt_kit.whole_tick);
    }
    if (tt_kit.tape != NULL) {
        if (tt_kit.trace != NULL) {
            fflush(tt_kit.trace);
        }
        fprintf(tt_kit.tape, "%lld traced %08lx\n", tt_kit.tick, (unsigned long)tt_kit.digest);
        tt_update_tape();
    }
    tt_kit.digest = UINT32_C(2166136261); /* FNV-1a. */
    tt_kit.has_traced = false;
    for (size_t i = 0; i < tt_kit.control_count; ++i) {
        tt_kit.controls[i].is_set = false;
    }
}

static void tt_warn_of_unread(void) {
    for (const char* rest = tt_setting("TICKTAPE_PARAMS"); rest != NULL && *rest != 0;) {
        const size_t size = strcspn(rest, " ");
        const TtParameter* const parameter = tt_parameter(rest, size);
        if (parameter->must_be_read) {
            fprintf(stderr,
                    "ticktape: warning: the parameter %s is set, but the game never read it\n",
                    parameter->word);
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

static void tt_close_run(void) {
    if (tt_kit.input != NULL) {
        tt_warn_of_unread();
    }
    tt_close(&tt_kit.input);
    tt_close(&tt_kit.trace);
    tt_close(&tt_kit.tape);
}

/* A game may exit right after it has ended its run. */
static void tt_finish_last_tick(void) {
    if (tt_kit.is_last_tick) {
        tt_end_tick();
        tt_close_run();
    }
}

bool ticktape_next_run(double rate) {
    /* A player who quits leaves a tick that the game never stepped, unlike its replay. */
    if (!tt_kit.has_traced && tt_kit.tape != NULL) {
        tt_close_run();
    }
    tt_end_tick();
    tt_close_run();
    tt_kit.control_count = 0;
    tt_kit.tick = 0;
    tt_kit.is_ahead = false;
    tt_kit.is_last_tick = false;

    const char* const given_rate = tt_setting("TICKTAPE_RATE");
    tt_kit.rate = given_rate != NULL ? tt_number(given_rate, "TICKTAPE_RATE") : rate;
    const bool is_first = ++tt_kit.runs == 1;
    if (is_first) {
        atexit(tt_finish_last_tick);
    }
    if (tt_setting("TICKTAPE_JOBS") != NULL) {
        fflush(NULL);
        if (is_first) {
            tt_greet(rate);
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
        tt_start_recording();
    }
    return is_first;
}

/* After the game's end in a tick that is rolled back, this skips to the row that loads. */
static bool tt_read_row(void) {
    if (tt_kit.is_last_tick && !tt_kit.is_ahead) {
        return false;
    }
    bool has_row = tt_read_cells(&tt_kit.row);
    while (has_row && tt_kit.is_last_tick && tt_kit.row.size > sizeof "ahead" &&
           strcmp(tt_kit.row.bytes + tt_kit.row.size - sizeof "ahead", "ahead") == 0) {
        has_row = tt_read_cells(&tt_kit.row);
    }
    tt_kit.is_last_tick = false;
    return has_row;
}

bool ticktape_next_tick(void) {
    tt_end_tick();
    if (tt_kit.input == NULL) {
        if (tt_kit.is_last_tick) {
            tt_close_run();
        }
        ++tt_kit.tick;
        tt_update_tape();
        return !ticktape_is_replaying();
    }
    if (!tt_read_row()) {
        tt_close_run(); /* The game may exit without asking for another run. */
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

void ticktape_end_run(void) {
    tt_kit.is_last_tick = true;
    if (tt_kit.input != NULL && !tt_kit.is_ahead && tt_setting("TICKTAPE_JOBS") != NULL) {
        char tick[TT_NUMBER_SIZE];
        snprintf(tick, sizeof tick, "%lld\n", tt_kit.tick);
        tt_write_job_file(tt_kit.runs, ".over", tick);
    }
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
    char buffer[TT_NUMBER_SIZE];
    const char* const text = tt_read_parameter(name, tt_spell(otherwise, 17, buffer));
    return text != NULL ? tt_number(text, name) : otherwise;
}

const char* ticktape_text_parameter(const char* name, const char* otherwise) {
    const char* const text = tt_read_parameter(name, otherwise);
    return text != NULL ? text : otherwise;
}

/* Tracing. */

static TtText* tt_start_member(const char* column) {
    TtText* const members = tt_kit.entity.size > 0 ? &tt_kit.entity : &tt_kit.whole_tick;
    tt_kit.has_traced = true;
    tt_add(members, ",", 1);
    tt_add_json_string(members, column);
    tt_add(members, ":", 1);
    return members;
}

static void tt_trace_real(const char* column, double value, int digits) {
    if (tt_is_tracing()) {
        char buffer[TT_NUMBER_SIZE];
        const char* const number = tt_spell(value, digits, buffer);
        tt_add_text(tt_start_member(column), number);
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
        tt_add_text(&tt_kit.entity, ",\"entity\":");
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
        tt_add_text(&tt_kit.phase, ",\"tick_phase\":");
        tt_add_json_string(&tt_kit.phase, name);
    }
}

void ticktape_offer_control(const char* control, float least, float most) {
    char buffer[TT_NUMBER_SIZE];
    tt_add_text(&tt_kit.offers, "control ");
    tt_add_word(&tt_kit.offers, control);
    tt_add_text(&tt_kit.offers, " ");
    tt_add_text(&tt_kit.offers, tt_spell(least, 9, buffer));
    tt_add_text(&tt_kit.offers, " ");
    tt_add_text(&tt_kit.offers, tt_spell(most, 9, buffer));
    tt_add_text(&tt_kit.offers, "\n");
}

void ticktape_offer_rollback(void (*save)(void* game), void (*load)(void* game), void* game) {
    tt_kit.save = save;
    tt_kit.load = load;
    tt_kit.game = game;
}

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#endif
