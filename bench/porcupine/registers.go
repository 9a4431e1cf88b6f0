package main

import (
	"fmt"
	"hash/maphash"
	"strconv"
	"strings"

	"github.com/anishathalye/porcupine"
)

const unwritten = -1 // the benchmarks' values are not negative

type registerInput struct {
	conditional bool // needs the state to be `expected`
	crashed     bool
	expected    int
	next        any // boxed once here, and not at every step
}

var registerSpecification = porcupine.Model{
	Init: func() any { return unwritten },
	Step: func(state, input, _ any) (bool, any) {
		in := input.(*registerInput)
		if in.conditional && state.(int) != in.expected {
			return in.crashed, state // a crashed cas may have been refused
		}
		return true, in.next
	},
	Equal: func(a, b any) bool { return a.(int) == b.(int) },
	Hash:  func(state any) uint64 { return uint64(state.(int)) * golden },
}

func encodeRegister(f, value string, crashed bool) (any, error) {
	switch f {
	case ":read":
		if crashed || value == "nil" { // Jepsen's rule: a read of nil matches every state
			return nil, nil
		}
		seen, err := strconv.Atoi(value)
		return &registerInput{conditional: true, expected: seen, next: seen}, err
	case ":write":
		written, err := strconv.Atoi(value)
		return &registerInput{next: written}, err
	case ":cas":
		first, second := splitPair(value)
		if first == "nil" {
			first = strconv.Itoa(unwritten)
		}
		expected, err := strconv.Atoi(first)
		if err != nil {
			return nil, err
		}
		written, err := strconv.Atoi(second)
		return &registerInput{conditional: true, crashed: crashed, expected: expected, next: written}, err
	}
	return nil, fmt.Errorf("cas-register has no %s", f)
}

type kvInput struct {
	get, put bool // else it appends
	text     string
}

var kvSeed = maphash.MakeSeed()

var kvSpecification = porcupine.Model{
	Init: func() any { return "" },
	Step: func(state, input, _ any) (bool, any) {
		in := input.(*kvInput)
		switch {
		case in.get:
			return state.(string) == in.text, state
		case in.put:
			return true, in.text
		}
		return true, state.(string) + in.text
	},
	Equal: func(a, b any) bool { return a.(string) == b.(string) },
	Hash:  func(state any) uint64 { return maphash.String(kvSeed, state.(string)) },
}

func encodeKv(f, value string, crashed bool) (any, error) {
	if f != ":get" && f != ":put" && f != ":append" {
		return nil, fmt.Errorf("kv has no %s", f)
	}
	if f == ":get" && crashed {
		return nil, nil
	}
	return &kvInput{get: f == ":get", put: f == ":put", text: strings.Trim(value, `"`)}, nil
}
