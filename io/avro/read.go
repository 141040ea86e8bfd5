package avro

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	stdio "io"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
)

// morselBytes is the size of the ranges into which a file is cut. Only tests change it.
var morselBytes int64 = 1 << 20

// batchBytes of records end a batch.
const batchBytes = 1 << 20

type format struct{}

func newFormat(*io.Options, *temporal.Zone) files.Format { return format{} }

type part struct {
	decoding
	root  *node
	codec string
	sync  [16]byte
	// start is where the header's sync marker is.
	start int64
}

func (format) Inspect(_ context.Context, file files.File, given columnar.Schema, _ int) (files.Part, error) {
	h, size, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	p := &part{codec: string(h.Meta[codecKey]), sync: h.Sync, start: size - int64(len(h.Sync))}
	_, legacy := h.Meta["org.apache.spark.legacyDateTime"]
	p.julian = legacy || bytes.HasPrefix(h.Meta["org.apache.spark.version"], []byte("2."))
	p.root, err = rootOf(h.Meta[schemaKey], given)
	return p, err
}

func (p *part) Schema() columnar.Schema { return p.root.typ.Fields }

// A scan cuts the file into ranges. A morsel is the blocks that follow the sync markers which start in one.
type scan struct {
	*part
	ctx     context.Context
	file    files.File
	request io.Request
	next    int64
}

func (p *part) Scan(ctx context.Context, file files.File, request io.Request) (io.Scan, error) {
	return &scan{part: p, ctx: ctx, file: file, request: request, next: p.start}, nil
}

func (s *scan) Morsels() int { return int((s.file.Size-s.start)/morselBytes) + 1 }

func (s *scan) Close() error { return nil }

func (s *scan) NewReader() io.Reader {
	r := &reader{scan: s, rows: columnar.NewBuilder(columnar.Struct(s.request.Schema...))}
	r.decode = s.decoder(s.root, r.rows)
	return io.FromBatches(r)
}

type reader struct {
	*scan
	decompress decompressor
	decode     decoder
	rows       *columnar.Builder

	// window has the file's bytes from offset on. The morsel's markers start before end.
	window      []byte
	offset, end int64
	// marker is where the sync marker before the next block is, or -1 until the first is found.
	marker int64

	block   cursor
	records int64 // that are left in the block
}

func (r *reader) Claim() (bool, error) {
	r.offset, r.end, r.marker = r.next, min(r.next+morselBytes, r.file.Size), -1
	r.window, r.records, r.block = r.window[:0], 0, cursor{}
	r.next += morselBytes
	return r.offset < r.file.Size, nil
}

// view returns the file's bytes from one offset up to another, or up to its end.
func (r *reader) view(from, to int64) ([]byte, error) {
	const lookahead = 64 << 10
	to = min(to, r.file.Size)
	if have := r.offset + int64(len(r.window)); to > have {
		kept := r.window[:copy(r.window, r.window[min(from, have)-r.offset:])]
		r.offset = min(from, have)
		more := int(min(to+lookahead, r.file.Size) - have)
		r.window = slices.Grow(kept, more)[:len(kept)+more]
		if n, err := r.file.ReadAt(r.window[len(kept):], have); n < more {
			return nil, err
		}
	}
	return r.window[from-r.offset : to-r.offset], nil
}

func (r *reader) findMarker() (err error) {
	if r.decompress == nil {
		if r.decompress, err = newDecompressor(r.codec); err != nil {
			return err
		}
	}
	data, err := r.view(r.offset, r.end+int64(len(r.sync))-1)
	r.marker = r.end
	if i := bytes.Index(data, r.sync[:]); i >= 0 {
		r.marker = r.offset + int64(i)
	}
	return err
}

// nextBlock moves to the morsel's next block, and reports whether there is one. Each block's closing
// marker is checked, so a damaged one is an error here, though the next morsel would pass over it.
func (r *reader) nextBlock() (bool, error) {
	if r.marker < 0 {
		if err := r.findMarker(); err != nil {
			return false, err
		}
	}
	start := r.marker + int64(len(r.sync))
	if r.marker >= r.end || start == r.file.Size {
		return false, nil
	}
	head, err := r.view(start, start+2*binary.MaxVarintLen64)
	if err != nil {
		return false, err
	}
	c := cursor{data: head}
	records, size := c.long(), c.long()
	start += int64(c.pos)
	if c.err != nil || size < 0 || size > r.file.Size-start-int64(len(r.sync)) {
		return false, errors.New("the file is cut off")
	}
	mostBytes, err := r.openBlock(start, size)
	if err == nil && (records < 0 || records > max(mostBytes, mostEntries)) {
		err = fmt.Errorf("a block of %d bytes counts %d records", size, records)
	}
	r.records, r.marker = records, start+size
	return true, err
}

// openBlock points the cursor at a block's records, and returns how many bytes those can have.
// Some writers, such as Polars, make a whole table one block, so a large one is streamed.
func (r *reader) openBlock(start, size int64) (mostBytes int64, _ error) {
	const deflatesBestRatio = 1032
	end := start + size
	if size > morselBytes {
		if rest := streamOf(r.codec, stdio.NewSectionReader(r.file, start, size)); rest != nil {
			r.block = cursor{rest: rest}
			r.window, r.offset = r.window[:0], end
			_, err := r.viewClosed(end, end)
			return size * deflatesBestRatio, err
		}
		if err := r.checkRoom(start, size); err != nil {
			return 0, err
		}
	}
	block, err := r.viewClosed(start, end)
	if err != nil {
		return 0, err
	}
	data, err := r.decompress(block)
	r.block = cursor{data: data}
	return int64(len(data)), err
}

// checkRoom refuses a block before it is read. Afterwards Size counts it.
func (r *reader) checkRoom(start, size int64) error {
	if size > mostBlockBytes {
		return errLargeBlock
	}
	head, err := r.view(start, start+binary.MaxVarintLen32)
	if err != nil {
		return err
	}
	room := memory.Pin(r.ctx)
	defer room.Release()
	return room.Resize(wholeBytes(r.codec, size, head))
}

// viewClosed is view for bytes that the sync marker must follow.
func (r *reader) viewClosed(from, to int64) ([]byte, error) {
	data, err := r.view(from, to+int64(len(r.sync)))
	if err != nil {
		return nil, err
	}
	data, isClosed := bytes.CutSuffix(data, r.sync[:])
	if !isClosed {
		return nil, errors.New("a block does not end with the file's sync marker")
	}
	return data, nil
}

func (r *reader) Next(a *columnar.Arena) (*columnar.Batch, error) {
	r.rows.Reset()
	if err := r.fill(); err != nil {
		return nil, fmt.Errorf("near byte %d, %w", r.marker, err)
	}
	if r.rows.Len() == 0 {
		return nil, nil
	}
	return &columnar.Batch{Columns: r.rows.Vector(a).Children, Len: r.rows.Len()}, nil
}

// fill decodes a batch of records.
func (r *reader) fill() error {
	for size := 0; r.rows.Len() < r.request.BatchRows && size < batchBytes; {
		if r.records > 0 {
			start := r.block.offset()
			r.block.entries = 0
			if r.decode(&r.block); r.block.err != nil {
				return r.block.err
			}
			r.records--
			size += r.block.offset() - start + r.block.entries
			continue
		}
		if r.block.has(1) {
			return errors.New("a block has bytes after its last record")
		}
		if err := cmp.Or(r.block.err, r.ctx.Err()); err != nil {
			return err
		}
		if more, err := r.nextBlock(); !more || err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) Size() int64 { return int64(cap(r.window)+len(r.block.data)) + r.rows.Size() }
