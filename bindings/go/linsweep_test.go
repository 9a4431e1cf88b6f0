package linsweep

import (
	"context"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

func TestAgreesWithPorcupine(t *testing.T) {
	for _, s := range systems {
		t.Run(s.name, func(t *testing.T) {
			random := rand.New(rand.NewSource(1))
			var histories [][]Operation
			var expected []CheckResult
			counts := map[CheckResult]int{}
			for i := 0; i < 400; i++ {
				history := s.run(random, random.Intn(60), 1+i%5, float64(i%3)*0.03)
				for changes := i % 4; changes > 0; changes-- {
					falsify(random, history)
				}
				want := porcupine.CheckOperationsTimeout(pure(s.model), history, 20*time.Millisecond)
				if want == Unknown {
					continue
				}
				histories, expected = append(histories, history), append(expected, want)
				counts[want]++
				if CheckOperations(s.model, history) != (want == Ok) || CheckEventsTimeout(s.model, asEvents(history), time.Hour) != want {
					t.Fatalf("history %d is %s: %v", i, want, history)
				}
			}
			// Enough copies for several chunks.
			for i, got := range CheckBatch(s.model, append(append(append(histories, histories...), histories...), histories...), 0) {
				if got != expected[i%len(expected)] {
					t.Fatalf("history %d of the batch is not %s", i, got)
				}
			}
			if counts[Ok] < 50 || counts[Illegal] < 50 {
				t.Errorf("too few of one verdict: %v", counts)
			}
		})
	}
}

// A put may store either of its values, and the register starts as any of several.
func TestNondeterministicModelsAgreeWithPorcupine(t *testing.T) {
	random, s := rand.New(rand.NewSource(2)), register("", 4)
	counts := map[bool]int{}
	for i := 0; i < 400; i++ {
		model := NondeterministicModel{
			Init: func() []any { return []any{-1, 0, 1}[:i%4] },
			Step: func(state, in, out any) []any {
				if in := in.(input); in.op == put {
					return []any{in.b, in.a}
				}
				if ok, next := s.model.Step(state, in, out); ok {
					return []any{next}
				}
				return nil
			},
		}
		history := s.run(random, random.Intn(30), 1+i%5, 0.05)
		falsify(random, history)
		want := porcupine.CheckOperations(model.ToModel(), history)
		counts[want]++
		if CheckOperations(model, history) != want || CheckEvents(model.ToModel(), asEvents(history)) != want {
			t.Fatalf("history %d is %v: %v", i, want, history)
		}
	}
	if counts[true] < 50 || counts[false] < 50 {
		t.Errorf("too few of one verdict: %v", counts)
	}
}

// withStaleRead ends a register's history with a read of a value that was written once, and then overwritten.
func withStaleRead(history []Operation) []Operation {
	end := 100 * int64(len(history))
	for i, in := range []input{{op: put, a: 7}, {op: put, a: 0}, {op: get}} {
		history = append(history, Operation{Input: in, Call: end + 2*int64(i), Return: end + 2*int64(i) + 1, Output: output{result: 7 * (i / 2)}})
	}
	return history
}

func TestDecidesManyClientsAndTimeouts(t *testing.T) {
	random, s := rand.New(rand.NewSource(3)), register("", 5)
	for _, clients := range []int{10, 30} {
		for i := 0; i < 5; i++ {
			history := s.run(random, 1000, clients, 0.05)
			if got := CheckOperationsTimeout(s.model, history, time.Minute); got != Ok {
				t.Errorf("%d clients: a correct run is %s", clients, got)
			}
			if got := CheckOperationsTimeout(s.model, withStaleRead(history), time.Minute); got != Illegal {
				t.Errorf("%d clients: a stale read is %s", clients, got)
			}
		}
	}
}

// hopeless has 40 different additions open at once, and then a false read.
func hopeless(key int) (history []Operation) {
	for i := 0; i < 40; i++ {
		history = append(history, Operation{Input: input{op: put, key: key, a: 1 << i}, Return: 1, Output: output{}})
	}
	return append(history, Operation{Input: input{key: key}, Call: 2, Return: 3, Output: output{result: -1}})
}

func TestATimeoutGivesUnknown(t *testing.T) {
	model := counter().model
	if got := CheckOperationsTimeout(model, hopeless(0), 50*time.Millisecond); got != Unknown {
		t.Errorf("got %s", got)
	}
	if got := CheckBatch(model, [][]Operation{hopeless(0), nil}, 50*time.Millisecond); got[0] != Unknown || got[1] != Ok {
		t.Errorf("got %s", got)
	}
	model.StepContext = func(ctx context.Context, _, _, _ any) (bool, any) {
		<-ctx.Done()
		return false, nil
	}
	if got := CheckOperationsTimeout(model, hopeless(0)[:1], 10*time.Millisecond); got != Unknown {
		t.Errorf("a step that gave up made the history %s", got)
	}
}

func TestAHardPartitionDoesNotHideAnIllegalOne(t *testing.T) {
	model := counter().model
	model.Partition = partitioned().model.Partition
	if CheckOperations(model, append(hopeless(0), hopeless(1)[40:]...)) {
		t.Error("it passed")
	}
}

func panicOf(run func()) (value any) {
	defer func() { value = recover() }()
	run()
	return nil
}

func TestAPanicReachesTheCaller(t *testing.T) {
	increments := make([]Operation, 3)
	for i := range increments {
		increments[i] = Operation{Call: 2 * int64(i), Return: 2*int64(i) + 1}
	}
	model := Model{Init: func() any { return 0 }, Step: func(state, _, _ any) (bool, any) {
		if state == 2 {
			panic("too high")
		}
		return true, state.(int) + 1
	}}
	if !CheckOperations(model, increments[:2]) {
		t.Error("a state that no order reaches changed the verdict")
	}
	for _, run := range []func(){
		func() { CheckOperations(model, increments) },
		func() { CheckBatch(model, [][]Operation{increments}, 0) },
	} {
		if got, _ := panicOf(run).(StepPanic); got.Value != "too high" || !strings.Contains(got.Error(), "linsweep_test.go") {
			t.Errorf("got %v", got)
		}
	}
}

func TestAMalformedHistoryHasNoVerdict(t *testing.T) {
	model := counter().model
	for message, run := range map[string]func(){
		"operation 0 returns before": func() { CheckOperations(model, []Operation{{Call: 2, Return: 1}}) },
		"Id 4 never returns":         func() { CheckEvents(model, []Event{{Kind: CallEvent, Id: 4}}) },
		"Id 5 are not a call":        func() { CheckEvents(model, []Event{{Kind: ReturnEvent, Id: 5}}) },
	} {
		if got := fmt.Sprint(panicOf(run)); !strings.Contains(got, message) {
			t.Errorf("got %q, not %q", got, message)
		}
	}
}

func TestAppendingToAFieldOfTheStateCopiesIt(t *testing.T) {
	type log struct{ items []int }
	state := withoutSpareCapacity(log{make([]int, 1, 4)}).(log)
	if first, second := append(state.items, 1), append(state.items, 2); first[1] == second[1] {
		t.Error("two successors share an item")
	}
}

type recorder struct{ failures []string }

func (*recorder) Helper()      {}
func (*recorder) Name() string { return "TestStore/../a case" }
func (r *recorder) Errorf(format string, arguments ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, arguments...))
}

func TestAnAssertionExplainsAndWritesThePage(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "pages")
	t.Setenv("LINSWEEP_PAGES", folder)
	s := partitioned()
	s.model.DescribeState = func(state any) string { return fmt.Sprintf("<%d>", state) }
	s.model.DescribeOperation = func(in, out any) string {
		return fmt.Sprintf("<op%d> -> %d", in.(input).op, out.(output).result)
	}
	history := s.run(rand.New(rand.NewSource(4)), 1000, 5, 0)
	var r recorder
	if !AssertOperations(t, s.model, history, 0) || AssertEvents(&r, s.model, asEvents(withStaleRead(history)), 0) {
		t.Fatal("an assertion gave the wrong answer")
	}
	pages, _ := filepath.Glob(filepath.Join(folder, "TestStore_a_case-*.html"))
	if len(pages) != 1 || len(r.failures) != 1 {
		t.Fatalf("pages: %v, failures: %v", pages, r.failures)
	}
	for _, part := range []string{"partition 0", "<op0> -> 7", "only this state:\n  <0>", "This operation fails", pages[0]} {
		if !strings.Contains(r.failures[0], part) {
			t.Errorf("no %q in:\n%s", part, r.failures[0])
		}
	}
	if page, _ := os.ReadFile(pages[0]); !strings.Contains(string(page), "&lt;op0&gt;") || strings.Contains(string(page), "<op0>") {
		t.Error("the page does not have the description as text")
	}
}
