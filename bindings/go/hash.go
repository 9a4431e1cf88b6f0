package linsweep

import (
	"hash/maphash"
	"math"
	"reflect"
)

// A hasher hashes states by their contents, for a model that has no Hash.
type hasher struct {
	// Until this is set, the order of a slice's items is ignored, since the model's Equal may ignore it.
	heedsOrder bool
	parts      int // of the last state
}

const (
	deepestHashed = 6  // which also ends a cycle of pointers
	hashedAtEnds  = 16 // items at each end of a slice whose order counts
)

var seed = maphash.MakeSeed()

func mix(hash uint64) uint64 {
	hash = (hash + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func (h *hasher) state(state any) uint64 {
	h.parts = 0
	return h.value(reflect.ValueOf(state), deepestHashed)
}

func (h *hasher) value(value reflect.Value, depth int) (hash uint64) {
	h.parts++
	switch kind := value.Kind(); {
	case value.CanInt():
		hash = uint64(value.Int())
	case value.CanUint():
		hash = value.Uint()
	case value.CanFloat():
		hash = math.Float64bits(value.Float())
	case kind == reflect.Bool && value.Bool():
		hash = 1
	case kind == reflect.String:
		hash = maphash.String(seed, value.String())
	case depth > 0:
		hash = h.collection(value, depth-1)
	}
	return mix(hash)
}

func (h *hasher) collection(value reflect.Value, depth int) (hash uint64) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		hash = h.value(value.Elem(), depth)
	case reflect.Struct:
		for i, count := 0, value.NumField(); i < count; i++ {
			hash = mix(hash) + h.value(value.Field(i), depth)
		}
	case reflect.Slice, reflect.Array:
		hash = h.items(value, depth)
	case reflect.Map:
		for entries := value.MapRange(); entries.Next(); {
			hash += mix(mix(h.value(entries.Key(), depth)) + h.value(entries.Value(), depth))
		}
	}
	return hash
}

func (h *hasher) items(value reflect.Value, depth int) uint64 {
	count := value.Len()
	hash := uint64(count)
	for i := 0; i < count; i++ {
		if h.heedsOrder && i == hashedAtEnds && count > 2*hashedAtEnds && value.Kind() == reflect.Slice {
			i = count - hashedAtEnds
		}
		if h.heedsOrder {
			hash = mix(hash)
		}
		hash += h.value(value.Index(i), depth)
	}
	return hash
}
