package udf

import (
	"reflect"
	"unsafe"
)

// A reflective call costs over 100 ns, ten times the rest of a simple query. Functions of the most common types are
// therefore called directly: one or two arguments of int, int64, float64 or string, and a result of those or of bool.

// A rowLoop calls a function for the rows from *row on, and stores the results in out. When a call fails or panics, *row
// is its row.
type rowLoop func(out reflect.Value, args []reflect.Value, row *int) error

// directLoop returns nil for a function of other types.
func directLoop(fn any) rowLoop {
	return firstLoop(fn, returning[int], returning[int64], returning[float64], returning[string], returning[bool])
}

func firstLoop(fn any, candidates ...func(any) rowLoop) rowLoop {
	for _, candidate := range candidates {
		if loop := candidate(fn); loop != nil {
			return loop
		}
	}
	return nil
}

func returning[R any](fn any) rowLoop {
	return firstLoop(fn, taking[R, int], taking[R, int64], taking[R, float64], taking[R, string])
}

func taking[R, A any](fn any) rowLoop {
	return firstLoop(fn, unary[R, A], binary[R, A, int], binary[R, A, int64], binary[R, A, float64], binary[R, A, string])
}

func unary[R, A any](fn any) rowLoop {
	plain, _ := fn.(func(A) R)
	failing, _ := fn.(func(A) (R, error))
	if plain == nil && failing == nil {
		return nil
	}
	return func(results reflect.Value, args []reflect.Value, row *int) (err error) {
		for out, a := typed[R](results), typed[A](args[0]); *row < len(out); *row++ {
			if i := *row; plain != nil {
				out[i] = plain(a[i])
			} else if out[i], err = failing(a[i]); err != nil {
				break
			}
		}
		return err
	}
}

func binary[R, A, B any](fn any) rowLoop {
	plain, _ := fn.(func(A, B) R)
	failing, _ := fn.(func(A, B) (R, error))
	if plain == nil && failing == nil {
		return nil
	}
	return func(results reflect.Value, args []reflect.Value, row *int) (err error) {
		for out, a, b := typed[R](results), typed[A](args[0]), typed[B](args[1]); *row < len(out); *row++ {
			if i := *row; plain != nil {
				out[i] = plain(a[i], b[i])
			} else if out[i], err = failing(a[i], b[i]); err != nil {
				break
			}
		}
		return err
	}
}

func typed[T any](slice reflect.Value) []T { return slice.Interface().([]T) }

// An addLoop adds row i of args to the state of group groups[rows[i]].
type addLoop func(states reflect.Value, groups, rows []int32, args []reflect.Value) error

// directAdd returns nil unless add is a func(*S, A) for one of the common types.
func directAdd(add *goFunc) addLoop {
	if len(add.in) != 2 || add.fails {
		return nil
	}
	switch add.in[1] {
	case reflect.TypeFor[int]():
		return adding[int](add.value)
	case reflect.TypeFor[int64]():
		return adding[int64](add.value)
	case reflect.TypeFor[float64]():
		return adding[float64](add.value)
	case reflect.TypeFor[string]():
		return adding[string](add.value)
	}
	return nil
}

// adding cannot name S, but every pointer is passed alike, so it calls the function as one of an unsafe.Pointer.
func adding[A any](fn reflect.Value) addLoop {
	variable := reflect.New(fn.Type())
	variable.Elem().Set(fn)
	add := *(*func(unsafe.Pointer, A))(variable.UnsafePointer())
	return func(states reflect.Value, groups, rows []int32, args []reflect.Value) error {
		first, size := states.UnsafePointer(), int(states.Type().Elem().Size())
		for i, value := range typed[A](args[0]) {
			add(unsafe.Add(first, int(groups[rows[i]])*size), value)
		}
		return nil
	}
}
