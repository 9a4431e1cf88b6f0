// Command porcupine checks benchmark histories with Porcupine, the peer that linsweep is measured against.
//
//	porcupine [-timeout SECONDS] [-model NAME] [-list] FILE...
//
// It prints one line of JSON. Porcupine gets its best shot: objects are checked on all cores, models have a
// Hash hook and allocate only what a new state needs, values are numbered while they are read, and
// operations that cannot matter are removed before the clock starts.
//
// With the build tag linsweep, the same models and histories go to linsweep's Go binding instead.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"
)

// An object is one instance of the model. History and Key are named as linsweep names them.
type object struct {
	History    string  `json:"history"`
	Key        *string `json:"key"`
	Verdict    string  `json:"verdict"`
	operations []porcupine.Operation
}

type report struct {
	ParseSeconds  float64   `json:"parse_seconds"`
	SearchSeconds float64   `json:"search_seconds"`
	Valid         int       `json:"valid"`
	Invalid       int       `json:"invalid"`
	Unknown       int       `json:"unknown"`
	Objects       []*object `json:"objects,omitempty"`
}

var verdicts = map[porcupine.CheckResult]string{
	porcupine.Ok:      "valid",
	porcupine.Illegal: "invalid",
	porcupine.Unknown: "unknown",
}

// search runs one worker per core, so that an object's timeout is time spent on that object.
func search(model porcupine.Model, objects []*object, timeout time.Duration) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	for core := 0; core < runtime.GOMAXPROCS(0); core++ {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for i := taken.Add(1); i <= int64(len(objects)); i = taken.Add(1) {
				o := objects[i-1]
				o.Verdict = verdicts[checkOperations(model, o.operations, timeout)]
			}
		}()
	}
	workers.Wait()
}

func run(model model, paths []string, timeout time.Duration, list bool) error {
	started := time.Now()
	var objects []*object
	for _, path := range paths {
		found, err := readObjects(path, model)
		if err != nil {
			return err
		}
		objects = append(objects, found...)
	}
	runtime.GC() // the parser's garbage is not the search's cost
	parsed := time.Now()
	search(model.specification, objects, timeout)
	result := report{ParseSeconds: parsed.Sub(started).Seconds(), SearchSeconds: time.Since(parsed).Seconds()}

	counts := map[string]int{}
	for _, o := range objects {
		counts[o.Verdict]++
	}
	result.Valid, result.Invalid, result.Unknown = counts["valid"], counts["invalid"], counts["unknown"]
	if list {
		result.Objects = objects
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func main() {
	timeout := flag.Float64("timeout", 0, "seconds of search per object; 0 is none")
	name := flag.String("model", "cas-register", "as linsweep names it")
	list := flag.Bool("list", false, "also list each object's verdict")
	flag.Parse()
	model, known := models[*name]
	if !known || flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: porcupine [OPTION...] FILE...")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(model, flag.Args(), time.Duration(*timeout*float64(time.Second)), *list); err != nil {
		fmt.Fprintln(os.Stderr, "porcupine:", err)
		os.Exit(1)
	}
}
