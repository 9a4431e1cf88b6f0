package main

import "github.com/anishathalye/porcupine"

// A model turns an operation's function and EDN value into an input for its specification. The input is nil
// for an operation that every state accepts and none is changed by.
//
// A crashed operation returns at the end of time and accepts every state. Placed last, it is as good as one
// that never took effect.
type model struct {
	specification porcupine.Model
	encode        func(f, value string, crashed bool) (any, error)
}

// Substeps are the inputs of an operation that is not atomic. Each becomes an operation of its own over the
// same interval, and the specification keeps them in order.
type substeps []any

var models = map[string]model{
	"cas-register":       {registerSpecification, encodeRegister},
	"kv":                 {kvSpecification, encodeKv},
	"counter":            {counterSpecification, encodeCounter},
	"fifo-queue":         {queueSpecification(stepFifo), encodeContainer},
	"unordered-queue":    {queueSpecification(stepUnordered), encodeContainer},
	"priority-queue":     {queueSpecification(stepPriority), encodeContainer},
	"stack":              {stackSpecification, encodeContainer},
	"multi-register":     {registersSpecification, encodeAtomic},
	"snapshot-isolation": {registersSpecification, encodeIsolated},
	"list-append":        {listsSpecification, encodeListTransaction},
}

const golden = 0x9e3779b97f4a7c15

// mix is the hash of a sequence, given that of all but its last word.
func mix(hash uint64, word int) uint64 {
	hash = (hash + uint64(word) + 1) * golden
	return hash ^ hash>>32
}
