#include "fetched.h"

#include "explain/faults.h"

#include <stdio.h>

/* The nemesis's records are ":f value", with | between them. A fault is "name [node] start-end", with no end
 * if it is never healed, and with ! if it is one-off. */
static const Example examples[] = {
    {":start nil|:start [:isolated {\"n1\" #{\"n2\"}}]|:stop nil|:stop :network-healed", "partition 0-3"},
    {":start nil|:start \"Cut off {}\"|:stop nil|:stop \"fully connected\"|:start nil",
     "partition 0-3, partition 4-"},
    {":stop nil|:stop :network-healed|:start nil|:start nil", "partition 2-"},
    {":start nil|:stop nil|:stop nil", "fault 0-2"},
    {":start nil|:start {\"n1\" [:paused \"db\"]}|:stop nil|:stop {\"n1\" [:resumed \"db\"]}",
     "pause \"n1\" 0-3"},
    {":start nil|:start {\"n1\" [:killed]}|:stop nil|:stop {\"n1\" :restarted}", "kill \"n1\" 0-3"},
    {":pause \"n1\"|:resume \"n1\"|:kill \"n2\"|:start \"n2\"", "pause \"n1\" 0-1, kill \"n2\" 2-3"},
    {":start-partition :one|:kill \"n1\"|:start \"n1\"", "partition 0-, kill \"n1\" 1-2"},
    {":kill \"n1\"|:kill \"n2\"|:start \"n2\"|:start \"n3\"", "kill \"n1\" 0-, kill \"n2\" 1-2"},
    {":kill :majority|:kill {\"n1\" \"\", \"n2\" \"\"}|:start [\"n2\"]|:start {\"n2\" :started}|:start "
     ":all|:start nil",
     "kill \"n1\" 0-5, kill \"n2\" 0-3"},
    {":start :all|:start {\"n1\" :already-running}", ""},
    {":kill \"a\"|:start \"done\"", "kill \"a\" 0-1"},
    {":kill 1|:pause 2|:kill 2|:start 1", "kill 1 0-3, pause 2 1-, kill 2 2-"},
    {":crash nil|:start nil|:restart nil|:stop nil", "kill 0-2, fault 1-3"},
    {":stop \"n1\"|:start \"n1\"", "stop \"n1\" 0-1"},
    {":kill-pd nil|:kill-kv nil|:start-kv nil|:start-pd nil", "kill 0-3, kill 1-2"},
    {":kill-primary nil|:restart-all nil", "kill 0-1"},
    {":start-partition {\"n1\" #{\"n2\"}}|:start-packet nil|:stop-partition nil|:stop-packet nil",
     "partition 0-2, packet 1-3"},
    {":partition-ring nil|:partition-ring nil|:pause nil|:heal nil|:resume nil", "partition 0-3, pause 2-4"},
    {":isolate nil|:kill nil|:recover nil", "partition 0-2, kill 1-2"},
    {":check-clock-offsets nil|:bump-clock {\"n1\" 5, \"n2\" 9}|:strobe-clock nil|:reset-clock [\"n1\"]",
     "clock \"n1\" 1-3, clock \"n2\" 1-, clock 2-2!"},
    {":start-slow-disk nil|:flood nil|:stop-slow-disk nil|:heal-flood nil", "slow-disk 0-2, flood 1-3"},
    {":bitflip nil|:bitflip nil|:throttle nil|:throttle nil|:heal nil|:heal nil",
     "bitflip 0-1!, throttle 2-5"},
    {":restart \"n1\"|:kill-and-restart nil", "restart \"n1\" 0-0!, kill 1-1!"},
    {"[\"ring\" :start] nil|[\"ring\" :stop] nil|nil nil", "ring 0-1"},
};

static void save_nemesis(const char *path, const char *records) {
    Text text = {0};
    for (const char *at = records; *at;) {
        size_t length = strcspn(at, "|"), f = *at == '[' ? strcspn(at, "]") + 1 : strcspn(at, " ");
        text_format(&text, "{:process :nemesis, :type :info, :f %.*s, :value%.*s}\n", (int)f, at,
                    (int)(length - f), at + f);
        at += length + (at[length] == '|');
    }
    save(path, text_string(&text));
    text_free(&text);
}

static void print_fault(const Values *values, const NemesisFault *fault, Text *text) {
    text_format(text, "%s%s ", text->length ? ", " : "", fault->name);
    if (fault->node != VALUE_ABSENT) {
        value_print(values, fault->node, text);
        text_add(text, " ");
    }
    text_format(text, "%u-", fault->start);
    if (fault->end != TIME_NEVER)
        text_format(text, "%u%s", fault->end, fault->is_one_off ? "!" : "");
}

static void each_convention_gives_its_faults(void **state) {
    (void)state;
    Faults faults = {0};
    for (size_t i = 0; i < LENGTH(examples); i++) {
        Batch batch = {0};
        Text found = {0};
        save_nemesis("nemesis.edn", examples[i].text);
        const History *history = fetched((const char *[]){"nemesis.edn"}, 1, 0, &batch);
        assert_true(find_faults(history, batch.values, &faults));
        for (size_t n = 0; n < faults.count; n++)
            print_fault(batch.values, &faults.items[n], &found);
        if (strcmp(text_string(&found), examples[i].expected) != 0)
            fail_msg("%s gives %s", examples[i].text, text_string(&found));
        text_free(&found);
        batch_free(&batch);
    }
    ARRAY_FREE(faults);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(each_convention_gives_its_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
