// Datasource reads a table of the program's own, which is told the columns and the rows that a query needs.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/io"
)

const pages, pageRows = 100, 1000

// squares stands for a service that serves rows a page at a time.
type squares struct{}

func (squares) Schema() columnar.Schema {
	return columnar.Schema{{Name: "n", Type: columnar.BigInt}, {Name: "square", Type: columnar.BigInt}}
}

func (squares) Scan(_ context.Context, request io.Request) (io.Scan, error) {
	return &scan{Request: request}, nil
}

// A scan hands out pages to the workers' readers.
type scan struct {
	io.Request
	nextPage, fetched int64
}

func (s *scan) Morsels() int         { return pages }
func (s *scan) NewReader() io.Reader { return &reader{scan: s} }

func (s *scan) Close() error {
	fmt.Printf("fetched %d of %d pages\n", s.fetched, pages)
	return nil
}

// wanted is the pushdown. The engine tests each row anyway, so a source need only skip what it cheaply can.
func (s *scan) wanted(page int64) bool {
	numbers := io.Zone{
		Min: columnar.Scalar(columnar.BigInt, page*pageRows), Max: columnar.Scalar(columnar.BigInt, (page+1)*pageRows-1), NoNulls: true,
	}
	for _, p := range s.Predicates() {
		if s.Schema[p.Column].Name == "n" && !p.MayMatch(numbers) {
			return false
		}
	}
	return true
}

// A reader is one worker's position: the batch is from to to-1, and the page ends at end.
type reader struct {
	*scan
	from, to, end int64
}

func (r *reader) Claim() (bool, error) {
	for r.nextPage < pages {
		page := r.nextPage
		if r.nextPage++; r.wanted(page) {
			r.fetched++
			r.to, r.end = page*pageRows, (page+1)*pageRows
			return true, nil
		}
	}
	return false, nil
}

func (r *reader) Next(*columnar.Arena) (int, error) {
	r.from, r.to = r.to, min(r.to+int64(r.BatchRows), r.end)
	return int(r.to - r.from), nil
}

// Column is called only for the columns that the query reads.
func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	if selection == nil {
		selection = a.Sequence(0, int(r.to-r.from))
	}
	values := columnar.Alloc[int64](a, len(selection))
	for j, row := range selection {
		values[j] = r.from + int64(row)
	}
	if r.Schema[i].Name == "square" {
		for j, n := range values {
			values[j] = n * n
		}
	}
	return columnar.Of(a, columnar.BigInt, values), nil
}

func (r *reader) Size() int64 { return 0 }

func main() {
	table := frame.FromTable("squares", squares{})
	if err := table.Filter("n BETWEEN 1999 AND 2000").Show(context.Background()); err != nil {
		log.Fatal(err)
	}
}
