"""The language of a .cl model: C as people write it, its names, its files, printf and real values."""

import os
import unittest
from pathlib import Path

from support import ProgramTest, operations, parse_lines

# Each is computed by the model below, and has the value that C gives it.
EXPRESSIONS = {
    "has(2, 2) + at(1) + Search + min(1, 2) + KERNEL + count_of(1)": 1 + 3 + 5 + 9 + 4 + 8,
    "get_first(step) + get_second(step)": 11 + 22,
    'sizeof QUOTE(a + "b") + PLUS(PLUS(1, 2), SUM(3, 4, 5)) + CHOSEN + spliced': 8 + 15 + 2 + 6,
    "layout->pairs[1].high + (&layout->pairs[1])->low + layout[0].rest[1]": 44 + 33 + 66,
    "sorted(3, 1, 2)": 123,
    'grid[1][2] + (*row)[0] + *end - end[-1] + names[1][2] + "abc"[1]': 6 + 4 + 1 + ord("o") + ord("b"),
    "swap((Pair){.high = 2, .low = 1}).low + ({ Word step = 4; step * 2; })": 2 + 8,
    "((uint4)(1, 2, 3, 4) / (uint4)(1)).w + (Word)(1.0f / unset > 1) + vectors[0].y": 4 + 1 + 22,
    "loops() + (unset ? step.state : step.state + 1)[0]": 3 + 2 + 5 + 22,
}

LANGUAGE = r"""
#pragma linsweep operations compute
#pragma linsweep state 6
#pragma linsweep initial [11 22 33 44 55 66]
#if 0
#pragma linsweep this isn't read
#elif defined(NIL) && (1 << 3) - 2 * 4 == 0 && !defined OTHER
#define CHOSEN 2
#else
#error not this
#endif
#define GETTER(name, i) static inline Word get_##name(Step s) { return s.state[i]; }
#define QUOTE(x) #x
#define PLUS(a, b) ((a) + (b))
#define SUM(...) sum3(__VA_ARGS__)
#define SLOT_WORDS 99
#define global_words global Word *
typedef struct Pair { Word low, high; } Pair;
typedef struct { Pair pairs[2]; Word rest[]; } Configuration;
typedef global Configuration *Slots;
enum Phase { Search = 5, KERNEL = Search - 1, spli\
ced = 6 };
constant char *constant names[] = {"one", "two"};
GETTER(first, 0)
GETTER(second, 1)
bool has(Word a, Word b) { return a == b; }
static Word at(Word);
static Word min(Word a, Word b) { return 9; }
static Word count_of(Word input) { return input + 7; }
static Word sum3(Word a, Word b, Word c) { return a + b + c; }
static Pair swap(const Pair pair) { Pair other; other.low = pair.high; other.high = pair.low; return other; }
static void order(Word pair[2]) {
    if (pair[0] <= pair[1]) return;
    Word t = *pair; *pair = *(1 + pair); pair[1] = t;
}
static Word sorted(Word a, Word b, Word c) {
    Word items[] = {a, b, c};
    for (int pass = 0, i; pass < 2; pass++)
        for (i = 0; &items[i + 1] < &items[3]; i++) order(items + i);
    return 100 * items[0] + 10 * items[1] + items[2];
}
__attribute__((noinline)) static unsigned int loops(void) {
    Word n = 0;
    do n++; while (n < 3);
    #pragma unroll
    for (;;) if (++n == 5) break; else continue;
    switch (n) { case Search: goto done; default: n = 0; }
done:
    return 2 * n;
}
static StepResult model_step(Step step) {
    Slots layout = (Slots)step.state;
    global_words state = step.state;
    global uint2 *vectors = (global uint2 *)state;
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, (*row)[3] = grid + 1, *end = &grid[1][2], unset;
    switch (input(step, 0)) { CASES }
    return STEP_REFUSED;
}
static Word at(Word a) { return a + 2; }
"""

VALUES = """
#pragma linsweep operations probe keep
#pragma linsweep read-only-if probe {:kind :none}
#pragma linsweep state kept big:long few[3]
#pragma linsweep constants URL "http://a/*b" KIND :kind /* and no more */
#pragma linsweep constants ROWS :rows PAIR [1 2] AGAIN :kind
static StepResult model_step(Step step) {
    Value given = input_value(step), rows = field_of(given, ROWS);
    if (step.action.f == OP_KEEP) {
        step.state[STATE_KEPT] = word_of(given = field_of(given, URL));
        store_long(step, STATE_BIG, integer_of(field_of(input_value(step), PAIR)) - 1);
        return done_if(is_string(given) || is_keyword(given) || is_set(given));
    }
    long shape = 0;
    for (Word i = 0; i < count_of(rows); i++)
        shape = 10 * shape + count_of(item_at(rows, i));
    Value result = output_value(step);
    return done_if(KIND == AGAIN && word_of(key_at(result, 0)) == KIND &&
                   integer_of(item_at(result, 0)) == shape + load_long(step, STATE_BIG));
}
"""

COUNTER = """#pragma linsweep operations inc
#include "parts/amount.h"
static StepResult model_step(Step step) {
    printf("%s %u%%\\n", "state", step.state[0]);
    return done_if(returned(step, 0, step.state[0] += AMOUNT));
}
"""

STEP = "static StepResult model_step(Step step) { return STEP_DONE; }"
# Source that follows a line of declarations, and how its mistake is named.
MALFORMED = [
    (f"Word f(Word n) {{ return f(n); }}\n{STEP}", "2: f is recursive"),
    (f"Word f(Word n);\nWord g(void) {{ return f(1); }}\n{STEP}", "3: f is declared but never defined"),
    ("static StepResult step(Step step) { return STEP_DONE; }", " a model needs the function"),
    (STEP.replace("return", 'printf("%s", 1); return'), "2: printf's %s needs a string"),
    (STEP.replace("return", 'printf("%u"); return'), "2: printf has too few arguments"),
    (STEP.replace(";", ""), "2: expected ';'"),
    (STEP.replace("STEP_DONE", "(" * 1000), "2: this is nested too deeply"),
    (f"{STEP}\n/* to do", "3: this comment has no end"),
    (f"#ifdef A\n{STEP}", "2: this #if has no #endif"),
    ("#if 1 +\n#endif", "2: this condition is not"),
    ('#include "absent.h"', "2: cannot include absent.h"),
    ('#include "mine.cl"', "1: a model has at most 32 operations, each declared once"),
    ("#define TWO(a, b) a\nTWO(1)", "3: the macro TWO takes 2 arguments"),
    ("#define A(x) x x x x\n" + "A(" * 20 + "1" + ")" * 20, "3: the model grows too large"),
    ("#pragma linsweep", "2: #pragma linsweep takes one of"),
    ("#pragma linsweep constants OK", "2: constants takes names and values"),
    ("#pragma linsweep initial [1", "2: initial takes EDN"),
    ("#pragma linsweep state a a", "2: state takes a number, or distinct names"),
    (
        "#pragma linsweep state n items[n] more",
        "2: a state has at most 256 names, and only the last may grow",
    ),
    ("#pragma linsweep state a[65536] b", "2: a state has at most 65536 words"),
    ("#pragma linsweep shown-by inc get", "2: shown-by names an operation that has not been declared"),
]


class ModelSource(ProgramTest):
    def check_with(self, model, *arguments, **how):
        return self.linsweep("check", "--device", "cpu", "-j", 1, "-m", model, *arguments, **how)

    def verdicts(self, model, *histories):
        Path("h.edn").write_text("".join(operations(i, *history) for i, history in enumerate(histories)))
        return [
            each["verdict"]
            for each in parse_lines(self.check_with(model, "--json", "h.edn", status=None).stdout)
        ]

    def test_c_keeps_its_meaning_and_any_name_will_do(self):
        cases = "\n".join(
            f"case {i}: return done_if(returned(step, 0, {text}));" for i, text in enumerate(EXPRESSIONS)
        )
        source = LANGUAGE.replace("CASES", cases)
        histories = [
            [("compute", i, str(value + off))]
            for i, value in enumerate(EXPRESSIONS.values())
            for off in (0, 1)
        ]
        for text in (source, "\ufeff" + source.replace("\n", "\r\n").replace("static ", "static\u00a0")):
            Path("mine.cl").write_bytes(text.encode())
            self.assertEqual(self.verdicts("mine.cl", *histories), ["valid", "invalid"] * len(EXPRESSIONS))
        Path("h.edn").write_text(operations(0, ("compute", "[0 [1]]", "30"), ("compute", "[[0] 1]", "30")))
        self.assertIn("differ only in how they nest", self.check_with("mine.cl", "h.edn").stderr)

    def test_real_values(self):
        Path("mine.cl").write_text(VALUES)
        keep = ("keep", '{"http://a/*b" #{1}, [1 2] -9000000000}', "nil")
        verdicts = self.verdicts(
            "mine.cl",
            [("probe", "{:rows [[1] [2 3]]}", "{:kind 12}")],
            [("probe", "{:rows [[1 2] [3]]}", "{:kind 12}")],
            [keep, ("probe", "{}", "{:kind -9000000001}")],
            [keep, ("probe", "{}", "{:kind -9000000000}")],
            [("probe", "{:rows 1}", "{:kind 0}")],
        )
        self.assertEqual(verdicts, ["valid", "invalid", "valid", "invalid", "error"])
        Path("h.edn").write_text(operations(0, keep))
        trace = self.check_with("mine.cl", "--trace", "--initial", "[:a 1 [2 3]]", "h.edn").stderr
        self.assertIn(
            "in {:kept :a, :big 1, :few [2 3]} leaves {:kept #{1}, :big -9000000001, :few [2 3]}", trace
        )
        for initial in ("{:lost 1}", "[1 :two]", "{:few [1 2 3 4]}", "[1 2 3 4 5 6]"):
            self.assertIn(
                "--initial has", self.check_with("mine.cl", "--initial", initial, "h.edn", status=3).stdout
            )

    def test_an_edited_include_is_noticed_and_printf_works(self):
        os.makedirs("model/parts")
        Path("model/counter.cl").write_text(COUNTER)
        Path("model/parts/amount.h").write_text('#pragma once\n#include "amount.h"\n#include "../number.h"\n')
        Path("model/number.h").write_text("#define AMOUNT 2\n")
        Path("h.edn").write_text(operations(0, ("inc", "nil", "2"), ("inc", "nil", "4")))
        self.assertIn("state 2%\n", self.check_with("model/counter.cl", "-o", "out.jsonl", "h.edn").stdout)
        run = self.check_with("model/counter.cl", "--json", "h.edn")
        self.assertEqual(parse_lines(run.stdout)[0]["verdict"], "valid")
        self.assertIn("state 2%\n", run.stderr)
        Path("model/number.h").write_text("#define AMOUNT 3\n")
        self.check_with("model/counter.cl", "--json", "h.edn", status=1)
        run = self.check_with("model/counter.cl", "-o", "out.jsonl", "--resume", "h.edn", status=3)
        self.assertIn("cannot resume", run.stderr)

    def test_the_compiler_is_quoted_with_the_models_names_and_lines(self):
        Path("part.h").write_text("\nstatic Word twice(Word n) { return 2 * n; }\nconstant Word twice = 2;\n")
        Path("mine.cl").write_text(
            f'#pragma linsweep operations inc\n#include "part.h"\n\n{STEP}'.replace("STEP_DONE", "DONE")
        )
        Path("h.edn").write_text(operations(0, ("inc", "nil", "2")))
        log = self.check_with("mine.cl", "h.edn", status=3).stderr
        self.assertRegex(log, "part.h:3: .*'twice'")
        self.assertRegex(log, "mine.cl:4: .*'DONE'")

    def test_malformed_source_is_named(self):
        for source, message in MALFORMED:
            with self.subTest(source[:60]):
                Path("mine.cl").write_text(f"#pragma linsweep operations inc\n{source}\n")
                self.refused(f"mine.cl:{message}", "check", "-m", "mine.cl", "h.edn")


if __name__ == "__main__":
    unittest.main()
