package sketch

import (
	"errors"
	"testing"

	"github.com/apache/datasketches-go/hll"
	"github.com/apache/datasketches-go/kll"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

type valueSummary interface {
	summary
	add(values *columnar.Vector, row int) error
}

// FuzzMerge checks that any bytes are merged or refused, without a panic or a huge allocation.
func FuzzMerge(f *testing.F) {
	for _, values := range []int64{1, 20, 600} {
		buckets, hllErr := hll.NewUnion(8)
		levels, kllErr := kll.NewKllItemsSketch(8, 8, func(a, b int64) bool { return a < b }, kllOfBigInts.serde)
		if err := errors.Join(hllErr, kllErr); err != nil {
			f.Fatal(err)
		}
		for _, sketch := range []valueSummary{&hllUnion{union: buckets}, newThetaUnion(5), &kllSummary[int64]{sketch: levels}} {
			for value := range values {
				if err := sketch.add(columnar.IntScalar(columnar.BigInt, value), 0); err != nil {
					f.Fatal(err)
				}
			}
			encoded, err := sketch.encode()
			if err != nil {
				f.Fatal(err)
			}
			f.Add(encoded)
		}
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		for _, into := range []summary{&hllUnion{}, newThetaUnion(5), newThetaIntersection(), &kllSummary[int64]{family: &kllOfBigInts}} {
			err := guarded(invalidHLL, func() error {
				if err := errors.Join(into.merge(encoded), into.merge(encoded)); err != nil {
					return err
				}
				_, err := into.encode()
				return err
			})
			if _, isNamed := errors.AsType[*sqlerr.Error](err); err != nil && !isNamed {
				t.Errorf("%T gave an error without a condition: %v", into, err)
			}
		}
	})
}
