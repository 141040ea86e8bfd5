// Package govalue moves values between Go's types and vectors.
//
// Reflection runs once, to compile a copier for each column. A copier then handles a batch at a time, in a loop
// over raw addresses.
package govalue

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/glintdf/glint/sqlerr"
)

// places are the addresses of n Go values of one type: evenly spaced from base, or listed.
type places struct {
	n      int
	base   unsafe.Pointer
	stride uintptr
	list   []unsafe.Pointer
	offset uintptr // added to each address
}

// elements returns the places of a slice's elements.
func elements(slice reflect.Value) places {
	return places{n: slice.Len(), base: slice.UnsafePointer(), stride: slice.Type().Elem().Size()}
}

func listed(addresses []unsafe.Pointer) places { return places{n: len(addresses), list: addresses} }

func (p *places) at(i int) unsafe.Pointer {
	if p.list != nil {
		return unsafe.Add(p.list[i], p.offset)
	}
	return unsafe.Add(p.base, uintptr(i)*p.stride+p.offset)
}

// field returns the places of one field of the structs at p.
func (p places) field(offset uintptr) places {
	p.offset += offset
	return p
}

// only returns the given rows of p.
func (p *places) only(rows []int32) places {
	addresses := make([]unsafe.Pointer, len(rows))
	for i, row := range rows {
		addresses[i] = p.at(int(row))
	}
	return listed(addresses)
}

// value returns row i as an addressable value of type t.
func (p *places) value(t reflect.Type, i int) reflect.Value { return reflect.NewAt(t, p.at(i)).Elem() }

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// A ValueError says that one value does not fit where it should go.
type ValueError struct {
	Row    int    // counted from 0
	Column string // with the path to a nested field
	Reason string
}

func (e *ValueError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("Row %d: %s.", e.Row, e.Reason)
	}
	return fmt.Sprintf("Row %d, column `%s`: %s.", e.Row, e.Column, e.Reason)
}

func failAt(row int, condition sqlerr.Condition, format string, args ...any) error {
	return &sqlerr.Error{Condition: condition, Cause: &ValueError{Row: row, Reason: fmt.Sprintf(format, args...)}}
}

// amend lets each enclosing copier restate a failure in its own rows and names.
func amend(err error, change func(*ValueError)) error {
	if e, ok := errors.AsType[*ValueError](err); ok {
		change(e)
	}
	return err
}

// Within restates a failure for a batch that begins at firstRow, in the named column or field.
func Within(err error, column string, firstRow int) error {
	return amend(err, func(e *ValueError) {
		e.Row += firstRow
		if column != "" && e.Column != "" {
			column += "."
		}
		e.Column = column + e.Column
	})
}

// amongRows restates a failure in a subset of rows.
func amongRows(err error, rows []int32) error {
	return amend(err, func(e *ValueError) { e.Row = int(rows[e.Row]) })
}

// amongLists restates a failure in an element as one in the list that holds it.
func amongLists(err error, offsets []int32) error {
	return amend(err, func(e *ValueError) {
		element := e.Row
		for e.Row = 0; int(offsets[e.Row+1]-offsets[0]) <= element; {
			e.Row++
		}
	})
}
