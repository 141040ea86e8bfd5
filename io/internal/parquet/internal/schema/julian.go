package schema

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

// rebase makes a leaf's dates before 1582 read as their writer printed them.
func (o origin) rebase(l *Leaf) {
	julian := o.julian
	if l.Physical == format.Int96 {
		julian = o.julianInt96
	}
	if !julian || l.Type.Kind != columnar.KindDate && l.Type.Kind != columnar.KindTimestamp {
		return
	}
	first := *l
	l.readOnly = true
	if first.convert == nil {
		l.Raw = l.Type
	}
	l.convert = func(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
		v, err := first.Convert(a, raw)
		if err != nil {
			return nil, err
		}
		out := columnar.New(a, t, v.Len)
		if copy(out.Data, v.Data); t.Kind == columnar.KindDate {
			temporal.RebaseJulian(columnar.Values[int32](out), 1)
		} else {
			temporal.RebaseJulian(columnar.Values[int64](out), microsPerDay)
		}
		return out, nil
	}
}
