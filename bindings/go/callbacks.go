package linsweep

// #include "bridge.h"
import "C"

import (
	"fmt"
	"runtime/cgo"
	"runtime/debug"
	"unsafe"
)

// A StepPanic is what a check panics with if the model did, which happens on another thread.
type StepPanic struct {
	Value any
	Stack []byte
}

func (p StepPanic) Error() string {
	return fmt.Sprintf("linsweep: the model panicked: %v\n\n%s", p.Value, p.Stack)
}

//export goStep
func goStep(handle C.uintptr_t, state, operation C.uint32_t, successors *C.linsweep_successors) (answer C.int64_t) {
	s := cgo.Handle(handle).Value().(*session)
	if s.states.hasGivenUp {
		return C.STEP_HAS_FAILED
	}
	defer func() {
		if answer == C.STEP_HAS_FAILED {
			s.lastPanic = StepPanic{recover(), debug.Stack()}
		}
	}()
	answer = C.STEP_HAS_FAILED
	call := &s.operations[operation]
	s.next = s.spec.step(s.ctx, s.states.states[state].value, call.input, call.output, s.next[:0])
	switch {
	case s.ctx.Err() != nil: // the step may have given up
		return C.STEP_HAS_FAILED
	case len(s.next) == 1:
		return C.int64_t(s.states.successor(uint32(state), uint32(operation), s.next[0]))
	}
	for _, next := range s.next {
		C.linsweep_add_successor(successors, C.linsweep_state(s.states.successor(uint32(state), uint32(operation), next)))
	}
	return C.STEP_IS_ANSWERED
}

//export goDescribeState
func goDescribeState(handle C.uintptr_t, state C.uint32_t, buffer *C.char, size C.size_t) {
	s := cgo.Handle(handle).Value().(*session)
	describe(buffer, size, func() string { return s.spec.describeState(s.states.states[state].value) })
}

//export goDescribeOperation
func goDescribeOperation(handle C.uintptr_t, operation C.uint32_t, buffer *C.char, size C.size_t) {
	s := cgo.Handle(handle).Value().(*session)
	call := &s.operations[operation]
	describe(buffer, size, func() string { return s.spec.DescribeOperation(call.input, call.output) })
}

// A description that panics says so in its place, as in package fmt.
func describe(buffer *C.char, size C.size_t, description func() string) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(buffer)), size)
	write := func(text string) { bytes[copy(bytes[:size-1], text)] = 0 }
	defer func() {
		if value := recover(); value != nil {
			write(fmt.Sprintf("(PANIC=%v)", value))
		}
	}()
	write(description())
}
