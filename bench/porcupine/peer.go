//go:build !linsweep

package main

import "github.com/anishathalye/porcupine"

var checkOperations = porcupine.CheckOperationsTimeout
