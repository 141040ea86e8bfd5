package parquet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/glintdf/glint/internal/display"
)

// encoded has a column in each encoding, for parquet-go to write.
type encoded struct {
	Delta32   int32    `parquet:",delta"`
	Delta64   int64    `parquet:",delta"`
	Coded     *int64   `parquet:",dict"`
	Split     float64  `parquet:",split"`
	Split32   float32  `parquet:",split"`
	Flag      *bool    `parquet:""`
	Lengths   *string  `parquet:""`
	Prefixes  string   `parquet:",delta"`
	CodedText *string  `parquet:",dict"`
	Fixed     [14]byte `parquet:",delta"`
	Words     []string `parquet:",list"`
}

func sometimes[T any](r *rand.Rand, value T) (*T, string) {
	if r.IntN(4) == 0 {
		return nil, "NULL"
	}
	return &value, fmt.Sprint(value)
}

func encodedRows(r *rand.Rand, n int) ([]encoded, [][]string) {
	rows, columns := make([]encoded, n), make([][]string, 11)
	word := func() string { return fmt.Sprint("a shared prefix "[:r.IntN(17)], r.IntN(30)) }
	for i := range rows {
		row, texts := &rows[i], make([]string, len(columns))
		row.Delta32, row.Split, row.Split32, row.Prefixes = int32(r.Uint32()), r.Float64(), r.Float32(), word()
		row.Delta64 = int64(r.Uint64())
		texts[1] = fmt.Sprint(row.Delta64)
		row.Coded, texts[2] = sometimes(r, r.Int64N(20))
		row.Flag, texts[5] = sometimes(r, r.IntN(2) == 0)
		row.Lengths, texts[6] = sometimes(r, word())
		row.CodedText, texts[8] = sometimes(r, word())
		texts[0], texts[7], texts[9] = fmt.Sprint(row.Delta32), row.Prefixes, fmt.Sprintf("%014d", r.IntN(1000))
		texts[3], texts[4] = string(display.AppendFloat(nil, row.Split, 64)), string(display.AppendFloat(nil, float64(row.Split32), 32))
		copy(row.Fixed[:], texts[9])
		for range r.IntN(4) {
			row.Words = append(row.Words, word())
		}
		texts[10] = strings.ReplaceAll(fmt.Sprintf("%q", row.Words), `" "`, `","`)
		for c, text := range texts {
			columns[c] = append(columns[c], text)
		}
	}
	return rows, columns
}

func writeEncoded(t testing.TB, rows []encoded, options ...library.WriterOption) []byte {
	var file bytes.Buffer
	w := library.NewGenericWriter[encoded](&file, options...)
	for some := range slices.Chunk(rows, 13) { // a page can end after any call
		must(w.Write(some))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryEncodingCodecAndPageVersion(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, codec := range []compress.Codec{&library.Uncompressed, &library.Snappy, &library.Gzip, &library.Brotli, &library.Zstd, &library.Lz4Raw} {
		for version := 1; version <= 2; version++ {
			rows, want := encodedRows(r, 1500)
			data := writeEncoded(t, rows, library.Compression(codec), library.DataPageVersion(version),
				library.PageBufferSize(200+r.IntN(2000)), library.MaxRowsPerRowGroup(1000), library.DictionaryMaxBytes(int64(r.IntN(8000))))
			for range 3 {
				checkSelections(t, r, data, want)
			}
		}
	}
}
