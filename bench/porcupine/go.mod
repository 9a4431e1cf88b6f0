module linsweep/bench/porcupine

go 1.19

require (
	github.com/anishathalye/porcupine v1.3.1
	linsweep v0.0.0
)

replace linsweep => ../../bindings/go
