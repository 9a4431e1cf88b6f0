package linsweep

import (
	"fmt"
	"math/rand"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

// BenchmarkBesidePorcupine reports linsweep's time over Porcupine's, on histories of 1,000 operations.
func BenchmarkBesidePorcupine(b *testing.B) {
	for _, s := range systems {
		for _, clients := range []int{1, 5} {
			for _, want := range []CheckResult{Ok, Illegal} {
				b.Run(fmt.Sprintf("%s/clients=%d/%s", s.name, clients, want), func(b *testing.B) {
					takeTurns(b, pure(s.model), historiesThatAre(want, s, clients))
				})
			}
		}
	}
}

func historiesThatAre(want CheckResult, s system, clients int) (histories [][]Operation) {
	random := rand.New(rand.NewSource(5))
	for len(histories) < 10 {
		history := s.run(random, 1000, clients, 0)
		if want == Illegal {
			falsify(random, history)
		}
		if CheckOperationsTimeout(s.model, history, 0) == want {
			histories = append(histories, history)
		}
	}
	return histories
}

func takeTurns(b *testing.B, model Model, histories [][]Operation) {
	var ours, theirs time.Duration
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		for _, history := range histories {
			began := time.Now()
			CheckOperations(model, history)
			between := time.Now()
			porcupine.CheckOperations(model, history)
			ours, theirs = ours+between.Sub(began), theirs+time.Since(between)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(theirs.Microseconds())/float64(b.N*len(histories)), "porcupine-µs")
	b.ReportMetric(ours.Seconds()/theirs.Seconds(), "ratio")
}
