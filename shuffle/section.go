package shuffle

import (
	"github.com/glintdf/glint/columnar"
)

// A Section is some of a shuffle's rows: a partition, or part of one. It can be read many times, and by
// many goroutines at once, until it is released.
type Section struct {
	Rows int64
	// Bytes is the memory that the rows take when read, wherever they are now.
	Bytes int64

	shuffle *Shuffle
	pieces  []*piece
}

func (s *Section) add(pieces ...*piece) {
	s.pieces = append(s.pieces, pieces...)
	for _, p := range pieces {
		s.Rows, s.Bytes = s.Rows+p.rows, s.Bytes+p.bytes
	}
}

// Split cuts the section into consecutive ones of about the given rows, or fewer if they are very long,
// for workers to share. A sorted partition stays whole.
func (s Section) Split(rows int64) []Section {
	const mostBytes = 64 << 20
	sorted := len(s.shuffle.options.Order) > 0
	return s.cut(func(last Section, _ *piece) bool { return (last.Rows >= rows || last.Bytes >= mostBytes) && !sorted })
}

func (s Section) cut(before func(last Section, next *piece) bool) []Section {
	var parts []Section
	for _, p := range s.pieces {
		if len(parts) == 0 || before(parts[len(parts)-1], p) {
			parts = append(parts, Section{shuffle: s.shuffle})
		}
		parts[len(parts)-1].add(p)
	}
	return parts
}

// Release frees the section's memory. Its rows must not be read again.
func (s Section) Release() {
	for _, p := range s.pieces {
		p.release()
	}
}

// Each calls use with each batch, which is flat, has no selection and is valid only during the call.
func (s Section) Each(use func(*columnar.Batch) error) error {
	r := s.Open()
	defer r.Close()
	for {
		batch, err := r.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := use(batch); err != nil {
			return err
		}
	}
}

// TextBytes bounds the bytes of the strings that are too long for their views.
func (s Section) TextBytes() int64 { return s.Bytes - s.Rows*int64(s.shuffle.layout.rowWidth) }

// LoadBytes returns the memory that Load needs.
func (s Section) LoadBytes() int64 {
	bytes := s.Bytes + s.Rows*int64(s.shuffle.layout.rowWidth)
	if s.shuffle.layout.hasLists {
		bytes += 2 * s.TextBytes() // they are decoded into builders, which grow by doubling
	}
	return bytes
}

// Load calls use with all the rows as one flat batch, valid only during the call. It reserves LoadBytes
// and the extra bytes that use will need. The shuffle must have no Order.
func (s Section) Load(a *columnar.Arena, extra int64, use func(*columnar.Batch) error) error {
	held := s.shuffle.account.Reserve(nil)
	defer held.Release()
	in := s.stream(s.shuffle.fetchBytes())
	defer in.close()
	var blocks []block
	for {
		b, err := in.next()
		if err != nil {
			return err
		}
		if b.rows == 0 {
			break
		}
		blocks = append(blocks, b)
	}
	if err := held.Resize(s.LoadBytes() - s.Bytes + extra); err != nil {
		return err
	}
	defer s.shuffle.trim(a)
	defer a.Release(a.Mark())
	leaves, rows := s.shuffle.layout.concat(a, blocks...)
	return use(s.shuffle.layout.assemble(a, leaves, rows))
}

// Sample adds about n rows, spread evenly over the section, to a sample. It reads only as many blocks
// as that takes.
func (s Section) Sample(into *Sample, n int) error {
	// Rows of one block are often alike, so none supplies many unless there are no others.
	const rowsPerBlock = 8
	chosen := Section{shuffle: s.shuffle}
	spacing, passed := s.Rows*rowsPerBlock/int64(n), int64(0)
	for i, p := range s.pieces {
		passed += p.rows
		if passed >= spacing || i == len(s.pieces)-1 && chosen.Rows == 0 {
			chosen.add(p)
			passed -= min(passed, max(spacing, p.rows))
		}
	}
	return chosen.Each(func(batch *columnar.Batch) error {
		into.Add(batch, int(max(1, chosen.Rows/int64(n))))
		return nil
	})
}
