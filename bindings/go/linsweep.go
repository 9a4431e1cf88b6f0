// Package linsweep checks Porcupine's models and histories with linsweep's search. It has Porcupine's names,
// so a test need only change its import:
//
//	import porcupine "linsweep"
//
// A model's functions must be pure, as Porcupine asks. A step may be tried on any state that the history's
// operations can reach in some order, and its answer is remembered. A panic in a step that the verdict
// depends on reaches the caller, as a [StepPanic].
package linsweep

import (
	"context"
	"time"

	"github.com/anishathalye/porcupine"
)

// These are Porcupine's own types.
type (
	Model                 = porcupine.Model
	NondeterministicModel = porcupine.NondeterministicModel
	Operation             = porcupine.Operation
	Event                 = porcupine.Event
	EventKind             = porcupine.EventKind
	CheckResult           = porcupine.CheckResult
)

// These are Porcupine's own constants. Unknown also means that the search ran out of memory.
const (
	CallEvent   = porcupine.CallEvent
	ReturnEvent = porcupine.ReturnEvent
	Ok          = porcupine.Ok
	Illegal     = porcupine.Illegal
	Unknown     = porcupine.Unknown
)

// AnyModel is either kind of model. A nondeterministic one is searched better as it is than after ToModel.
type AnyModel interface {
	Model | NondeterministicModel
}

// CheckOperations reports whether a history is linearizable. It panics if the search runs out of memory,
// since neither answer would be true.
func CheckOperations[M AnyModel](model M, history []Operation) bool {
	return isOk(CheckOperationsTimeout(model, history, 0))
}

// CheckOperationsTimeout checks a history for at most so long. A timeout of 0 is none.
func CheckOperationsTimeout[M AnyModel](model M, history []Operation, timeout time.Duration) CheckResult {
	result, _ := CheckOperationsVerbose(model, history, timeout)
	return result
}

// CheckOperationsVerbose also returns the means to explain the result, which costs nothing until it is used.
func CheckOperationsVerbose[M AnyModel](model M, history []Operation, timeout time.Duration) (CheckResult, LinearizationInfo) {
	spec := specify(model)
	return check(spec, spec.splitOperations(history), timeout)
}

// CheckEvents is [CheckOperations] for a history of events.
func CheckEvents[M AnyModel](model M, history []Event) bool {
	return isOk(CheckEventsTimeout(model, history, 0))
}

// CheckEventsTimeout is [CheckOperationsTimeout] for a history of events.
func CheckEventsTimeout[M AnyModel](model M, history []Event, timeout time.Duration) CheckResult {
	result, _ := CheckEventsVerbose(model, history, timeout)
	return result
}

// CheckEventsVerbose is [CheckOperationsVerbose] for a history of events.
func CheckEventsVerbose[M AnyModel](model M, history []Event, timeout time.Duration) (CheckResult, LinearizationInfo) {
	spec := specify(model)
	return check(spec, spec.splitEvents(history), timeout)
}

func isOk(result CheckResult) bool {
	if result == Unknown {
		panic("linsweep: the search ran out of memory; the forms with a timeout return Unknown instead")
	}
	return result == Ok
}

// One illegal partition settles a history, so a hard one must not hold up the others. While several are left,
// they take turns of growing length.
const (
	firstTurn  = 250 * time.Millisecond
	turnGrowth = 4
)

func check(spec *specification, partitions [][]Operation, timeout time.Duration) (CheckResult, LinearizationInfo) {
	ctx := context.Background()
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	result, info := Ok, LinearizationInfo{spec: spec, partitions: partitions, timeout: timeout}
	left := make([]int, len(partitions))
	for i := range left {
		left[i] = i
	}
	turn := firstTurn
	if share := timeout / time.Duration(2*len(left)+1); share > 0 && share < turn {
		turn = share
	}
	for ; len(left) > 0 && ctx.Err() == nil; turn *= turnGrowth {
		if len(left) == 1 {
			turn = 0
		}
		undecided := make([][]Operation, len(left))
		for i, index := range left {
			undecided[i] = partitions[index]
		}
		again := left[:0]
		for i, verdict := range decide(ctx, spec, undecided, settings{timeout: turn, stopsAtInvalid: true}) {
			switch verdict {
			case invalid:
				info.focus = left[i]
				return Illegal, info
			case outOfMemory:
				result, info.focus = Unknown, left[i]
			case outOfTime:
				again = append(again, left[i])
			}
		}
		left = again
	}
	if len(left) > 0 {
		result, info.focus = Unknown, left[0]
	}
	return result, info
}
