package linsweep

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
)

// A specification is either kind of model, with its defaults filled in. Equal and Hash may still be nil.
type specification struct {
	NondeterministicModel
	// step appends the states that an operation can leave.
	step func(ctx context.Context, state, input, output any, next []any) []any
	// numbering is the first way to number states that no stateTable has given up.
	numbering *atomic.Int32
}

// severalStates is the initial state of a model that does not have exactly one.
type severalStates struct{ states []any }

func specify[M AnyModel](model M) *specification {
	var spec specification
	switch model := any(model).(type) {
	case Model:
		spec = deterministic(model)
	case NondeterministicModel:
		spec = nondeterministic(model)
	}
	spec.numbering = new(atomic.Int32)
	if spec.DescribeOperation == nil {
		spec.DescribeOperation = func(input, output any) string { return fmt.Sprintf("%v -> %v", input, output) }
	}
	if spec.DescribeState == nil {
		spec.DescribeState = func(state any) string { return fmt.Sprint(state) }
	}
	return &spec
}

func deterministic(model Model) specification {
	return specification{
		NondeterministicModel: NondeterministicModel{
			Partition:         model.Partition,
			PartitionEvent:    model.PartitionEvent,
			Init:              func() []any { return []any{model.Init()} },
			Equal:             model.Equal,
			Hash:              model.Hash,
			DescribeOperation: model.DescribeOperation,
			DescribeState:     model.DescribeState,
		},
		step: func(ctx context.Context, state, input, output any, next []any) []any {
			var ok bool
			if model.StepContext != nil {
				ok, state = model.StepContext(ctx, state, input, output)
			} else {
				ok, state = model.Step(state, input, output)
			}
			if ok {
				return append(next, state)
			}
			return next
		},
	}
}

func nondeterministic(model NondeterministicModel) specification {
	return specification{NondeterministicModel: model, step: func(ctx context.Context, state, input, output any, next []any) []any {
		states := []any{state}
		if several, ok := state.(severalStates); ok {
			states = several.states
		}
		for _, state := range states {
			if model.StepContext != nil {
				next = append(next, model.StepContext(ctx, state, input, output)...)
			} else {
				next = append(next, model.Step(state, input, output)...)
			}
		}
		return next
	}}
}

func (spec *specification) describeState(state any) string {
	several, ok := state.(severalStates)
	if !ok {
		return spec.DescribeState(state)
	}
	var descriptions []string
	for _, state := range several.states {
		descriptions = append(descriptions, spec.DescribeState(state))
	}
	return "one of " + strings.Join(descriptions, ", ")
}

func (spec *specification) splitOperations(history []Operation) [][]Operation {
	for i := range history {
		if history[i].Return < history[i].Call {
			panic(fmt.Sprintf("linsweep: operation %d returns before it is called", i))
		}
	}
	if spec.Partition == nil {
		return [][]Operation{history}
	}
	return spec.Partition(history)
}

func (spec *specification) splitEvents(history []Event) [][]Operation {
	if spec.PartitionEvent == nil {
		return [][]Operation{pair(history)}
	}
	var partitions [][]Operation
	for _, events := range spec.PartitionEvent(history) {
		partitions = append(partitions, pair(events))
	}
	return partitions
}

// pair makes an operation of each call and its return, with their positions for times.
func pair(events []Event) []Operation {
	operations := make([]Operation, 0, len(events)/2)
	open := map[int]int{}
	for position, event := range events {
		index, isOpen := open[event.Id]
		switch {
		case event.Kind == CallEvent && !isOpen:
			open[event.Id] = len(operations)
			operations = append(operations, Operation{ClientId: event.ClientId, Input: event.Value, Call: int64(position)})
		case event.Kind == ReturnEvent && isOpen:
			delete(open, event.Id)
			operations[index].Output, operations[index].Return = event.Value, int64(position)
		default:
			panic(fmt.Sprintf("linsweep: the events with Id %d are not a call and then its return", event.Id))
		}
	}
	for id := range open {
		panic(fmt.Sprintf("linsweep: the call with Id %d never returns; give it a return after all others", id))
	}
	return operations
}
