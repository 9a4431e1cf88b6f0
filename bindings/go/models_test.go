package linsweep

import (
	"math"
	"math/rand"
	"reflect"
	"sort"
)

// A system is a model written the way that Porcupine's users write them, and a correct object to record.
type system struct {
	name  string
	model Model
	// request picks an input, and respond applies it to one of the model's states.
	request func(random *rand.Rand) input
	respond func(state any, in input) (next any, result int)
}

type input struct {
	op, key, a, b int
}

type output struct {
	result  int
	unknown bool
}

const (
	get = iota
	put
	swap
)

func systemOf(name string, initial func() any, respond func(any, input) (any, int), values int) system {
	return system{
		name: name,
		model: Model{Init: initial, Step: func(state, in, out any) (bool, any) {
			next, result := respond(state, in.(input))
			return out.(output).unknown || out.(output).result == result, next
		}},
		request: func(random *rand.Rand) input {
			return input{op: random.Intn(3), a: random.Intn(values), b: random.Intn(values)}
		},
		respond: respond,
	}
}

func register(name string, values int) system {
	return systemOf(name, func() any { return -1 }, func(state any, in input) (any, int) {
		switch {
		case in.op == get:
			return state, state.(int)
		case in.op == put:
			return in.a, 0
		case state == in.a:
			return in.b, 1
		}
		return state, 0
	}, values)
}

// Its states have no end.
func counter() system {
	return systemOf("counter", func() any { return 0 }, func(state any, in input) (any, int) {
		if in.op == get {
			return state, state.(int)
		}
		return state.(int) + in.a, 0
	}, 5)
}

// It has Equal and no Hash, and appends to its state in place.
func queue() system {
	s := systemOf("queue", func() any { return []int{} }, func(state any, in input) (any, int) {
		items := state.([]int)
		switch {
		case in.op == put:
			return append(items, in.a), 0
		case len(items) == 0:
			return items, -1
		}
		return items[1:], items[0]
	}, 1000)
	s.model.Equal = reflect.DeepEqual
	return s
}

// Its Equal is true of states whose items are in another order.
func set() system {
	s := systemOf("set", func() any { return []int(nil) }, func(state any, in input) (any, int) {
		var others []int
		for _, item := range state.([]int) {
			if item != in.a {
				others = append(others, item)
			}
		}
		had := len(state.([]int)) - len(others)
		switch in.op {
		case get:
			return state, had
		case put:
			return append(others, in.a), 0
		}
		return others, 0
	}, 20)
	sorted := func(state any) []int {
		items := append([]int{}, state.([]int)...)
		sort.Ints(items)
		return items
	}
	s.model.Equal = func(a, b any) bool { return reflect.DeepEqual(sorted(a), sorted(b)) }
	return s
}

// Its state is a map of all its keys.
func store() system {
	s := systemOf("map", func() any { return map[int]int{} }, func(state any, in input) (any, int) {
		if in.op != put {
			return state, state.(map[int]int)[in.a]
		}
		next := map[int]int{}
		for key, value := range state.(map[int]int) {
			next[key] = value
		}
		next[in.a] = in.b
		return next, 0
	}, 20)
	s.model.Equal = reflect.DeepEqual
	return s
}

// Its Equal ignores the count, which is the same wherever Porcupine compares two states.
func versioned() system {
	type state struct{ value, writes int }
	s := systemOf("versioned", func() any { return &state{} }, func(before any, in input) (any, int) {
		old := before.(*state)
		if in.op == get {
			return old, 10*old.writes + old.value
		}
		return &state{in.a, old.writes + 1}, 0
	}, 3)
	s.model.Equal = func(a, b any) bool { return a.(*state).value == b.(*state).value }
	s.model.Hash = func(a any) uint64 { return uint64(a.(*state).value) }
	return s
}

// It has a register for each of ten keys, and a Hash.
func partitioned() system {
	s := register("partitioned", 100)
	request := s.request
	s.request = func(random *rand.Rand) input {
		in := request(random)
		in.key = random.Intn(10)
		return in
	}
	s.model.Equal = func(a, b any) bool { return a.(int) == b.(int) }
	s.model.Hash = func(state any) uint64 { return uint64(state.(int)) }
	s.model.Partition = func(history []Operation) [][]Operation {
		partitions := make([][]Operation, 10)
		for _, operation := range history {
			key := operation.Input.(input).key
			partitions[key] = append(partitions[key], operation)
		}
		return partitions
	}
	s.model.PartitionEvent = func(history []Event) [][]Event {
		partitions, keys := make([][]Event, 10), map[int]int{}
		for _, event := range history {
			if event.Kind == CallEvent {
				keys[event.Id] = event.Value.(input).key
			}
			partitions[keys[event.Id]] = append(partitions[keys[event.Id]], event)
		}
		return partitions
	}
	return s
}

var systems = []system{register("register", 5), register("distinct", 1<<30), counter(), queue(), set(), store(), versioned(), partitioned()}

// run records a linearizable history. An operation that times out returns last, and may have taken no effect.
func (s system) run(random *rand.Rand, count, clients int, timeouts float64) []Operation {
	type client struct {
		open       *Operation
		tookEffect bool
	}
	history := make([]Operation, 0, count)
	all, states := make([]client, clients), map[int]any{}
	for now, open := int64(0), 0; len(history) < count || open > 0; now++ {
		id := random.Intn(clients)
		c := &all[id]
		switch {
		case c.open == nil && len(history) < count:
			history = append(history, Operation{ClientId: id, Input: s.request(random), Call: now / 2})
			c.open = &history[len(history)-1]
			open++
		case c.open == nil:
		case random.Float64() < timeouts/2:
			c.open.Output, c.open.Return = output{unknown: true}, math.MaxInt64
			*c, open = client{}, open-1
		case !c.tookEffect:
			in := c.open.Input.(input)
			if states[in.key] == nil {
				states[in.key] = s.model.Init()
			}
			next, result := s.respond(states[in.key], in)
			states[in.key], c.open.Output, c.tookEffect = next, output{result: result}, true
		default:
			c.open.Return = now / 2
			*c, open = client{}, open-1
		}
	}
	return history
}

// falsify gives a get the result of another, which may well still be possible.
func falsify(random *rand.Rand, history []Operation) {
	var gets []*Operation
	for i := range history {
		if history[i].Input.(input).op == get && !history[i].Output.(output).unknown {
			gets = append(gets, &history[i])
		}
	}
	if len(gets) > 0 {
		gets[random.Intn(len(gets))].Output = gets[random.Intn(len(gets))].Output
	}
}

// asEvents puts calls before returns of the same time, so that the history means the same.
func asEvents(history []Operation) []Event {
	var events []Event
	for id, operation := range history {
		events = append(events, Event{ClientId: operation.ClientId, Kind: CallEvent, Value: operation.Input, Id: id})
	}
	for id, operation := range history {
		events = append(events, Event{ClientId: operation.ClientId, Kind: ReturnEvent, Value: operation.Output, Id: id})
	}
	timeOf := func(event Event) int64 {
		if event.Kind == CallEvent {
			return history[event.Id].Call
		}
		return history[event.Id].Return
	}
	sort.SliceStable(events, func(i, j int) bool { return timeOf(events[i]) < timeOf(events[j]) })
	return events
}

// pure is the model with a step that cannot append in place, which Porcupine too needs for a right answer.
func pure(model Model) Model {
	step := model.Step
	model.Step = func(state, in, out any) (bool, any) {
		if items, ok := state.([]int); ok {
			state = items[:len(items):len(items)]
		}
		return step(state, in, out)
	}
	return model
}
