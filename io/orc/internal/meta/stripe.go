package meta

import (
	"errors"
	"io"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// A StreamKind says which of a column's streams one is.
type StreamKind int

// The kinds that a reader uses.
const (
	Present        StreamKind = 0
	Data           StreamKind = 1
	Length         StreamKind = 2
	DictionaryData StreamKind = 3
	Secondary      StreamKind = 5
	RowIndex       StreamKind = 6
)

// A StripeFooter says how a stripe's columns are stored.
type StripeFooter struct {
	// Columns has one for each ID.
	Columns []StripeColumn
	// Zone is the writer's time zone, or empty if it is unknown.
	Zone string
}

// A StripeColumn is one column in one stripe.
type StripeColumn struct {
	// Streams has where each kind lies in the file. One that is absent is empty.
	Streams [RowIndex + 1]files.Extent
	// HasDictionary and IsVersion2, of the encoding of integers, are the two halves of the column's encoding.
	HasDictionary, IsVersion2 bool
	DictionarySize            int64
}

// ReadStripeFooter reads that of one of the file's stripes.
func (f *Footer) ReadStripeFooter(file io.ReaderAt, stripe Stripe) (*StripeFooter, error) {
	end := stripe.Offset + stripe.IndexSize + stripe.DataSize
	message, err := stream.ReadAll(file, files.Extent{Offset: end, Size: stripe.FooterSize}, f.Compression)
	if err != nil {
		return nil, err
	}
	var p parser
	footer := &StripeFooter{Columns: make([]StripeColumn, len(f.Types))}
	offset, encodings := stripe.Offset, 0
	for field := range p.fields(message) {
		switch field.tag {
		case 1:
			kind, column, size := p.stream(field.bytes)
			if offset+size > end {
				return nil, errors.New("a stream lies outside its stripe")
			}
			if kind <= uint64(RowIndex) && column < uint64(len(footer.Columns)) {
				footer.Columns[column].Streams[kind] = files.Extent{Offset: offset, Size: size}
			}
			offset += size
		case 2:
			if encodings < len(footer.Columns) {
				p.encoding(&footer.Columns[encodings], field.bytes)
			}
			encodings++
		case 3:
			footer.Zone = string(field.bytes)
		}
	}
	if p.err == nil && encodings != len(footer.Columns) {
		return nil, errors.New("a stripe has another number of columns than the file")
	}
	return footer, p.err
}

func (p *parser) stream(message []byte) (kind, column uint64, size int64) {
	for field := range p.fields(message) {
		switch field.tag {
		case 1:
			kind = field.number
		case 2:
			column = field.number
		case 3:
			size = field.size()
		}
	}
	return kind, column, size
}

func (p *parser) encoding(column *StripeColumn, message []byte) {
	const direct, dictionary, directV2, dictionaryV2 = 0, 1, 2, 3
	for field := range p.fields(message) {
		switch field.tag {
		case 1:
			switch field.number {
			case direct, dictionary, directV2, dictionaryV2:
				column.HasDictionary = field.number == dictionary || field.number == dictionaryV2
				column.IsVersion2 = field.number >= directV2
			default:
				p.err = errors.New("a column has an encoding that is not supported")
			}
		case 2:
			column.DictionarySize = field.size()
		}
	}
}

// An IndexEntry describes one column in one row group.
type IndexEntry []byte

// ReadIndex returns a column's entry for each row group of a stripe. There may be none.
func (f *Footer) ReadIndex(file io.ReaderAt, column *StripeColumn) ([]IndexEntry, error) {
	message, err := stream.ReadAll(file, column.Streams[RowIndex], f.Compression)
	if err != nil {
		return nil, err
	}
	var p parser
	var entries []IndexEntry
	for field := range p.fields(message) {
		if field.tag == 1 {
			entries = append(entries, field.bytes)
		}
	}
	return entries, p.err
}

// Positions returns where the group starts in each of the column's streams, or nil if that is unknown.
func (e IndexEntry) Positions() (positions []uint64) {
	var p parser
	for field := range p.fields(e) {
		if field.tag == 1 {
			positions = p.appendNumbers(positions, field)
		}
	}
	if p.err != nil {
		return nil
	}
	return positions
}

// Statistics returns those of the group, which may be empty.
func (e IndexEntry) Statistics() Statistics {
	var p parser
	for field := range p.fields(e) {
		if field.tag == 2 {
			return field.bytes
		}
	}
	return nil
}
