// This checks a counter whose increment is not atomic, with a model written for Porcupine.
package main

import (
	"fmt"
	"log"

	porcupine "linsweep" // was "github.com/anishathalye/porcupine"
)

// An increment returns the new count.
var counter = porcupine.Model{
	Init: func() any { return 0 },
	Step: func(state, _, output any) (bool, any) {
		return output == state.(int)+1, output
	},
	DescribeOperation: func(_, output any) string { return fmt.Sprintf("increment() -> %d", output) },
}

// Two clients take turns, until their calls overlap and both get the same count.
func record() (history []porcupine.Operation) {
	for count := int64(1); count <= 1000; count++ {
		history = append(history, porcupine.Operation{
			ClientId: int(count % 2), Call: 10 * count, Return: 10*count + 5, Output: int(count),
		})
	}
	return append(history, porcupine.Operation{ClientId: 1, Call: 10002, Return: 10008, Output: 1000})
}

func main() {
	history := record()
	fmt.Println("the first 1000:", porcupine.CheckOperations(counter, history[:1000]))

	result, info := porcupine.CheckOperationsVerbose(counter, history, 0)
	text, _ := info.Explain()
	fmt.Printf("all: %s\n%s", result, text)
	if err := porcupine.VisualizePath(counter, info, "counter.html"); err != nil {
		log.Fatal(err)
	}
}
