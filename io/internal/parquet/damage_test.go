package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/sqlerr"
)

var errEnough = errors.New("enough rows")

// readDamaged does all that a query would, and returns the first error.
func readDamaged(data []byte) error {
	ctx := context.Background()
	table, err := files.Open(ctx, Format{}, files.Reader(bytes.NewReader(data)), files.ReadOptions{})
	if err != nil {
		return err
	}
	request := io.RequestAll(table.Schema())
	if _, err := table.Statistics(ctx, request.Positions); err != nil {
		return err
	}
	if i := slices.IndexFunc(request.Schema, func(f columnar.Field) bool { return f.Type.Kind == columnar.KindInt }); i >= 0 {
		request.Predicates = func() []io.Predicate {
			return []io.Predicate{{Column: i, Op: io.Greater, Values: columnar.Scalar(columnar.Int, int32(0))}}
		}
	}
	scan, err := table.Scan(ctx, request)
	if err != nil {
		return err
	}
	batches := 0
	return io.ForEachBatch(scan, len(request.Schema), func(_ *columnar.Arena, batch *columnar.Batch) error {
		if batch.Clone(); batches == 10 { // cloning follows every offset, code and view
			return errEnough
		}
		batches++
		return nil
	})
}

func checkDamaged(t *testing.T, data []byte) {
	if err := readDamaged(data); err != nil && !errors.Is(err, sqlerr.FailedReadFile) && !errors.Is(err, errEnough) {
		t.Fatal(err)
	}
}

// withoutChecksums hides the pages' checksums, so that damage reaches the decoders.
func withoutChecksums(data []byte) []byte {
	p := must(inspect(asFile(data)))
	for _, group := range p.groups {
		for _, chunk := range group.Chunks {
			for page := data[chunk.Pages.Offset:][:chunk.Pages.Size]; len(page) > 0; {
				header, at := must(meta.ParsePage(page)), 0
				for range 3 { // the type and the two sizes come first
					_, n := binary.Uvarint(page[at+1:])
					at += 1 + n
				}
				if header.HasCRC {
					page[at] = 0x14 // the same field as a 16-bit integer, which a reader skips
				}
				page = page[header.HeaderSize+header.Compressed:]
			}
		}
	}
	return data
}

func samples(t testing.TB) (all [][]byte) {
	r := rand.New(rand.NewPCG(1, 2))
	rows, _ := encodedRows(r, 30)
	for version := 1; version <= 2; version++ {
		all = append(all, withoutChecksums(writeEncoded(t, rows, library.DataPageVersion(version), library.PageBufferSize(100))))
	}
	for _, compression := range []string{"none", "none", "none", "snappy"} {
		schema := vectortest.Schema(r, 5, 3)
		all = append(all, withoutChecksums(write(t, Encoding{Compression: compression}, schema, vectortest.Batch(r, schema, 40))))
	}
	return all
}

func TestDamageIsAnErrorAndNeverAPanic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples(t) {
		if err := readDamaged(sample); err != nil {
			t.Fatal(err)
		}
		for range 1000 {
			data := bytes.Clone(sample)
			for range 1 + r.IntN(3) {
				data[r.IntN(len(data))] ^= 1 << r.IntN(8)
			}
			checkDamaged(t, data)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample)
	}
	for _, name := range must(filepath.Glob("testdata/*.parquet")) {
		f.Add(withoutChecksums(must(os.ReadFile(name))))
	}
	for _, compression := range []string{"gzip", "zstd", "lz4", "brotli"} {
		f.Add(withoutChecksums(write(f, Encoding{Compression: compression}, numbers, sequence(0, 100))))
	}
	f.Fuzz(checkDamaged)
}

func TestErrorsNameTheCause(t *testing.T) {
	whole := write(t, Encoding{}, numbers, sequence(0, 1000))
	flipped := bytes.Clone(whole)
	flipped[100] ^= 1
	huge := column(leaf("n", required, format.Int32), craftedStatistics{}, int32(1))
	huge.chunks[0].pages[0].entries = 2_000_000_000
	for want, data := range map[string][]byte{
		"it has only 0 bytes":                     nil,
		"not a Parquet file":                      []byte("id,name\n1,a file of another kind\n"),
		"a truncated one":                         whole[:len(whole)-10],
		"encrypted":                               append(bytes.Clone(whole[:len(whole)-1]), 'E'),
		"column n, page at byte 4: the page does": flipped,
		"outside the limit":                       huge.bytes(),
		"nests deeper than the limit":             crafted{schema: slices.Repeat(elements{group("g", optional, 1)}, 10_000)}.bytes(),
	} {
		if err := readDamaged(data); !errors.Is(err, sqlerr.FailedReadFile) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
