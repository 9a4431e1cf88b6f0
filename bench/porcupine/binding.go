//go:build linsweep

package main

import "linsweep"

var checkOperations = linsweep.CheckOperationsTimeout[linsweep.Model]
