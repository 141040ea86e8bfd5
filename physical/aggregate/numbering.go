package aggregate

import "github.com/glintdf/glint/columnar"

// A Numbering is the table of groups by itself, for other operators.
type Numbering struct{ groups *groups }

// NewNumbering returns a numbering of keys with the given types.
func NewNumbering(types []*columnar.Type) Numbering { return Numbering{newGroups(types)} }

// Find returns the number, from 0, of each row's key. The batch has no selection,
// and its columns may be replaced by flat ones.
func (n Numbering) Find(a *columnar.Arena, keys *columnar.Batch) []int32 { return n.groups.find(a, keys) }

// Len returns how many keys have been numbered.
func (n Numbering) Len() int { return n.groups.len() }

// Size returns the bytes held.
func (n Numbering) Size() int64 { return n.groups.size() }
