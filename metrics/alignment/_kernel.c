/* The alignment tables, compiled. Each function has a plain twin in Python, and the tests hold them equal.
 *
 * A function that returns an int gives 0, or -1 with an exception set.
 *
 * MSVC must compile this in its default mode. That has no `restrict` but `__restrict`, and no variable-length arrays,
 * and its `long` has 32 bits. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <string.h>

/* As in kernel.py. */
enum { WORDS, CHARACTERS, CHARACTERS_WITHOUT_SPACES, SYMBOLS };
enum { HIT, SUBSTITUTION, DELETION, INSERTION };

/* A table looks for Ctrl-C once in so many lines. */
#define LINES_BETWEEN_SIGNALS 1024

/* ---- Memory that is reused from row to row ---- */

typedef struct {
    void *data;
    size_t bytes;
} Block;

typedef struct {
    Block reference, prediction, words, slots, line, moves;
} Workspace;

/* Room for `count` items, whose contents are undefined. NULL, with MemoryError, if there is none. */
static void *reserve(Block *block, size_t count, size_t item_size) {
    if (count >= PY_SSIZE_T_MAX / item_size) return PyErr_NoMemory();
    size_t bytes = (count + 1) * item_size;
    if (bytes > block->bytes) {
        PyMem_Free(block->data);
        block->data = PyMem_Malloc(bytes);
        block->bytes = block->data ? bytes : 0;
    }
    return block->data ? block->data : PyErr_NoMemory();
}

static void release(Workspace *work) {
    Block blocks[] = {work->reference, work->prediction, work->words, work->slots, work->line, work->moves};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(blocks); i++) PyMem_Free(blocks[i].data);
}

/* ---- From texts to symbols ---- */

typedef struct {
    uint32_t *at;
    Py_ssize_t length;
    /* How many words or characters it has as it was read. */
    Py_ssize_t units;
} Text;

static inline int is_space(Py_UCS4 c) { return Py_UNICODE_ISSPACE(c) != 0; }

/* Copies with one space between words, or none, and counts the words. */
static Py_ssize_t copy_words(int kind, const void *data, Py_ssize_t size, int keeps_spaces, Text *text) {
    uint32_t *out = text->at;
    Py_ssize_t length = 0, words = 0;
    int was_space = 1;
    for (Py_ssize_t i = 0; i < size; i++) {
        Py_UCS4 c = PyUnicode_READ(kind, data, i);
        int space = is_space(c);
        /* Without branches, since the ends of words cannot be predicted. */
        out[length] = c ^ ((c ^ ' ') & -(Py_UCS4)space);
        length += (1 - space) | (keeps_spaces & !was_space);
        words += was_space & (1 - space);
        was_space = space;
    }
    text->length = length - (keeps_spaces && was_space && length);
    return words;
}

/* Most texts have one byte a character and single spaces already. The compiler can vectorize their copy.
 * Returns the number of words, or -1 for any other text. */
static Py_ssize_t copy_tidy_words(const Py_UCS1 *__restrict data, Py_ssize_t size, uint32_t *__restrict out) {
    if (!size || size > INT32_MAX || data[size - 1] == ' ' || is_space(data[0])) return -1;
    int32_t spaces = 0;
    uint8_t is_untidy = 0;
    out[0] = data[0];
    for (Py_ssize_t i = 1; i < size; i++) {
        Py_UCS1 c = data[i];
        out[i] = c;
        spaces += c == ' ';
        is_untidy |= (c < ' ') | (c == 0x85) | (c == 0xA0) | ((c == ' ') & (data[i - 1] == ' '));
    }
    return is_untidy ? -1 : spaces + 1;
}

/* For SYMBOLS, `source` may also be an array of 32-bit integers. */
static int read_text(PyObject *source, int units, Block *block, Text *text) {
    if (!PyUnicode_Check(source)) {
        Py_buffer view;
        if (units != SYMBOLS) return PyErr_SetString(PyExc_TypeError, "expected a str"), -1;
        if (PyObject_GetBuffer(source, &view, PyBUF_SIMPLE) < 0) return -1;
        text->units = text->length = view.len / 4;
        text->at = reserve(block, text->length, 4);
        if (text->at && text->length) memcpy(text->at, view.buf, text->length * 4);
        PyBuffer_Release(&view);
        return text->at ? 0 : -1;
    }
    Py_ssize_t size = PyUnicode_GetLength(source), words;
    if (size < 0 || !(text->at = reserve(block, size, 4))) return -1;
    if (units == SYMBOLS) {
        text->units = text->length = size;
        return PyUnicode_AsUCS4(source, text->at, size + 1, 0) ? 0 : -1;
    }
    const void *data = PyUnicode_DATA(source);
    int keeps_spaces = units != CHARACTERS_WITHOUT_SPACES;
    int kind = PyUnicode_KIND(source);
    text->length = size;
    words = keeps_spaces && kind == PyUnicode_1BYTE_KIND ? copy_tidy_words(data, size, text->at) : -1;
    if (words < 0) words = copy_words(kind, data, size, keeps_spaces, text);
    text->units = units == WORDS ? words : text->length;
    return 0;
}

/* Takes off what both begin and end with, which lies on a best path. Words go only whole. */
static void trim(Text *a, Text *b, int units) {
    Py_ssize_t shorter = Py_MIN(a->length, b->length), head = 0, tail = 0;
    while (head < shorter && a->at[head] == b->at[head]) head++;
    while (units == WORDS && head && a->at[head - 1] != ' ') head--;
    while (tail < shorter - head && a->at[a->length - 1 - tail] == b->at[b->length - 1 - tail]) tail++;
    while (units == WORDS && tail && a->at[a->length - tail] != ' ') tail--;
    a->at += head, a->length -= head + tail;
    b->at += head, b->length -= head + tail;
}

typedef struct {
    const uint32_t *at;
    Py_ssize_t length;
} Word;

static int are_equal(Word a, Word b) { return a.length == b.length && !memcmp(a.at, b.at, a.length * 4); }

/* Replaces each text by one number for each word. Hashes only find a word: its letters decide. */
static int number_words(Workspace *work, Text *texts[2]) {
    size_t most = (size_t)texts[0]->units + texts[1]->units, slot_count = 8;
    if (most >= UINT32_MAX / 4) return PyErr_NoMemory(), -1;
    while (slot_count < 4 * most) slot_count *= 2;
    Word *words = reserve(&work->words, most, sizeof(Word));
    /* The hash table, and after it the numbers. A slot holds a word's number plus 1, or 0. */
    uint32_t *slots = words ? reserve(&work->slots, slot_count + most, 4) : NULL;
    if (!slots) return -1;
    memset(slots, 0, slot_count * 4);
    uint32_t *numbers = slots + slot_count, distinct = 0;
    for (int side = 0; side < 2; side++) {
        Text *text = texts[side];
        Py_ssize_t count = 0;
        for (Py_ssize_t start = 0, end; start < text->length; start = end + 1) {
            uint64_t hash = 0;
            for (end = start; end < text->length && text->at[end] != ' '; end++)
                hash = (hash ^ text->at[end]) * 0x9E3779B97F4A7C15u;
            Word word = {text->at + start, end - start};
            size_t slot = (hash >> 32) & (slot_count - 1);
            while (slots[slot] && !are_equal(words[slots[slot] - 1], word)) slot = (slot + 1) & (slot_count - 1);
            if (!slots[slot]) words[distinct] = word, slots[slot] = ++distinct;
            numbers[count++] = slots[slot] - 1;
        }
        text->at = numbers, text->length = count;
        numbers += count;
    }
    return 0;
}

static int read_pair(Workspace *work, PyObject *sides[2], Py_ssize_t row, int units, Text *a, Text *b) {
    if (PyErr_CheckSignals() < 0) return -1;
    if (read_text(PyTuple_GET_ITEM(sides[0], row), units, &work->reference, a) < 0) return -1;
    return read_text(PyTuple_GET_ITEM(sides[1], row), units, &work->prediction, b);
}

static int is_larger(const Text *a, const Text *b, Py_ssize_t max_cells) {
    return a->units && b->units > max_cells / a->units;
}

/* Copies both lists, since a signal's handler could change them meanwhile. Returns their length, or -1. */
static Py_ssize_t hold_sides(PyObject *references, PyObject *predictions, PyObject *sides[2]) {
    if (!(sides[0] = PySequence_Tuple(references)) || !(sides[1] = PySequence_Tuple(predictions))) return -1;
    if (PyTuple_GET_SIZE(sides[0]) == PyTuple_GET_SIZE(sides[1])) return PyTuple_GET_SIZE(sides[0]);
    return PyErr_SetString(PyExc_ValueError, "the sides differ in length"), -1;
}

static PyObject *word_numbers(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *reference, *prediction, *numbers = NULL;
    Workspace work = {0};
    Text a, b;
    if (PyArg_ParseTuple(arguments, "OO", &reference, &prediction) &&
        read_text(reference, WORDS, &work.reference, &a) == 0 && read_text(prediction, WORDS, &work.prediction, &b) == 0 &&
        number_words(&work, (Text *[]){&a, &b}) == 0)
        numbers = Py_BuildValue("y#y#", (char *)a.at, a.length * 4, (char *)b.at, b.length * 4);
    release(&work);
    return numbers;
}

/* ---- Fewest errors, then most hits: the twin of aligners.py ---- */

/* A cost has the errors in its upper half, and the substitutions in its lower. */
#define ERROR ((int64_t)1 << 32)
#define UNREACHED (INT64_MAX / 2)

/* The least cost of the paths that stray no more than `slack` from the diagonals between the corners, or -1. */
static int64_t banded_cost(const Text *a, const Text *b, Py_ssize_t slack, int64_t *line) {
    Py_ssize_t n = a->length, m = b->length;
    Py_ssize_t below = slack + Py_MAX(n - m, 0), above = slack + Py_MAX(m - n, 0);
    for (Py_ssize_t j = 0; j <= m; j++) line[j] = j <= above ? j * ERROR : UNREACHED;
    for (Py_ssize_t i = 1; i <= n; i++) {
        if (i % LINES_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals() < 0) return -1;
        Py_ssize_t first = Py_MAX(i - below, 1), last = Py_MIN(i + above, m);
        int64_t diagonal = line[first - 1], left = i <= below ? i * ERROR : UNREACHED;
        line[first - 1] = left;
        for (Py_ssize_t j = first; j <= last; j++) {
            int64_t paired = diagonal + (ERROR + 1) * (a->at[i - 1] != b->at[j - 1]);
            diagonal = line[j];
            int64_t best = Py_MIN(paired, diagonal + ERROR);
            line[j] = left = Py_MIN(best, left + ERROR);
        }
    }
    return line[m];
}

static int count_row(Workspace *work, Text *a, Text *b, int units, int64_t tally[4]) {
    Py_ssize_t n = a->units, m = b->units, surplus = Py_ABS(n - m);
    trim(a, b, units);
    if (units == WORDS && number_words(work, (Text *[]){a, b}) < 0) return -1;
    /* A guess that most rows keep to. */
    Py_ssize_t slack = 2 + a->length / (units == WORDS ? 12 : 48);
    int64_t *line = reserve(&work->line, b->length, sizeof(int64_t));
    int64_t cost = line ? banded_cost(a, b, slack, line) : -1;
    /* Each step off those diagonals costs two errors, so this many errors show how wide a band holds every best path. */
    if (cost >= 0 && (cost / ERROR - surplus) / 2 > slack) cost = banded_cost(a, b, (cost / ERROR - surplus) / 2, line);
    if (cost < 0) return -1;
    int64_t gaps = cost / ERROR - cost % ERROR;
    tally[SUBSTITUTION] = cost % ERROR;
    tally[DELETION] = (gaps + n - m) / 2;
    tally[INSERTION] = gaps - tally[DELETION];
    tally[HIT] = n - tally[SUBSTITUTION] - tally[DELETION];
    return 0;
}

static PyObject *tally(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *references, *predictions, *sides[2] = {NULL, NULL}, *too_large = NULL;
    int units;
    Py_ssize_t max_cells;
    Py_buffer out;
    Workspace work = {0};
    if (!PyArg_ParseTuple(arguments, "OOinw*", &references, &predictions, &units, &max_cells, &out)) return NULL;
    Py_ssize_t rows = hold_sides(references, predictions, sides);
    if (rows >= 0 && out.len / 32 != rows) PyErr_SetString(PyExc_ValueError, "expected four counts for each row");
    else if (rows >= 0) too_large = PyList_New(0);
    for (Py_ssize_t row = 0; too_large && row < rows; row++) {
        Text a, b;
        int64_t counts[4] = {0};
        int status = read_pair(&work, sides, row, units, &a, &b);
        if (status == 0 && a.length == b.length && !memcmp(a.at, b.at, a.length * 4)) {
            counts[HIT] = a.units;
        } else if (status == 0 && (is_larger(&a, &b, max_cells) || a.units + b.units > INT32_MAX / 4)) {
            PyObject *position = PyLong_FromSsize_t(row);
            status = position ? PyList_Append(too_large, position) : -1;
            Py_XDECREF(position);
        } else if (status == 0) {
            status = count_row(&work, &a, &b, units, counts);
        }
        if (status < 0) Py_CLEAR(too_large);
        memcpy((char *)out.buf + row * sizeof counts, counts, sizeof counts);
    }
    release(&work);
    PyBuffer_Release(&out);
    Py_XDECREF(sides[0]);
    Py_XDECREF(sides[1]);
    return too_large;
}

/* ---- The cheapest path at any costs: the twin of table.py ---- */

typedef struct {
    int gap, substitution;
    /* The four kinds. Walking back from the end, the first that lies on a cheapest path is taken. */
    const char *preference;
} Rules;

/* For each cell, a bit for each kind of move that reaches it at the least cost. */
static unsigned char *fill_moves(Workspace *work, const Text *a, const Text *b, Rules rules) {
    size_t n = a->length, m = b->length;
    int64_t *line = reserve(&work->line, m, sizeof(int64_t));
    unsigned char *moves = line ? reserve(&work->moves, n, m + 1) : NULL;
    if (!moves) return NULL;
    for (size_t j = 0; j <= m; j++) line[j] = (int64_t)j * rules.gap, moves[j] = 1 << INSERTION;
    for (size_t i = 1; i <= n; i++) {
        if (i % LINES_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals() < 0) return NULL;
        unsigned char *own = moves + i * (m + 1);
        int64_t diagonal = line[0], left = line[0] += rules.gap;
        own[0] = 1 << DELETION;
        for (size_t j = 1; j <= m; j++) {
            int kind = a->at[i - 1] == b->at[j - 1] ? HIT : SUBSTITUTION;
            int64_t paired = diagonal + kind * rules.substitution;
            int64_t deleted = line[j] + rules.gap, inserted = left + rules.gap;
            diagonal = line[j];
            line[j] = left = Py_MIN(Py_MIN(paired, deleted), inserted);
            own[j] = (paired == left) << kind | (deleted == left) << DELETION | (inserted == left) << INSERTION;
        }
    }
    return moves;
}

static PyObject *cheapest_path(Workspace *work, Text *a, Text *b, int units, Rules rules) {
    if (units == WORDS && number_words(work, (Text *[]){a, b}) < 0) return NULL;
    unsigned char *moves = fill_moves(work, a, b, rules);
    size_t i = a->length, j = b->length, longest = i + j, start = longest;
    char *kinds = moves ? reserve(&work->line, longest, 1) : NULL;
    if (!kinds) return NULL;
    while (i || j) {
        const char *kind = rules.preference;
        while (!(moves[i * (b->length + 1) + j] >> *kind & 1)) kind++;
        kinds[--start] = *kind;
        i -= *kind != INSERTION;
        j -= *kind != DELETION;
    }
    return PyBytes_FromStringAndSize(kinds + start, longest - start);
}

static PyObject *paths(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *references, *predictions, *sides[2] = {NULL, NULL};
    int units;
    Py_ssize_t max_cells, preferences;
    Rules rules;
    Workspace work = {0};
    if (!PyArg_ParseTuple(arguments, "OOiniiy#", &references, &predictions, &units, &max_cells, &rules.gap,
                          &rules.substitution, &rules.preference, &preferences))
        return NULL;
    for (int kind = HIT; kind <= INSERTION; kind++)
        if (preferences != 4 || !memchr(rules.preference, kind, 4))
            return PyErr_Format(PyExc_ValueError, "the preference must have each kind once");
    Py_ssize_t rows = hold_sides(references, predictions, sides);
    PyObject *found = rows < 0 ? NULL : PyList_New(0);
    for (Py_ssize_t row = 0; found && row < rows; row++) {
        Text a, b;
        PyObject *path = NULL;
        if (read_pair(&work, sides, row, units, &a, &b) == 0)
            path = is_larger(&a, &b, max_cells) ? Py_NewRef(Py_None) : cheapest_path(&work, &a, &b, units, rules);
        if (!path || PyList_Append(found, path) < 0) Py_CLEAR(found);
        Py_XDECREF(path);
    }
    release(&work);
    Py_XDECREF(sides[0]);
    Py_XDECREF(sides[1]);
    return found;
}

/* ---- Pairs within a time window: the twin of timed.py ---- */

/* These two are lines of NumPy arrays. */
typedef struct {
    double symbol, start, end;
} TimedWord;

typedef struct {
    int64_t word, first, last;
} Window;

/* The number of cells in all the windows, or -1 if one lies outside the words or ends before an earlier one. */
static int64_t count_cells(const Window *windows, Py_ssize_t count, Py_ssize_t n, Py_ssize_t m) {
    int64_t cells = 0, filled = 0;
    for (const Window *w = windows; w < windows + count; filled = w++->last) {
        if (w->word < 0 || w->word >= n || w->first < 0 || w->first > w->last || w->last < filled || w->last > m)
            return PyErr_SetString(PyExc_ValueError, "a window is out of place"), -1;
        cells += w->last - w->first;
    }
    return cells;
}

static int pair_in_windows(Workspace *work, const TimedWord *a, Py_ssize_t n, const TimedWord *b, Py_ssize_t m,
                           const Window *windows, Py_ssize_t count, int64_t *partners) {
    int64_t cells = count_cells(windows, count, n, m), error = n + 1, filled = 0, column = m;
    int64_t *saved = cells < 0 ? NULL : reserve(&work->line, m, sizeof(int64_t));
    char *moves = saved ? reserve(&work->moves, cells, 1) : NULL;
    if (!moves) return -1;
    saved[0] = 0;
    for (const Window *w = windows; w < windows + count; w++) {
        if ((w - windows) % LINES_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals() < 0) return -1;
        for (; filled < w->last; filled++) saved[filled + 1] = saved[filled];
        TimedWord word = a[w->word];
        int64_t diagonal = saved[w->first], best = 0;
        for (int64_t j = w->first; j < w->last; j++) {
            int overlaps = b[j].start < word.end && b[j].end > word.start;
            int64_t paired = overlaps ? diagonal + (b[j].symbol == word.symbol ? 2 * error + 1 : error) : 0;
            diagonal = saved[j + 1];
            saved[j + 1] = best = Py_MAX(best, Py_MAX(paired, diagonal));
            *moves++ = best == diagonal ? DELETION : best == paired ? HIT : INSERTION;
        }
    }
    for (Py_ssize_t at = count - 1; at >= 0; at--) {
        Window w = windows[at];
        moves -= w.last - w.first;
        column = Py_MIN(column, w.last);
        while (column > w.first && moves[column - w.first - 1] == INSERTION) column--;
        if (column > w.first && moves[column - w.first - 1] == HIT) partners[w.word] = --column;
    }
    return 0;
}

static PyObject *pair_in_time(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Py_buffer views[4], *a = views, *b = views + 1, *windows = views + 2, *partners = views + 3;
    Workspace work = {0};
    if (!PyArg_ParseTuple(arguments, "y*y*y*w*", a, b, windows, partners)) return NULL;
    Py_ssize_t n = Py_MIN(a->len / sizeof(TimedWord), partners->len / sizeof(int64_t));
    int status = pair_in_windows(&work, a->buf, n, b->buf, b->len / sizeof(TimedWord), windows->buf,
                                 windows->len / sizeof(Window), partners->buf);
    release(&work);
    for (int i = 0; i < 4; i++) PyBuffer_Release(views + i);
    return status < 0 ? NULL : Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {
    {"word_numbers", word_numbers, METH_VARARGS, NULL},
    {"tally", tally, METH_VARARGS, NULL},
    {"paths", paths, METH_VARARGS, NULL},
    {"pair_in_time", pair_in_time, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_methods = functions};

PyMODINIT_FUNC PyInit__kernel(void) { return PyModuleDef_Init(&definition); }
