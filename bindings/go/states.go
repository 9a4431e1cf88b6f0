package linsweep

import "reflect"

// A stateTable gives each state the number by which the library knows it. Equal states that get different
// numbers cost time, and never change a verdict.
//
// Porcupine calls Equal only on states that the same operations have led to, so a model's Equal may ignore
// whatever those settle, such as their count. A table can do the same, and number states by their origin. But
// the library's search is far stronger if a number stands for a state's contents, however those came about.
// When a table's way does not suit, it gives up, and the check starts again in the next.
type stateTable struct {
	spec       *specification
	states     []knownState
	numbering  numbering
	usesOrigin bool
	mostStates int // at which brieflyByOrigin next considers giving up
	hasGivenUp bool

	byValue map[any]uint32    // for contents that == compares
	latest  map[uint64]uint32 // by key, which is the Hash plus the origin's: the last such state, plus one
	surplus []int32           // by operation, for isSameOrigin; all zero between its calls
}

type numbering int32

const (
	// This is the cheapest for a model with Equal. It gives up if the history is not easy, and the next would suit.
	brieflyByOrigin numbering = iota
	// This gives up if Equal is seen to ignore anything, or if there are many states and no way to look them up.
	byContents
	byOrigin
)

// An origin is the operations that led to a state: the last one, and those of the state that it was taken in.
type origin struct {
	from, operation uint32
	hash            uint64 // a sum over them all
}

type knownState struct {
	value    any
	origin   origin
	previous uint32 // the state before it with its key, plus one
}

const (
	// Up to so many states, one with no Hash is compared with each.
	fewStates = 16
	// An easy history comes to no more states than this for each operation.
	easyStatesPerOperation = 16
)

func newStateTable(spec *specification, operations int) *stateTable {
	initial := spec.Init()
	table := &stateTable{
		spec:       spec,
		states:     make([]knownState, 0, operations),
		numbering:  numbering(spec.numbering.Load()),
		mostStates: easyStatesPerOperation * operations,
	}
	if table.numbering == brieflyByOrigin && (spec.Equal == nil || (len(initial) == 1 && isScalar(initial[0]))) {
		table.numbering = byContents
	}
	if table.usesOrigin = table.numbering != byContents; table.usesOrigin {
		table.latest, table.surplus = make(map[uint64]uint32, operations), make([]int32, operations)
	} else {
		table.byValue, table.latest = map[any]uint32{}, map[uint64]uint32{}
	}
	if len(initial) == 1 {
		table.number(initial[0], origin{})
	} else {
		several := severalStates{}
		for _, state := range initial {
			several.states = append(several.states, withoutSpareCapacity(state))
		}
		table.add(knownState{value: several})
	}
	return table
}

// successor numbers a state that an operation has made of another. Most reads return the very state.
func (table *stateTable) successor(from, operation uint32, state any) uint32 {
	known := &table.states[from]
	if table.usesOrigin {
		return table.number(state, origin{from, operation, known.origin.hash + scatter(operation)})
	}
	if isSameInMemory(known.value, state) {
		return from
	}
	return table.number(state, origin{})
}

// scatter is the mixing function of SplitMix64.
func scatter(number uint32) uint64 {
	bits := (uint64(number) + 1) * 0x9e3779b97f4a7c15
	bits = (bits ^ bits>>30) * 0xbf58476d1ce4e5b9
	bits = (bits ^ bits>>27) * 0x94d049bb133111eb
	return bits ^ bits>>31
}

func (table *stateTable) number(state any, origin origin) uint32 {
	asksEqual := table.spec.Equal != nil && !isScalar(state)
	if table.usesOrigin || (asksEqual && (table.spec.Hash != nil || isPointer(state))) || !isPlain(state) {
		return table.numberByEqual(state, origin)
	}
	number, ok := table.byValue[state]
	if ok {
		return number
	}
	if asksEqual && len(table.states) < fewStates {
		number = table.numberByEqual(state, origin)
	} else {
		number = table.add(knownState{value: state})
	}
	table.byValue[state] = number
	return number
}

func (table *stateTable) numberByEqual(state any, origin origin) uint32 {
	key := origin.hash
	if table.spec.Hash != nil {
		key += table.spec.Hash(state)
	}
	latest := table.latest[key]
	for next := latest; next > 0; next = table.states[next-1].previous {
		known := &table.states[next-1]
		if known.origin.hash != origin.hash || !table.areEqual(known.value, state) {
			continue
		}
		if table.usesOrigin && next > 1 && table.isSameOrigin(known.origin, origin) || reflect.DeepEqual(known.value, state) {
			return next - 1
		}
		table.hasGivenUp = table.hasGivenUp || !table.usesOrigin
	}
	if table.numbering == byContents && table.spec.Hash == nil && len(table.states) >= fewStates {
		table.hasGivenUp = true
	} else if table.numbering == brieflyByOrigin && len(table.states) > table.mostStates {
		table.hasGivenUp = table.wouldMergeByContents()
		table.mostStates *= 4
	}
	table.latest[key] = uint32(len(table.states)) + 1
	return table.add(knownState{withoutSpareCapacity(state), origin, latest})
}

// isSameOrigin compares the operations of two origins, back to the state where their paths part.
func (table *stateTable) isSameOrigin(a, b origin) bool {
	walk := func(visit func(a, b uint32)) (meet bool) {
		for a, b := a, b; ; a, b = table.states[a.from].origin, table.states[b.from].origin {
			visit(a.operation, b.operation)
			if a.from == b.from || a.from == 0 || b.from == 0 {
				return a.from == b.from
			}
		}
	}
	surplus := table.surplus
	isSame := walk(func(a, b uint32) { surplus[a]++; surplus[b]-- })
	walk(func(a, b uint32) {
		isSame = isSame && surplus[a] == 0 && surplus[b] == 0
		surplus[a], surplus[b] = 0, 0
	})
	return isSame
}

// wouldMergeByContents reports whether that numbering would need under a quarter as many states.
func (table *stateTable) wouldMergeByContents() bool {
	trial := stateTable{spec: table.spec, numbering: byContents, byValue: map[any]uint32{}, latest: map[uint64]uint32{}}
	for _, known := range table.states[1:] {
		if trial.number(known.value, origin{}); trial.hasGivenUp || len(trial.states) > len(table.states)/4 {
			return false
		}
	}
	return true
}

func (table *stateTable) areEqual(a, b any) bool {
	if table.spec.Equal == nil {
		return reflect.DeepEqual(a, b)
	}
	return table.spec.Equal(a, b)
}

func (table *stateTable) add(state knownState) uint32 {
	table.states = append(table.states, state)
	return uint32(len(table.states) - 1)
}
