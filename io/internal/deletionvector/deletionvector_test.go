package deletionvector

import (
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

func FuzzDecode(f *testing.F) {
	const magic = "\xd1\xd3\x39\x64"
	rows := roaring64.BitmapOf(1, 70_000, 1<<33)
	rows.AddRange(100, 200)
	rows.RunOptimize()
	bitmap, err := rows.ToBytes()
	if err != nil {
		f.Fatal(err)
	}
	if decoded, err := Decode(append([]byte(magic), bitmap...), 103); err != nil || !decoded.Equals(rows) {
		f.Fatal(decoded, err)
	}
	f.Add(bitmap, int64(103))
	f.Add([]byte("\xff\xff\xff\xff\xff\x00\x00\x00"), int64(0))
	f.Fuzz(func(t *testing.T, bitmap []byte, cardinality int64) {
		decoded, err := Decode(append([]byte(magic), bitmap...), cardinality)
		if err == nil && int64(decoded.Rank(1<<64-1)) != cardinality {
			t.Errorf("it has %d rows", decoded.Rank(1<<64-1))
		}
	})
}
