// Package meta reads what an ORC file says about itself: its footer, its stripes' footers, row indexes and statistics.
// The numbers of fields are those of orc_proto.proto.
package meta

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// A Footer describes a whole file.
type Footer struct {
	Compression stream.Compression
	// Types has each column's, in pre-order from the row's own. A column's ID is its index here.
	Types   []Type
	Stripes []Stripe
	Rows    int64
	// RowGroupSize is the rows of an entry in a row index, or 0 if there are none.
	RowGroupSize int64
	// Statistics may have some for each column.
	Statistics []Statistics
	// Encrypted lists columns that, with those inside them, are stored only as masked values or under a key.
	Encrypted []uint64

	// ByJava means that the writer was Java's, of WriterVersion.
	ByJava        bool
	WriterVersion uint64
	// Julian means that days before 15 October 1582 are named as in the Julian calendar.
	Julian bool
	// ShortDecimalsInRuns means that decimals of up to 18 digits are stored as integers are.
	ShortDecimalsInRuns bool

	stripeStatistics files.Extent
}

// A Kind is a type without its parameters.
type Kind uint64

// The kinds.
const (
	Boolean Kind = iota
	Byte
	Short
	Int
	Long
	Float
	Double
	String
	Binary
	Timestamp
	List
	Map
	Struct
	Union
	Decimal
	Date
	Varchar
	Char
	Instant
	Geometry
	Geography
)

// A Type is a column's.
type Type struct {
	Kind             Kind
	Children         []uint64
	Names            []string // of a struct's children
	Precision, Scale int64
	Attributes       map[string]string
}

// A Stripe is some of a file's rows: their indexes, then their data, then a footer.
type Stripe struct {
	Offset, IndexSize, DataSize, FooterSize int64
	Rows                                    int64
}

const magic = "ORC"

var errNotORC = errors.New("it is not an ORC file, or its end is missing")

// ReadFooter reads the end of a file, which must not be empty.
func ReadFooter(file io.ReaderAt, size int64) (*Footer, error) {
	const usualTail = 16 << 10
	tail := make([]byte, min(size, usualTail))
	tailOffset := size - int64(len(tail))
	if n, err := file.ReadAt(tail, tailOffset); n < len(tail) {
		return nil, err
	}
	postscriptSize := int(tail[len(tail)-1])
	if postscriptSize >= len(tail) {
		return nil, errNotORC
	}
	f := &Footer{ByJava: true}
	footerSize, hasMagic, err := f.parsePostscript(tail[len(tail)-1-postscriptSize : len(tail)-1])
	if !hasMagic && !startsWithMagic(file) { // Hive 0.11 put it only there
		return nil, errNotORC
	}
	if err != nil {
		return nil, err
	}
	footer := files.Extent{Offset: size - 1 - int64(postscriptSize) - footerSize, Size: footerSize}
	f.stripeStatistics.Offset = footer.Offset - f.stripeStatistics.Size
	if f.stripeStatistics.Offset < 0 || footerSize == 0 {
		return nil, errNotORC
	}
	if footer.Offset >= tailOffset {
		file, footer.Offset = bytes.NewReader(tail), footer.Offset-tailOffset
	}
	message, err := stream.ReadAll(file, footer, f.Compression)
	if err != nil {
		return nil, err
	}
	if err := f.parse(message); err != nil {
		return nil, err
	}
	return f, f.checkStripes(f.stripeStatistics.Offset)
}

func startsWithMagic(file io.ReaderAt) bool {
	var head [len(magic)]byte
	n, _ := file.ReadAt(head[:], 0)
	return string(head[:n]) == magic
}

func (f *Footer) parsePostscript(message []byte) (footerSize int64, hasMagic bool, err error) {
	const usualBlock, largestBlock = 256 << 10, 64 << 20
	var p parser
	var version []uint64
	var blockSize int64
	for field := range p.fields(message) {
		switch field.tag {
		case 1:
			footerSize = field.size()
		case 2:
			f.Compression.Codec = stream.Codec(field.number)
		case 3:
			blockSize = field.size()
		case 4:
			version = p.appendNumbers(version, field)
		case 5:
			f.stripeStatistics.Size = field.size()
		case 6:
			f.WriterVersion = field.number
		case 8000:
			hasMagic = string(field.bytes) == magic
		}
	}
	f.Compression.BlockSize = int(cmp.Or(min(blockSize, largestBlock), usualBlock))
	f.ShortDecimalsInRuns = slices.Equal(version, []uint64{1, 9999}) // the draft of version 2
	switch {
	case p.err != nil:
		return 0, hasMagic, errNotORC
	case len(version) > 0 && version[0] > 0 && !f.ShortDecimalsInRuns:
		return 0, hasMagic, fmt.Errorf("it is in version %d of ORC, which is not supported", version[0])
	}
	return footerSize, hasMagic, nil
}

func (f *Footer) parse(message []byte) error {
	const unknownCalendar, julianCalendar = 0, 1
	var p parser
	var calendar uint64
	for field := range p.fields(message) {
		switch field.tag {
		case 3:
			f.Stripes = append(f.Stripes, p.stripe(field.bytes))
		case 4:
			f.Types = append(f.Types, p.typ(field.bytes))
		case 6:
			f.Rows = field.size()
		case 7:
			f.Statistics = append(f.Statistics, field.bytes)
		case 8:
			f.RowGroupSize = field.size()
		case 9:
			f.ByJava = field.number == 0
		case 10:
			f.Encrypted = p.encryptedColumns(field.bytes)
		case 11:
			calendar = field.number
		}
	}
	f.Julian = calendar == julianCalendar || calendar == unknownCalendar && f.ByJava
	return p.err
}

func (p *parser) stripe(message []byte) (s Stripe) {
	for field := range p.fields(message) {
		switch field.tag {
		case 1:
			s.Offset = field.size()
		case 2:
			s.IndexSize = field.size()
		case 3:
			s.DataSize = field.size()
		case 4:
			s.FooterSize = field.size()
		case 5:
			s.Rows = field.size()
		}
	}
	return s
}

func (p *parser) typ(message []byte) (t Type) {
	for field := range p.fields(message) {
		switch field.tag {
		case 1:
			t.Kind = Kind(field.number)
		case 2:
			t.Children = p.appendNumbers(t.Children, field)
		case 3:
			t.Names = append(t.Names, string(field.bytes))
		case 5:
			t.Precision = field.size()
		case 6:
			t.Scale = field.size()
		case 7:
			if t.Attributes == nil {
				t.Attributes = map[string]string{}
			}
			key, value := bytes.Join(p.repeated(field.bytes, 1), nil), bytes.Join(p.repeated(field.bytes, 2), nil)
			t.Attributes[string(key)] = string(value)
		}
	}
	return t
}

func (p *parser) encryptedColumns(encryption []byte) (columns []uint64) {
	for _, variant := range p.repeated(encryption, 3) {
		for field := range p.fields(variant) {
			if field.tag == 1 {
				columns = append(columns, field.number)
			}
		}
	}
	return columns
}

// checkStripes sees that the stripes end by an offset, and have the file's rows.
func (f *Footer) checkStripes(end int64) error {
	const mostRows = 1 << 40
	var rows int64
	for i, s := range f.Stripes {
		if s.Offset+s.IndexSize+s.DataSize+s.FooterSize > end {
			return fmt.Errorf("stripe %d lies outside the file", i)
		}
		rows += s.Rows
		if rows >= mostRows {
			return errMalformed
		}
	}
	if rows != f.Rows && f.Rows != 0 { // a writer may leave the sum out
		return fmt.Errorf("its stripes have %d rows, and its footer says %d", rows, f.Rows)
	}
	f.Rows = rows
	return nil
}

// ReadStripeStatistics returns those of each stripe's columns, or nil if the file has none.
func (f *Footer) ReadStripeStatistics(file io.ReaderAt) ([][]Statistics, error) {
	message, err := stream.ReadAll(file, f.stripeStatistics, f.Compression)
	if err != nil {
		return nil, err
	}
	var p parser
	var stripes [][]Statistics
	for _, stripe := range p.repeated(message, 1) {
		var columns []Statistics
		for _, column := range p.repeated(stripe, 1) {
			columns = append(columns, column)
		}
		stripes = append(stripes, columns)
	}
	if len(stripes) != len(f.Stripes) {
		return nil, p.err
	}
	return stripes, p.err
}
