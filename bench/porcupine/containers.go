package main

import (
	"fmt"
	"sort"
	"strconv"

	"github.com/anishathalye/porcupine"
)

type containerAction int

const (
	add containerAction = iota
	remove
	findEmpty
	removeAny // a crashed removal
)

type containerInput struct {
	action containerAction
	item   int
}

func encodeContainer(f, value string, crashed bool) (any, error) {
	adds := f == ":enqueue" || f == ":push"
	switch {
	case !adds && f != ":dequeue" && f != ":pop":
		return nil, fmt.Errorf("a container has no %s", f)
	case !adds && crashed:
		return &containerInput{action: removeAny}, nil
	case !adds && value == "nil":
		return &containerInput{action: findEmpty}, nil
	}
	item, err := strconv.Atoi(value)
	if adds {
		return &containerInput{add, item}, err
	}
	return &containerInput{remove, item}, err
}

// A list is immutable, and shares its tail with the list that it was made from. The empty one is nil.
type list struct {
	last int
	rest *list
	hash uint64
}

func (l *list) digest() uint64 {
	if l == nil {
		return 0
	}
	return l.hash
}

func (l *list) with(item int) *list { return &list{item, l, mix(l.digest(), item)} }

func (l *list) equals(other *list) bool {
	for ; l != other; l, other = l.rest, other.rest {
		if l == nil || other == nil || l.hash != other.hash || l.last != other.last {
			return false
		}
	}
	return true
}

var stackSpecification = porcupine.Model{
	Init: func() any { return (*list)(nil) },
	Step: func(state, input, _ any) (bool, any) {
		stack, in := state.(*list), input.(*containerInput)
		switch {
		case in.action == add:
			return true, stack.with(in.item)
		case stack == nil:
			return in.action != remove, state
		}
		return in.action == removeAny || in.action == remove && in.item == stack.last, stack.rest
	},
	Equal: func(a, b any) bool { return a.(*list).equals(b.(*list)) },
	Hash:  func(state any) uint64 { return state.(*list).digest() },
}

// A queue is immutable. Its items are in the order in which they came, or else sorted.
type queue struct {
	items    []int
	removals int // of an unordered queue: crashed ones that have yet to choose their items
}

func (q *queue) inserting(place, item int) *queue {
	items := make([]int, len(q.items)+1)
	copy(items, q.items[:place])
	items[place] = item
	copy(items[place+1:], q.items[place:])
	return &queue{items, q.removals}
}

func (q *queue) deleting(place int) *queue {
	if place == 0 {
		return &queue{q.items[1:], q.removals}
	}
	items := append(make([]int, 0, len(q.items)-1), q.items[:place]...)
	return &queue{append(items, q.items[place+1:]...), q.removals}
}

func (q *queue) removeHead(in *containerInput) (bool, *queue) {
	if len(q.items) == 0 {
		return in.action != remove, q
	}
	if in.action == removeAny || in.action == remove && in.item == q.items[0] {
		return true, q.deleting(0)
	}
	return false, q
}

func stepFifo(q *queue, in *containerInput) (bool, *queue) {
	if in.action == add {
		return true, q.inserting(len(q.items), in.item)
	}
	return q.removeHead(in)
}

func stepPriority(q *queue, in *containerInput) (bool, *queue) {
	if in.action == add {
		return true, q.inserting(sort.SearchInts(q.items, in.item), in.item)
	}
	return q.removeHead(in)
}

// Only a removal that finds the queue empty needs a crashed one, which can wait until then to choose its item.
// That spares Porcupine a nondeterministic model, whose states are sets of states.
func stepUnordered(q *queue, in *containerInput) (bool, *queue) {
	place := sort.SearchInts(q.items, in.item)
	switch {
	case in.action == add:
		return true, q.inserting(place, in.item)
	case in.action == removeAny:
		return true, &queue{q.items, q.removals + 1}
	case in.action == remove && place < len(q.items) && q.items[place] == in.item:
		return true, q.deleting(place)
	case in.action == findEmpty && 0 < len(q.items) && len(q.items) <= q.removals:
		return true, &queue{nil, q.removals - len(q.items)}
	}
	return in.action == findEmpty && len(q.items) == 0, q
}

func equalInts(a, b []int) bool {
	if len(a) != len(b) {
		return false
	}
	for i, word := range a {
		if word != b[i] {
			return false
		}
	}
	return true
}

func queueSpecification(step func(*queue, *containerInput) (bool, *queue)) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return &queue{} },
		Step: func(state, input, _ any) (bool, any) { return step(state.(*queue), input.(*containerInput)) },
		Equal: func(a, b any) bool {
			return a.(*queue).removals == b.(*queue).removals && equalInts(a.(*queue).items, b.(*queue).items)
		},
		Hash: func(state any) uint64 {
			hash := uint64(state.(*queue).removals)
			for _, item := range state.(*queue).items {
				hash = mix(hash, item)
			}
			return hash
		},
	}
}
