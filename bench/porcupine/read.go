package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/anishathalye/porcupine"
)

// An event is one line of a history. Every field is EDN text.
type event struct {
	history, key, process, kind, f, value string
}

// splitPair takes "[a b]" apart, where a has no space in it.
func splitPair(pair string) (string, string) {
	first, second, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(pair, "["), "]"), " ")
	return first, second
}

// parseMap reads the benchmarks' EDN, not all EDN: one flat map, with ", :" between its fields.
func parseMap(line string) (e event) {
	for rest := strings.TrimSuffix(strings.TrimPrefix(line, "{:"), "}"); rest != ""; {
		var field string
		field, rest, _ = strings.Cut(rest, ", :")
		switch name, text, _ := strings.Cut(field, " "); name {
		case "history":
			e.history = text
		case "key":
			e.key = text
		case "process":
			e.process = text
		case "type":
			e.kind = text
		case "f":
			e.f = text
		case "value":
			e.value = text
		}
	}
	isPair := strings.HasPrefix(e.value, "[") && e.f != ":txn" && (e.f != ":cas" || strings.HasSuffix(e.value, "]]"))
	if e.key == "" && isPair {
		e.key, e.value = splitPair(e.value)
	}
	return e
}

func parseLine(line string) (event, error) {
	if strings.HasPrefix(line, "{:") {
		return parseMap(line), nil
	}
	_, record, _ := strings.Cut(line, "jepsen.util - ")
	words := strings.Fields(record)
	if len(words) < 4 {
		return event{}, fmt.Errorf("not an event: %q", line)
	}
	return event{process: words[0], kind: words[1], f: words[2], value: strings.Join(words[3:], " ")}, nil
}

type pair struct{ history, name string }

type invocation struct {
	event
	time   int64
	object *object
}

// A reader pairs one file's events into operations, and groups them by object.
type reader struct {
	path    string
	model   model
	objects []*object
	byKey   map[pair]*object
	open    map[pair]invocation
}

const never = math.MaxInt64

func (r *reader) objectOf(e event) *object {
	id := pair{e.history, e.key}
	if r.byKey[id] == nil {
		o := &object{History: r.path}
		if e.history != "" {
			o.History += "#" + strings.Trim(e.history, `"`)
		}
		if key := e.key; key != "" {
			o.Key = &key
		}
		r.byKey[id] = o
		r.objects = append(r.objects, o)
	}
	return r.byKey[id]
}

func (r *reader) add(call invocation, value string, returned int64) error {
	input, err := r.model.encode(call.f, value, returned == never)
	steps, hasSubsteps := input.(substeps)
	if !hasSubsteps && input != nil {
		steps = substeps{input}
	}
	for _, input := range steps {
		operation := porcupine.Operation{Input: input, Call: call.time, Return: returned}
		call.object.operations = append(call.object.operations, operation)
	}
	return err
}

func (r *reader) take(line string, time int64) error {
	e, err := parseLine(line)
	if err != nil || e.process == ":nemesis" {
		return err
	}
	process := pair{e.history, e.process}
	call, isOpen := r.open[process]
	if isOpen == (e.kind == ":invoke") {
		return fmt.Errorf("process %s does not alternate invocations and completions", e.process)
	}
	delete(r.open, process)
	switch e.kind {
	case ":invoke":
		r.open[process] = invocation{e, time, r.objectOf(e)}
	case ":ok":
		return r.add(call, e.value, time)
	case ":info":
		return r.add(call, call.value, never)
	}
	return nil
}

func readObjects(path string, model model) ([]*object, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := reader{path: path, model: model, byKey: map[pair]*object{}, open: map[pair]invocation{}}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, math.MaxInt32)
	for number := int64(1); lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); line != "" {
			if err := r.take(line, number); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, number, err)
			}
		}
	}
	for _, call := range r.open {
		if err := r.add(call, call.value, never); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, call.time, err)
		}
	}
	return r.objects, lines.Err()
}
