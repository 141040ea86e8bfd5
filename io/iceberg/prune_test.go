package iceberg_test

import (
	"encoding/binary"
	"math"
	"math/big"
	"os"
	"testing"
	"time"

	ice "github.com/glintdf/glint/internal/icebergtest"
	"github.com/glintdf/glint/sqlerr"
)

// missing is a file that fails any query which does not skip it.
func (s site) missing() ice.File {
	return ice.File{Path: s.Dir + "/missing.parquet", Format: "parquet", Size: 100, Rows: 10}
}

func (s site) opens(conditions ...string) {
	s.t.Helper()
	for _, condition := range conditions {
		s.fails("SELECT * FROM $t WHERE "+condition, sqlerr.FailedReadFile, "missing.parquet")
	}
}

func (s site) skips(conditions ...string) {
	s.t.Helper()
	for _, condition := range conditions {
		s.gives("SELECT * FROM $t WHERE "+condition, "")
	}
}

// The hashes are the examples of the specification's appendix B.
func TestPartitionsAreSkippedThroughTransforms(t *testing.T) {
	const buckets, decimal = 1000, `{"type": "fixed", "name": "d", "size": 16, "logicalType": "decimal", "precision": 30, "scale": 2}`
	bucket := func(hash int) int { return hash & math.MaxInt32 % buckets }
	type conditions = []string
	for _, c := range []struct {
		typ, transform, avroType string
		value                    any
		opens, skips             conditions
	}{
		{"int", "bucket[1000]", ice.Int, bucket(2017239379), conditions{"x = 34", "x IN (1, 34, 90)", "x > 99", "x IS NOT NULL"}, conditions{"x = 35", "x IN (1, 2)", "x IS NULL"}},
		{"long", "bucket[1000]", ice.Int, bucket(2017239379), conditions{"x = 34"}, conditions{"x = 35"}},
		{"decimal(9,2)", "bucket[1000]", ice.Int, bucket(-500754589), conditions{"x = 14.2"}, conditions{"x = 14.21"}},
		{"decimal(30,2)", "bucket[1000]", ice.Int, bucket(-500754589), conditions{"x = 14.2"}, conditions{"x = -14.2"}},
		{"date", "bucket[1000]", ice.Int, bucket(-653330422), conditions{"x = '2017-11-16'"}, conditions{"x = '2017-11-17'"}},
		{"time", "bucket[1000]", ice.Int, bucket(-662762989), conditions{"x = TIME '22:31:08'"}, conditions{"x = TIME '22:31:09'"}},
		{"timestamp", "bucket[1000]", ice.Int, bucket(-2047944441), conditions{"x = '2017-11-16 22:31:08'"}, conditions{"x = '2017-11-16'"}},
		{"timestamptz_ns", "bucket[1000]", ice.Int, bucket(-1207196810), conditions{"x = '2017-11-16 14:31:08.000001001-08:00'"}, conditions{"x = '2017-11-16'"}},
		{"string", "bucket[1000]", ice.Int, bucket(1210000089), conditions{"x = 'iceberg'", "x COLLATE UTF8_LCASE = 'ICEBERG'"}, conditions{"x = 'ice'"}},
		{"uuid", "bucket[1000]", ice.Int, bucket(1488055340), conditions{"x = 'f79c3e09-677c-4bbd-a479-3f349cb785e7'"}, conditions{"x = 'no id'"}},
		{"binary", "bucket[1000]", ice.Int, bucket(-188683207), conditions{"x = X'00010203'"}, conditions{"x = X'00'"}},
		{"int", "bucket[4]", ice.Int, nil, conditions{"x IS NULL"}, conditions{"x = 1", "x IS NOT NULL"}},

		{"int", "truncate[10]", ice.Int, -10, conditions{"x = -1", "x = -10", "x < -9", "x > -2"}, conditions{"x = 0", "x = -11", "x < -10", "x > -1"}},
		{"long", "truncate[10]", ice.Int, 20, conditions{"x = 29", "x < 5000000000"}, conditions{"x > 5000000000"}}, // since promoted
		{"int", "truncate[10]", ice.Int, math.MaxInt32 - 1, conditions{"x = -2147483648", "x < 0"}, nil},            // wrapped around
		{"decimal(30,2)", "truncate[50]", decimal, big.NewRat(-21, 2), conditions{"x = -10.01", "x <= -10.5"}, conditions{"x = -10", "x <= -10.51"}},
		{"string", "truncate[2]", ice.String, "éa", conditions{"x = 'éab'", "x > 'éaz'", "x < 'éa1'", "x LIKE 'é%'"}, conditions{"x = 'é'", "x >= 'éb'", "x < 'é'"}},
		{"binary", "truncate[1]", ice.Bytes, []byte{0xff}, conditions{"x = X'FF01'"}, conditions{"x < X'FE01'"}},

		{"date", "year", ice.Int, 47, conditions{"x = '2017-01-01'", "x > '2017-12-30'"}, conditions{"x < '2017-01-01'", "x > '2017-12-31'"}},
		{"timestamptz", "month", ice.Int, 47*12 + 10, conditions{"x = '2017-12-01 00:30:00+01:00'"}, conditions{"x = '2017-11-01 00:30:00+01:00'"}},
		{"timestamp", "day", `{"type": "int", "logicalType": "date"}`, time.Date(2017, 11, 16, 0, 0, 0, 0, time.UTC), conditions{"x <= '2017-11-16'"}, conditions{"x < '2017-11-16'", "x >= '2017-11-17'"}},
		{"timestamp_ns", "hour", ice.Int, 25, conditions{"x = '1970-01-02 01:59:59.999999999'"}, conditions{"x >= '1970-01-02 02:00:00'"}},
		{"timestamp", "day", ice.Int, -1, conditions{"x = '1969-12-31 12:00:00'", "x = '1969-12-30 12:00:00'"}, conditions{"x >= '1970-01-01'", "x < '1969-12-30'"}},

		{"double", "identity", `"float"`, float32(math.NaN()), conditions{"x > 1e300"}, conditions{"x < 1"}},
		{"timestamp", "identity", `{"type": "int", "logicalType": "date"}`, time.Unix(0, 0), conditions{"x = '1970-01-01'"}, conditions{"x > '1970-01-01'"}},
		{"int", "void", ice.Int, nil, conditions{"x = 1", "x IS NULL"}, nil},
		{"int", "zorder", ice.Bytes, []byte{1}, conditions{"x = 1", "x IS NULL"}, nil},
	} {
		t.Run(c.typ+" "+c.transform, func(t *testing.T) {
			s := newSite(t, ice.Fields("1 x "+c.typ+", 2 y int"))
			s.PartitionBy(ice.PartitionField{Source: 1, Transform: c.transform, AvroType: c.avroType})
			s.Commit(s.missing().In(c.value))
			s.opens(c.opens...)
			s.skips(c.skips...)
		})
	}
}

func TestAPartitionValueOfAnotherTypeIsNotTakenForTheColumns(t *testing.T) {
	s := newSite(t, ice.Fields("1 x int"))
	s.PartitionBy(ice.PartitionField{Source: 1, Transform: "identity", AvroType: ice.String})
	s.Commit(s.missing().In("2024"))
	s.fails("FROM $t", isDamaged, "m1-0.avro")
}

func TestEachManifestIsSkippedByItsOwnSpec(t *testing.T) {
	s := newSite(t, ice.Fields("1 id int, 2 n int"))
	s.PartitionBy(ice.PartitionField{Source: 2, Transform: "identity", AvroType: ice.Int})
	s.Commit(s.Parquet("a", "1 id int", int32(11)).In(1))
	s.PartitionBy(ice.PartitionField{Source: 1, Transform: "truncate[10]", AvroType: ice.Int})
	s.Commit(s.Parquet("b", "1 id int, 2 n int", int32(12), int32(2)).In(10))
	s.Commit(s.missing().In(20), s.missing().In(30))
	s.must(os.Remove(s.Dir + "/metadata/m3-0.avro"))
	s.gives("SELECT * FROM $t WHERE id < 20", "11 1|12 2")
	s.gives("SELECT * FROM $t WHERE id < 20 AND n = 2", "12 2")
	s.fails("SELECT * FROM $t WHERE id <= 20", sqlerr.FailedReadFile, "m3-0.avro")
	s.Evolve(ice.Fields("1 id long"))
	s.gives("SELECT * FROM $t WHERE id < 20", "11|12")
}

func TestFilesAreSkippedByTheirStatistics(t *testing.T) {
	word := func(bits uint32) []byte { return binary.LittleEndian.AppendUint32(nil, bits) }
	bounded := func(typ string, lower, upper []byte, counts ice.Object) site {
		s := newSite(t, ice.Fields("1 x "+typ))
		file := s.missing().With("lower_bounds", ice.Metric(1, lower)).With("upper_bounds", ice.Metric(1, upper))
		for field, count := range counts {
			file = file.With(field, ice.Metric(1, count))
		}
		s.Commit(file)
		return s
	}
	s := bounded("long", word(math.MaxUint32), word(9), ice.Object{"null_value_counts": 0}) // as they were for an int
	s.opens("x = -1", "x >= 9")
	s.skips("x < -1", "x IN (-5, 10)", "x IS NULL")
	bounded("long", nil, nil, ice.Object{"null_value_counts": 10}).skips("x = 1", "x IS NOT NULL")
	bounded("long", []byte{1}, []byte{2}, nil).opens("x = 99", "x IS NULL")
	s = bounded("string", []byte{}, []byte("b"), nil)
	s.opens("x = ''")
	s.skips("x > 'b'")
	s = bounded("decimal(20,2)", []byte{0xff, 0x00}, []byte{0x00, 0x80}, nil)
	s.opens("x = -2.56", "x = 1.28")
	s.skips("x < -2.56", "x > 1.28")

	one, two, nan := word(math.Float32bits(1)), word(math.Float32bits(2)), word(math.Float32bits(float32(math.NaN())))
	bounded("double", one, two, ice.Object{"nan_value_counts": 0}).skips("x > 2", "x < 1")
	bounded("double", one, two, ice.Object{"nan_value_counts": 1}).opens("x > 2")
	bounded("float", one, two, nil).opens("x > 2")
	bounded("float", nan, nan, nil).opens("x < 1")
	bounded("geometry(srid:4326)", make([]byte, 16), make([]byte, 16), nil).opens("x = X'0101'")
}
