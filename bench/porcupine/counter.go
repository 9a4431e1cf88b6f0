package main

import (
	"fmt"
	"strconv"

	"github.com/anishathalye/porcupine"
)

type counterInput struct {
	read   bool // else it adds
	number int
}

var counterSpecification = porcupine.Model{
	Init: func() any { return 0 },
	Step: func(state, input, _ any) (bool, any) {
		in := input.(*counterInput)
		if in.read {
			return state.(int) == in.number, state
		}
		return true, state.(int) + in.number
	},
	Equal: func(a, b any) bool { return a.(int) == b.(int) },
	Hash:  func(state any) uint64 { return uint64(state.(int)) * golden },
}

func encodeCounter(f, value string, crashed bool) (any, error) {
	if f != ":add" && f != ":read" {
		return nil, fmt.Errorf("counter has no %s", f)
	}
	if f == ":read" && crashed {
		return nil, nil
	}
	number, err := strconv.Atoi(value)
	return &counterInput{read: f == ":read", number: number}, err
}
