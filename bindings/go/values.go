package linsweep

import (
	"reflect"
	"unsafe"
)

// isPlain reports whether a value can be a map's key, and is equal only to what no model could tell from it.
// Floats are not, because of NaN and negative zero.
func isPlain(value any) bool { return isScalar(value) || holdsPlain(reflect.ValueOf(value)) }

func isScalar(value any) bool {
	kind := reflect.ValueOf(value).Kind()
	return kind <= reflect.Uintptr || kind == reflect.String
}

func isPointer(value any) bool { return reflect.ValueOf(value).Kind() == reflect.Pointer }

// isWorthSharing reports whether a value is plain, and likely to recur. A pointer is seldom used twice.
func isWorthSharing(value any) bool { return !isPointer(value) && isPlain(value) }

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

// isSameInMemory compares the two words of each interface, so it is quick, and it cannot panic as == can.
func isSameInMemory(a, b any) bool {
	return *(*[2]unsafe.Pointer)(unsafe.Pointer(&a)) == *(*[2]unsafe.Pointer)(unsafe.Pointer(&b))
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
