package linsweep

import "testing"

// The model's Equal ignores everything, and every origin gets one hash, so only the operations tell states apart.
func TestStatesMergeOnlyAfterTheSameOperations(t *testing.T) {
	table := newStateTable(specify(Model{
		Init:  func() any { return []int{} },
		Equal: func(_, _ any) bool { return true },
	}), 4)
	after := func(operations ...uint32) (state uint32) {
		for i, operation := range operations {
			state = table.number(operations[:i+1], origin{from: state, operation: operation})
		}
		return state
	}
	first := after(0, 1, 2)
	if after(2, 0, 1) != first {
		t.Error("another order of the same operations has its own state")
	}
	for _, operations := range [][]uint32{{0}, {0, 1}, {0, 1, 3}, {3, 1, 2}, {0, 1, 1}, {0, 1, 2, 3}} {
		if state := after(operations...); state == first || state == 0 {
			t.Errorf("%v shares the state of other operations", operations)
		}
	}
}
