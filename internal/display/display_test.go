package display

import (
	"math"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

func TestFloatsPrintAsInJava(t *testing.T) {
	for want, f := range map[string]float64{
		"1.0E7": 1e7, "9999999.0": 9999999, "0.001": 0.001, "9.0E-4": 0.0009, "1.23456789125E8": 123456789.125,
		"4.9E-324": 5e-324, "-0.0": math.Copysign(0, -1), "-Infinity": math.Inf(-1), "NaN": math.NaN(),
	} {
		if got := string(AppendFloat(nil, f, 64)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStyles(t *testing.T) {
	mapType := columnar.Map(columnar.String, columnar.DayTime)
	b := columnar.NewBuilder(columnar.Struct(columnar.Field{Name: "m", Type: mapType}, columnar.Field{Name: "b", Type: columnar.Binary}))
	entries := b.Child(0).Child(0)
	entries.Child(0).AppendText("z")
	entries.Child(1).AppendNull()
	entries.EndRow()
	entries.Child(0).AppendText("a")
	columnar.Append[int64](entries.Child(1), temporal.MicrosPerDay)
	entries.EndRow()
	b.Child(0).EndRow()
	b.Child(1).AppendText("hi")
	b.EndRow()
	v := b.Finish()
	for style, want := range map[Style]string{
		Cast: "{{z -> null, a -> INTERVAL '1 00:00:00' DAY TO SECOND}, hi}",
		Show: "{{z -> NULL, a -> INTERVAL '1 00:00:00' DAY TO SECOND}, [68 69]}",
		Hive: `{"m":{"a":1 00:00:00.000000000,"z":null},"b":hi}`,
	} {
		if got := style.Text(v, 0, temporal.UTC); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLiteral(t *testing.T) {
	for want, v := range map[string]*columnar.Vector{
		`'it\'s'`:               columnar.TextScalar(columnar.String, "it's"),
		"-0.05BD":               columnar.IntScalar(columnar.Decimal(3, 2), -5),
		"DATE '1970-01-02'":     columnar.IntScalar(columnar.Date, 1),
		"CAST('NaN' AS DOUBLE)": columnar.Scalar(columnar.Double, math.NaN()),
	} {
		if got := Literal(v, 0, temporal.UTC); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
