package govalue

import (
	"database/sql"
	"errors"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/sqlerr"
	"github.com/google/uuid"
	"pgregory.net/rapid"
)

// convert passes a slice through a vector into a slice of To.
func convert[To, From any](values []From) ([]To, error) {
	e, err := NewEncoder(reflect.TypeFor[From]())
	if err != nil {
		return nil, err
	}
	v, err := e.Encode(nil, reflect.ValueOf(values))
	if err != nil {
		return nil, err
	}
	d, err := NewDecoder(e.Type, reflect.TypeFor[To](), time.UTC)
	if err != nil {
		return nil, err
	}
	out := make([]To, len(values))
	return out, d.Decode(nil, v, reflect.ValueOf(out))
}

func TestRandomValuesComeBackEqual(t *testing.T) {
	type Inner struct {
		Small int8
		Bytes []byte
		Maybe *float64
	}
	type row struct {
		Inner
		Big    uint64
		Flag   bool
		Text   string
		Pair   [2]uint16
		Lists  [][]*Inner
		Lookup map[string][]int
		Nested *Inner
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Make[row](), 0, 8).Draw(t, "rows")
		if got, err := convert[row](want); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestTagsAndLibraryTypes(t *testing.T) {
	type row struct {
		ID      int            `json:"id,omitempty"`
		Price   decimal.Number `glint:"price,decimal(10,2)" json:"cost"`
		Day     time.Time      `glint:"day,date"`
		At      time.Time
		Took    time.Duration
		Note    sql.NullString
		Count   sql.Null[int16]
		Address netip.Addr
		Skipped string `json:"-"`
	}
	e, err := NewEncoder(reflect.TypeFor[row]())
	const schema = "id bigint, price decimal(10,2), day date, At timestamp, Took interval day to second, Note string, Count smallint, Address string"
	if err != nil || e.Type.Fields.String() != schema {
		t.Fatalf("got %v, %v", e, err)
	}
	want := []row{{
		ID: 1, Price: decimal.Number{Unscaled: decimal.FromInt64(-1250), Scale: 2}, Day: time.Date(1969, 2, 3, 0, 0, 0, 0, time.UTC),
		At: time.Date(9999, 12, 31, 23, 59, 59, 999999000, time.UTC), Took: -time.Hour,
		Note: sql.NullString{Valid: true}, Address: netip.IPv6Loopback(),
	}}
	if got, err := convert[row](want); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOtherPackagesNullsAreOneColumn(t *testing.T) {
	want := []struct{ Owner uuid.NullUUID }{{}, {uuid.NullUUID{UUID: uuid.NameSpaceURL, Valid: true}}}
	if got, err := convert[struct{ Owner uuid.NullUUID }](want); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAValueThatDoesNotFitNamesItsRowAndColumn(t *testing.T) {
	type from struct {
		Order *struct{ Sizes []*int }
	}
	type to struct {
		Order *struct{ Sizes []uint8 }
	}
	row := func(sizes ...*int) from { return from{&struct{ Sizes []*int }{sizes}} }
	for condition, bad := range map[sqlerr.Condition]*int{sqlerr.UnexpectedNull: nil, sqlerr.CastOverflow: new(-1)} {
		_, err := convert[to]([]from{{}, row(new(1), new(2)), row(), row(new(3), bad)})
		if !errors.Is(err, condition) || !strings.Contains(err.Error(), "Row 3, column `Order.Sizes`") {
			t.Errorf("want %s, got %v", condition, err)
		}
	}
}

func TestLossyConversionsAreRefused(t *testing.T) {
	type list struct{ Next *list }
	type cents struct {
		Price decimal.Number `glint:",decimal(4,2)"`
	}
	half := decimal.Number{Unscaled: decimal.FromInt64(5), Scale: 1}
	for name, err := range map[string]error{
		"fraction into int":    failure(convert[int]([]decimal.Number{half})),
		"uint64 into int64":    failure(convert[int64]([]uint64{math.MaxInt64 + 1})),
		"double into int":      failure(convert[int]([]float64{1})),
		"double into float32":  failure(convert[float32]([]float64{1e300})),
		"recursive type":       failure(convert[list]([]list{{}})),
		"digits past a scale":  failure(convert[cents]([]cents{{decimal.Number{Unscaled: decimal.FromInt64(1), Scale: 3}}})),
		"field with no column": failure(convert[struct{ B int }]([]struct{ A int }{{}})),
	} {
		if _, ok := errors.AsType[*sqlerr.Error](err); !ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func TestScalarTypesFollowSQLLiterals(t *testing.T) {
	price, _ := decimal.ParseNumber("0.05")
	for want, value := range map[string]any{
		"void": nil, "int": 1, "bigint": 1 << 40, "decimal(2,2)": price, "array<string>": []string{"a"}, "double": (*float64)(nil),
	} {
		if v, err := Scalar(value); err != nil || v.Type.String() != want || v.Form != columnar.Flat {
			t.Errorf("%v: got %v, %v", value, v, err)
		}
	}
}
