package linsweep

import "reflect"

// A stateTable gives each state the number by which the library knows it. Equal states that get different
// numbers cost time, and never change a verdict.
type stateTable struct {
	states []any
	equal  func(a, b any) bool // the model's, or nil
	hash   func(state any) uint64

	plain    map[any]uint32    // for states that == compares, unless the model has a better way
	latest   map[uint64]uint32 // by hash: the last such state, plus one
	previous []uint32          // by state: the one before it with its hash, plus one
	// With no Hash, hashing by reflection costs more than a search that seldom backtracks would gain. So it
	// starts only when there are so many states.
	hashesFrom int
}

// Up to so many states, a new one is compared with each. That finds out a model that has no more.
const fewStates = 16

func newStateTable(spec *specification, operations int) *stateTable {
	table := &stateTable{equal: spec.Equal, hash: spec.Hash, latest: map[uint64]uint32{}}
	if table.hash == nil {
		table.hash, table.hashesFrom = hashContents, 2*operations
	}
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

func (table *stateTable) add(state any) uint32 {
	table.states = append(table.states, state)
	return uint32(len(table.states) - 1)
}

func (table *stateTable) is(number uint32, state any) bool {
	known := table.states[number]
	if _, ok := known.(severalStates); ok {
		return false
	}
	if table.equal == nil {
		return reflect.DeepEqual(known, state)
	}
	return table.equal(known, state)
}

func (table *stateTable) number(state any) uint32 {
	if table.plain == nil || !isPlain(state) {
		return table.numberByEqual(state)
	}
	number, ok := table.plain[state]
	if !ok && table.equal == nil {
		number = table.add(state)
	} else if !ok {
		number = table.numberByEqual(state)
	}
	if !ok {
		table.plain[state] = number
	}
	return number
}

func (table *stateTable) numberByEqual(state any) uint32 {
	if len(table.states) <= fewStates {
		for number := range table.states {
			if table.is(uint32(number), state) {
				return uint32(number)
			}
		}
	} else if len(table.states) >= table.hashesFrom {
		return table.numberByHash(state)
	}
	return table.add(withoutSpareCapacity(state))
}

func (table *stateTable) numberByHash(state any) uint32 {
	for len(table.previous) < len(table.states) {
		var hash uint64
		known := table.states[len(table.previous)]
		if _, ok := known.(severalStates); !ok {
			hash = table.hash(known)
		}
		table.link(hash)
	}
	hash := table.hash(state)
	for next := table.latest[hash]; next > 0; next = table.previous[next-1] {
		if table.is(next-1, state) {
			return next - 1
		}
	}
	table.link(hash)
	return table.add(withoutSpareCapacity(state))
}

// link gives the first state that has no hash this one.
func (table *stateTable) link(hash uint64) {
	table.previous = append(table.previous, table.latest[hash])
	table.latest[hash] = uint32(len(table.previous))
}
