package linsweep

import "reflect"

// A stateTable gives each state the number by which the library knows it. Equal states that get different
// numbers cost time, and never change a verdict.
type stateTable struct {
	spec   *specification
	states []any

	plain    map[any]uint32    // for states that == compares; nil if the model has both Equal and Hash
	latest   map[uint64]uint32 // by hash: the last such state, plus one
	previous []uint32          // by state: the one before it with its hash, plus one

	// For a model that has no Hash.
	hasher     hasher
	collisions int
	operations int
}

const (
	// Up to so many states, a new one is also compared with each, in case Equal is true of different contents.
	fewStates = 16
	// Hashing a state of more parts costs more than a search that seldom backtracks would gain. So it waits
	// until there are as many states as operations.
	mostPartsAtFirst = 64
	// So many unequal states with one hash show that the order of items matters.
	mostCollisions = 16
)

func newStateTable(spec *specification, operations int) *stateTable {
	table := &stateTable{spec: spec, latest: map[uint64]uint32{}, operations: operations}
	if spec.Hash == nil || spec.Equal == nil {
		table.plain = map[any]uint32{}
	}
	if initial := spec.Init(); len(initial) == 1 {
		table.number(initial[0])
	} else {
		several := severalStates{}
		for _, state := range initial {
			several.states = append(several.states, withoutSpareCapacity(state))
		}
		table.add(several)
	}
	return table
}

// successor is number, for a state that a step has made of another. Most reads return the very state.
func (table *stateTable) successor(from uint32, state any) uint32 {
	if isSameInMemory(table.states[from], state) {
		return from
	}
	return table.number(state)
}

func (table *stateTable) number(state any) uint32 {
	if table.plain == nil || !isPlain(state) {
		return table.numberByEqual(state)
	}
	number, ok := table.plain[state]
	if ok {
		return number
	}
	if table.spec.Equal == nil {
		number = table.add(state)
	} else {
		number = table.numberByEqual(state)
	}
	table.plain[state] = number
	return number
}

func (table *stateTable) numberByEqual(state any) uint32 {
	areFew := len(table.states) <= fewStates
	if !areFew && table.hasher.parts > mostPartsAtFirst && len(table.states) < table.operations {
		return table.add(withoutSpareCapacity(state))
	}
	table.hashKnownStates()
	hash := table.hash(state)
	for next := table.latest[hash]; next > 0; next = table.previous[next-1] {
		if table.is(next-1, state) {
			return next - 1
		}
		table.collisions++
	}
	for number := 0; areFew && number < len(table.states); number++ {
		if table.is(uint32(number), state) {
			return uint32(number)
		}
	}
	table.link(hash)
	return table.add(withoutSpareCapacity(state))
}

func (table *stateTable) add(state any) uint32 {
	table.states = append(table.states, state)
	return uint32(len(table.states) - 1)
}

func (table *stateTable) is(number uint32, state any) bool {
	known := table.states[number]
	if _, ok := known.(severalStates); ok {
		return false
	}
	if table.spec.Equal == nil {
		return reflect.DeepEqual(known, state)
	}
	return table.spec.Equal(known, state)
}

func (table *stateTable) hash(state any) uint64 {
	if _, ok := state.(severalStates); ok || table.spec.Hash == nil {
		return table.hasher.state(state)
	}
	return table.spec.Hash(state)
}

func (table *stateTable) hashKnownStates() {
	if table.spec.Hash == nil && table.collisions > mostCollisions && !table.hasher.heedsOrder {
		table.hasher.heedsOrder, table.latest, table.previous = true, map[uint64]uint32{}, nil
	}
	for _, known := range table.states[len(table.previous):] {
		table.link(table.hash(known))
	}
}

// link gives the first state that has no hash this one.
func (table *stateTable) link(hash uint64) {
	table.previous = append(table.previous, table.latest[hash])
	table.latest[hash] = uint32(len(table.previous))
}
