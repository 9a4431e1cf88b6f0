package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/anishathalye/porcupine"
)

// mostKeys lets a state be an array, which is copied in one allocation. No benchmark has more.
const mostKeys = 16

type microOp struct {
	writes bool // or appends
	key    int
	values []int // none for a read of nil
}

// parseTransaction reads "[[:r 0 1] [:append 1 2] [:r 1 [1 2]]]". A crashed transaction's reads are left out.
func parseTransaction(f, value string, crashed bool) ([]microOp, error) {
	if f != ":txn" {
		return nil, fmt.Errorf("a transaction is not %s", f)
	}
	var ops []microOp
	for _, text := range strings.Split(value, "[:")[1:] {
		words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("[] ", c) })
		var numbers []int
		for _, word := range words[1:] {
			if number, err := strconv.Atoi(word); err == nil {
				numbers = append(numbers, number)
			} else if word != "nil" {
				return nil, err
			}
		}
		if len(numbers) == 0 || numbers[0] < 0 || numbers[0] >= mostKeys {
			return nil, fmt.Errorf("a key must be from 0 to %d, in %s", mostKeys-1, value)
		}
		if op := (microOp{words[0][0] != 'r', numbers[0], numbers[1:]}); op.writes || !crashed {
			ops = append(ops, op)
		}
	}
	return ops, nil
}

// ---- multi-register and snapshot-isolation ----

type cell struct{ key, value int32 }

// A transaction as others see it: what it reads from outside, and its last write of each key.
type transaction struct {
	reads, writes []cell
	impossible    bool // it contradicts its own write
	crashed       bool
	keys          uint16       // a bit for each that it writes
	snapshot      *transaction // in a commit: the step before it
	locks         bool         // in a snapshot: it only locks the keys that its commit will write
}

// Registers are immutable. Under snapshot isolation, two writers of a key never overlap between snapshot and
// commit, so a key has an owner in between. Most states have no owners, and no array of them.
type registers struct {
	values [mostKeys]int32
	hash   uint64 // the XOR of the cells' hashes
	locked uint16
	owners *owner
}

// The transactions that are between snapshot and commit, by their keys.
type owner struct {
	snapshot *transaction
	next     *owner
}

func (o *owner) with(t *transaction) *owner {
	if o == nil || t.keys < o.snapshot.keys {
		return &owner{t, o}
	}
	return &owner{o.snapshot, o.next.with(t)}
}

func (o *owner) without(t *transaction) (*owner, bool) {
	if o == nil {
		return nil, false
	}
	if o.snapshot == t {
		return o.next, true
	}
	if rest, found := o.next.without(t); found {
		return &owner{o.snapshot, rest}, true
	}
	return nil, false
}

func (r *registers) writing(cells []cell) *registers {
	next := *r
	for _, c := range cells {
		next.hash ^= mix(uint64(c.key)<<32, int(next.values[c.key])) ^ mix(uint64(c.key)<<32, int(c.value))
		next.values[c.key] = c.value
	}
	return &next
}

func stepRegisters(state, input, _ any) (bool, any) {
	r, t := state.(*registers), input.(*transaction)
	if t.snapshot != nil {
		owners, found := r.owners.without(t.snapshot)
		if !found {
			return false, state
		}
		next := r.writing(t.writes)
		next.locked, next.owners = r.locked&^t.keys, owners
		return true, next
	}
	for _, c := range t.reads {
		if r.values[c.key] != c.value {
			return false, state
		}
	}
	switch {
	case t.impossible || r.locked&t.keys != 0:
		return t.crashed, state
	case t.keys == 0:
		return true, state
	case t.locks:
		return true, &registers{r.values, r.hash, r.locked | t.keys, r.owners.with(t)}
	}
	return true, r.writing(t.writes)
}

// Porcupine compares states only where the same operations are done, and those settle who the owners are.
var registersSpecification = porcupine.Model{
	Init:  func() any { return &registers{} },
	Step:  stepRegisters,
	Equal: func(a, b any) bool { return a.(*registers).values == b.(*registers).values },
	Hash:  func(state any) uint64 { return state.(*registers).hash },
}

// A value is its number plus one, and nil is 0.
func reduce(ops []microOp, crashed, nilMatchesAll bool) *transaction {
	t := &transaction{crashed: crashed}
	var written [mostKeys]int32
	for _, op := range ops {
		c, bit := cell{key: int32(op.key)}, uint16(1)<<op.key
		if len(op.values) > 0 {
			c.value = int32(op.values[0]) + 1
		}
		switch {
		case op.writes:
			written[c.key], t.keys = c.value, t.keys|bit
		case c.value == 0 && nilMatchesAll:
		case t.keys&bit == 0:
			t.reads = append(t.reads, c)
		case written[c.key] != c.value:
			t.impossible = true
		}
	}
	for key, value := range written {
		if t.keys>>key&1 != 0 {
			t.writes = append(t.writes, cell{int32(key), value})
		}
	}
	return t
}

func (t *transaction) orNothing() any {
	if len(t.reads) == 0 && t.keys == 0 {
		return nil
	}
	return t
}

func encodeAtomic(f, value string, crashed bool) (any, error) {
	ops, err := parseTransaction(f, value, crashed)
	return reduce(ops, crashed, true).orNothing(), err
}

// A transaction that only reads, or only writes, loses nothing by taking its snapshot and its commit at once.
func encodeIsolated(f, value string, crashed bool) (any, error) {
	ops, err := parseTransaction(f, value, crashed)
	t := reduce(ops, crashed, false)
	if len(t.reads) == 0 || t.keys == 0 {
		return t.orNothing(), err
	}
	t.locks = true
	return substeps{t, &transaction{writes: t.writes, keys: t.keys, snapshot: t}}, err
}

// ---- list-append ----

type lists [mostKeys]*list

type listStep struct {
	key, item int
	appends   bool
	seen      *list // by a read
}

func stepLists(state, input, _ any) (bool, any) {
	next, changed := *state.(*lists), false
	for _, step := range *input.(*[]listStep) {
		if step.appends {
			next[step.key], changed = next[step.key].with(step.item), true
		} else if !next[step.key].equals(step.seen) {
			return false, state
		}
	}
	if !changed {
		return true, state
	}
	kept := next
	return true, &kept
}

var listsSpecification = porcupine.Model{
	Init: func() any { return &lists{} },
	Step: stepLists,
	Equal: func(a, b any) bool {
		for key, l := range a.(*lists) {
			if !l.equals(b.(*lists)[key]) {
				return false
			}
		}
		return true
	},
	Hash: func(state any) (hash uint64) {
		for _, l := range state.(*lists) {
			hash = hash*golden + l.digest()
		}
		return hash
	},
}

func encodeListTransaction(f, value string, crashed bool) (any, error) {
	ops, err := parseTransaction(f, value, crashed)
	if len(ops) == 0 {
		return nil, err
	}
	steps := make([]listStep, len(ops))
	for i, op := range ops {
		steps[i] = listStep{key: op.key, appends: op.writes}
		for _, item := range op.values {
			steps[i].item, steps[i].seen = item, steps[i].seen.with(item)
		}
	}
	return &steps, err
}
