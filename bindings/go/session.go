package linsweep

// #cgo pkg-config: linsweep
// #include "bridge.h"
import "C"

import (
	"context"
	"runtime"
	"runtime/cgo"
	"strconv"
	"time"
	"unsafe"
)

type verdict uint8

const (
	outOfTime   verdict = C.OUT_OF_TIME
	outOfMemory verdict = C.OUT_OF_MEMORY
	valid       verdict = C.IS_VALID
	invalid     verdict = C.IS_INVALID
)

type settings struct {
	operations     int           // in all, to size tables by
	timeout        time.Duration // for each partition; 0 is none
	stopsAtInvalid bool          // the partitions after the first invalid one are left outOfTime
	hasOneCore     bool
}

type call struct{ input, output any }

// A session is one of the library's checkers, with the Go values that it knows by number. The library makes
// one callback at a time.
type session struct {
	ctx        context.Context
	spec       *specification
	states     *stateTable
	operations []call
	numbers    map[call]uint32 // so that equal operations share their steps; nil where states differ by origin
	next       []any           // scratch space for a step
	lastPanic  StepPanic

	handle  cgo.Handle
	checker *C.linsweep_checker
	batch   *C.linsweep_batch
}

func openSession(ctx context.Context, spec *specification, how settings) *session {
	s := &session{ctx: ctx, spec: spec, states: newStateTable(spec, how.operations)}
	s.operations = make([]call, 0, how.operations)
	if !s.states.usesOrigin {
		s.numbers = make(map[call]uint32, how.operations)
	}
	s.handle = cgo.NewHandle(s)
	s.openChecker(how)
	if s.batch = C.linsweep_batch_new(); s.batch == nil {
		panic("linsweep: out of memory")
	}
	return s
}

func (s *session) close() {
	C.linsweep_batch_free(s.batch)
	C.linsweep_checker_free(s.checker)
	s.handle.Delete()
}

// cString is for an argument that the library does not keep.
func cString(text string) *C.char { return (*C.char)(unsafe.Pointer(&append([]byte(text), 0)[0])) }

func (s *session) require(status C.linsweep_status, reason *C.linsweep_error) {
	switch {
	case status == C.LINSWEEP_MODEL_FAILED && s.ctx.Err() == nil:
		panic(s.lastPanic)
	case status != C.LINSWEEP_OK && status != C.LINSWEEP_CANCELLED && status != C.LINSWEEP_MODEL_FAILED:
		panic("linsweep: " + C.GoString(&reason.message[0]))
	}
}

// It keeps to the host, since OpenCL drivers install signal handlers that Go's runtime does not allow.
func (s *session) openChecker(how settings) {
	options := C.linsweep_options_new()
	if options == nil {
		panic("linsweep: out of memory")
	}
	defer C.linsweep_options_free(options)
	cores := runtime.GOMAXPROCS(0)
	if how.hasOneCore {
		cores = 1
	}
	var reason C.linsweep_error
	for _, option := range [][2]string{
		{"device", "host"},
		{"jobs", strconv.Itoa(cores)},
		{"timeout", strconv.FormatFloat(how.timeout.Seconds(), 'f', -1, 64)},
	} {
		s.require(C.linsweep_options_set(options, cString(option[0]), cString(option[1]), &reason), &reason)
	}
	var checker *C.linsweep_checker
	s.require(C.bridge_checker(options, C.uintptr_t(s.handle), &checker, &reason), &reason)
	s.checker = checker
}

func (s *session) number(operation call) uint32 {
	number := uint32(len(s.operations))
	if s.numbers != nil && isWorthSharing(operation.input) && isWorthSharing(operation.output) {
		if known, ok := s.numbers[operation]; ok {
			return known
		}
		s.numbers[operation] = number
	}
	s.operations = append(s.operations, operation)
	return number
}

// A history whose ClientIds are all 0 is taken to have none.
func (s *session) record(name string, history []Operation) {
	C.linsweep_next_history(s.batch, cString(name))
	count := len(history)
	if count == 0 {
		return
	}
	values, times := make([]C.linsweep_value, 2*count), make([]C.int64_t, 3*count)
	f, inputs := values[:count], values[count:]
	calls, returns, clients := times[:count], times[count:2*count], times[2*count:]
	step := C.linsweep_keyword(s.batch, cString("step"))
	var processes *C.int64_t
	for i := range history {
		operation := &history[i]
		f[i], inputs[i] = step, C.linsweep_value(C.LINSWEEP_NATURALS+s.number(call{operation.Input, operation.Output}))
		calls[i], returns[i], clients[i] = C.int64_t(operation.Call), C.int64_t(operation.Return), C.int64_t(operation.ClientId)
		if operation.ClientId != 0 {
			processes = &clients[0]
		}
	}
	C.bridge_add(s.batch, C.size_t(count), &f[0], &inputs[0], &calls[0], &returns[0], processes)
}

// cancelWithContext ends the checker's call once the context is done. The function that it returns waits until
// that can no longer happen.
func (s *session) cancelWithContext() (stop func()) {
	if s.ctx.Done() == nil {
		return func() {}
	}
	ended := make(chan struct{})
	go func() {
		select {
		case <-s.ctx.Done():
			C.linsweep_cancel(s.checker)
			<-ended
		case <-ended:
		}
	}()
	return func() { ended <- struct{}{} }
}

type work func(s *session, reason *C.linsweep_error) C.linsweep_status

// inSession does the work, and again if the table of states gives up.
func inSession(ctx context.Context, spec *specification, how settings, do work) {
	s := openSession(ctx, spec, how)
	defer s.close()
	stop := s.cancelWithContext()
	var reason C.linsweep_error
	status := do(s, &reason)
	stop()
	if s.states.hasGivenUp {
		spec.numbering.Store(int32(s.states.numbering) + 1)
		inSession(ctx, spec, how, do)
	} else {
		s.require(status, &reason)
	}
}

// Fewer operations than this are not worth threads, so their partitions go one at a time.
const operationsWorthThreads = 1 << 11

// decide gives each partition its verdict.
func decide(ctx context.Context, spec *specification, partitions [][]Operation, how settings) []verdict {
	verdicts := make([]verdict, len(partitions))
	for _, partition := range partitions {
		how.operations += len(partition)
	}
	atOnce := len(partitions)
	if how.stopsAtInvalid && how.operations < operationsWorthThreads {
		atOnce = 1
	}
	inSession(ctx, spec, how, func(s *session, reason *C.linsweep_error) (status C.linsweep_status) {
		for first := 0; first < len(partitions) && status == C.LINSWEEP_OK; first += atOnce {
			for _, partition := range partitions[first : first+atOnce] {
				s.record("", partition)
			}
			status = C.bridge_check(s.checker, s.batch, C.bool(how.stopsAtInvalid), (*C.uint8_t)(&verdicts[first]), reason)
		}
		return status
	})
	return verdicts
}

// explain checks a partition again, and returns the explanation as text and as a page.
func explain(spec *specification, partition []Operation, name string, timeout time.Duration) (text, page string) {
	spec.numbering.CompareAndSwap(int32(brieflyByOrigin), int32(byContents))
	inSession(context.Background(), spec, settings{operations: len(partition), timeout: timeout}, func(s *session, reason *C.linsweep_error) C.linsweep_status {
		s.record(name, partition)
		var explanation *C.linsweep_explanation
		status := C.linsweep_explain_batch(s.checker, s.batch, nil, &explanation, reason)
		if status == C.LINSWEEP_OK {
			text = C.GoString(C.linsweep_explanation_text(explanation, C.LINSWEEP_AS_TEXT))
			page = C.GoString(C.linsweep_explanation_text(explanation, C.LINSWEEP_AS_HTML))
			C.linsweep_explanation_free(explanation)
		}
		return status
	})
	return text, page
}
