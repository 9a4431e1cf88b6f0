package linsweep

import (
	"hash/maphash"
	"math"
	"reflect"
	"unsafe"
)

// isPlain reports whether a value can be a map's key, and is equal only to what no model could tell from it.
// Floats are not, because of NaN and negative zero.
func isPlain(value any) bool {
	switch value.(type) {
	case nil, bool, int, int64, uint64, string:
		return true
	}
	return holdsPlain(reflect.ValueOf(value))
}

func holdsPlain(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Struct:
		for i, count := 0, value.NumField(); i < count; i++ {
			if !holdsPlain(value.Field(i)) {
				return false
			}
		}
	case reflect.Array:
		for i := 0; i < value.Len(); i++ {
			if !holdsPlain(value.Index(i)) {
				return false
			}
		}
		return value.Type().Comparable()
	case reflect.Interface:
		return holdsPlain(value.Elem())
	case reflect.Slice, reflect.Map, reflect.Func, reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return false
	}
	return true
}

const (
	deepestHashed = 6  // which also ends a cycle of pointers
	longestHashed = 64 // a longer slice counts only by its length
)

var seed = maphash.MakeSeed()

// hashContents ignores the order of a slice's items, since a model's Equal may.
func hashContents(state any) uint64 { return hashValue(reflect.ValueOf(state), deepestHashed) }

func mix(hash uint64) uint64 {
	hash = (hash + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func hashValue(value reflect.Value, depth int) (hash uint64) {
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
		hash = hashParts(value, depth-1)
	}
	return mix(hash)
}

func hashParts(value reflect.Value, depth int) (hash uint64) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		hash = hashValue(value.Elem(), depth)
	case reflect.Struct:
		for i, count := 0, value.NumField(); i < count; i++ {
			hash = mix(hash) + hashValue(value.Field(i), depth)
		}
	case reflect.Array:
		for i := 0; i < value.Len(); i++ {
			hash = mix(hash) + hashValue(value.Index(i), depth)
		}
	case reflect.Slice:
		hash = uint64(value.Len())
		for i, count := 0, value.Len(); i < count && count <= longestHashed; i++ {
			hash += hashValue(value.Index(i), depth)
		}
	case reflect.Map:
		for entries := value.MapRange(); entries.Next(); {
			hash += mix(mix(hashValue(entries.Key(), depth)) + hashValue(entries.Value(), depth))
		}
	}
	return hash
}

// withoutSpareCapacity makes a step that appends to a slice of the state copy it. Otherwise two successors of
// one state would share their new item, which a search that backtracks at once often gets away with.
func withoutSpareCapacity(state any) any {
	value := reflect.ValueOf(state)
	if !hasSpareCapacity(value) {
		return state
	}
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	clip(copied)
	return copied.Interface()
}

func hasSpareCapacity(value reflect.Value) bool {
	for i := 0; value.Kind() == reflect.Struct && i < value.NumField(); i++ {
		if hasSpareCapacity(value.Field(i)) {
			return true
		}
	}
	return value.Kind() == reflect.Slice && value.Cap() > value.Len()
}

func clip(value reflect.Value) {
	for i := 0; value.Kind() == reflect.Struct && i < value.NumField(); i++ {
		clip(value.Field(i))
	}
	if value.Kind() == reflect.Slice {
		// Through its address, since the field may be unexported.
		reflect.NewAt(value.Type(), unsafe.Pointer(value.UnsafeAddr())).Elem().SetCap(value.Len())
	}
}
