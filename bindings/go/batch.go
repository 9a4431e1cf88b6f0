package linsweep

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// A chunk of histories shares its remembered steps and states, which are then freed.
const operationsPerChunk = 1 << 15

// CheckBatch checks many histories on all cores, and returns their results in order. Each partition of each
// history may take the timeout, of which 0 is none. The model's functions are called concurrently.
func CheckBatch[M AnyModel](model M, histories [][]Operation, timeout time.Duration) []CheckResult {
	spec := specify(model)
	spec.numbering.Store(int32(byContents)) // so that histories share their steps
	results := make([]CheckResult, len(histories))
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var (
		workers    sync.WaitGroup
		cores      = make(chan struct{}, runtime.GOMAXPROCS(0))
		firstPanic = make(chan any, 1)
	)
	for first, end := 0, 0; first < len(histories) && ctx.Err() == nil; first = end {
		for count := 0; end < len(histories) && count < operationsPerChunk; end++ {
			count += len(histories[end]) + 1
		}
		cores <- struct{}{}
		workers.Add(1)
		go func(first, end int) {
			defer func() {
				if value := recover(); value != nil {
					select {
					case firstPanic <- value:
					default:
					}
					cancel()
				}
				<-cores
				workers.Done()
			}()
			how := settings{timeout: timeout, hasOneCore: end-first < len(histories)}
			checkChunk(ctx, spec, histories[first:end], how, results[first:end])
		}(first, end)
	}
	workers.Wait()
	if len(firstPanic) > 0 {
		panic(<-firstPanic)
	}
	return results
}

func checkChunk(ctx context.Context, spec *specification, histories [][]Operation, how settings, results []CheckResult) {
	var partitions [][]Operation
	var owners []*CheckResult
	for i, history := range histories {
		results[i] = Ok
		for _, partition := range spec.splitOperations(history) {
			partitions = append(partitions, partition)
			owners = append(owners, &results[i])
		}
	}
	for i, verdict := range decide(ctx, spec, partitions, how) {
		if verdict == invalid {
			*owners[i] = Illegal
		} else if verdict != valid && *owners[i] == Ok {
			*owners[i] = Unknown
		}
	}
}
