package ipc

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/arrowmeta"
)

// The places of fields in the tables of Arrow's Message.fbs and File.fbs.
const (
	messageVersion, messageKind, messageHeader, messageMetadata, messageFields = 0, 1, 2, 4, 5
	batchRows, batchBufferCounts                                               = 0, 4
	dictionaryID, dictionaryBatch                                              = 0, 1
	footerSchema, footerDictionaries, footerBatches, footerMetadata            = 1, 2, 3, 4
)

var (
	errCutOff  = errors.New("it is cut off, or is not an Arrow file or stream")
	errDamaged = arrowmeta.ErrDamaged
)

// An index lists the messages of a file or stream, so that workers can read any batch.
// Making it checks the counts by which Arrow's reader would allocate unchecked.
type index struct {
	schema []byte
	fields []arrowmeta.Field
	// isStream says that there is no footer, and hasNotes that a footer or a message has metadata of its own.
	isStream, hasNotes bool
	// messages are the dictionaries and batches, each dictionary before the batches that use it.
	messages []message
	rows     int64
	// views counts the arrays of views in a record batch, and viewsOf in each dictionary.
	views   int
	viewsOf map[int64]int
}

type message struct {
	meta         []byte
	body, size   int64 // the offset and length of the body
	isDictionary bool
	rows         int64
}

// recoverDamage, when deferred, turns the panics that damage causes in Arrow's code into an error.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("its Arrow data is damaged: %v", cause)
	}
}

func readAt(file files.File, offset, size int64) ([]byte, error) {
	if offset < 0 || size < 0 || size > file.Size-offset {
		return nil, errCutOff
	}
	data := make([]byte, size)
	if n, err := file.ReadAt(data, offset); n < len(data) {
		return nil, err
	}
	return data, nil
}

func readIndex(ctx context.Context, file files.File) (x index, err error) {
	defer recoverDamage(&err)
	start, err := readAt(file, 0, int64(len(ipc.Magic)))
	if err != nil {
		return x, err
	}
	switch {
	case bytes.Equal(start, ipc.Magic):
		err = x.readFooter(ctx, file)
	case bytes.HasPrefix(start, []byte("FEA1")):
		err = errors.New("it is Feather version 1; save it again as version 2")
	default:
		x.isStream = true
		for offset := int64(0); err == nil && offset >= 0 && offset < file.Size; {
			offset, err = x.add(ctx, file, offset)
		}
	}
	if err == nil && x.schema == nil {
		err = errCutOff
	}
	return x, err
}

func (x *index) readFooter(ctx context.Context, file files.File) error {
	const blockSize = 24
	trailer := int64(4 + len(ipc.Magic))
	end, err := readAt(file, file.Size-trailer, trailer)
	if err != nil || !bytes.HasSuffix(end, ipc.Magic) {
		return errCutOff
	}
	size := int64(binary.LittleEndian.Uint32(end))
	data, err := readAt(file, file.Size-trailer-size, size)
	if err != nil {
		return err
	}
	footer := arrowmeta.Root(data)
	x.hasNotes = hasEntries(footer, footerMetadata)
	if err := x.setSchema(schemaMessage(footer)); err != nil {
		return err
	}
	for _, field := range []int{footerDictionaries, footerBatches} {
		first, count := footer.Vector(field)
		for i := range count {
			if _, err := x.add(ctx, file, footer.GetInt64(first+i*blockSize)); err != nil {
				return err
			}
		}
	}
	return nil
}

// schemaMessage wraps a footer's schema as the message that would start a stream.
func schemaMessage(footer arrowmeta.Table) []byte {
	b := flatbuffers.NewBuilder(len(footer.Bytes))
	start := b.CreateByteVector(footer.Bytes) - flatbuffers.SizeUOffsetT
	b.StartObject(messageFields)
	b.PrependInt16Slot(messageVersion, footer.GetInt16Slot(arrowmeta.Slot(messageVersion), 0), 0)
	b.PrependByteSlot(messageKind, byte(ipc.MessageSchema), 0)
	b.PrependUOffsetTSlot(messageHeader, start-footer.Child(footerSchema).Pos, 0)
	b.Finish(b.EndObject())
	return b.FinishedBytes()
}

// add notes the message at an offset. It returns that of the next, or -1 at the end of a stream.
func (x *index) add(ctx context.Context, file files.File, offset int64) (next int64, err error) {
	size := int64(-1)
	for range 2 { // since Arrow 0.15, a marker precedes the size
		if size == -1 {
			word, err := readAt(file, offset, 4)
			if err != nil {
				return 0, err
			}
			offset, size = offset+4, int64(int32(binary.LittleEndian.Uint32(word)))
		}
	}
	if size == 0 {
		return -1, nil
	}
	meta, err := readAt(file, offset, size)
	if err != nil {
		return 0, err
	}
	parsed := ipc.NewMessage(memory.NewBufferBytes(meta), memory.NewBufferBytes(nil))
	m := message{meta: meta, body: offset + size, size: parsed.BodyLen(), isDictionary: parsed.Type() == ipc.MessageDictionaryBatch}
	x.hasNotes = x.hasNotes || hasEntries(arrowmeta.Root(meta), messageMetadata)
	switch header := arrowmeta.Root(meta).Child(messageHeader); {
	case m.size < 0 || m.size > file.Size-m.body:
		return 0, errCutOff
	case x.schema == nil && parsed.Type() == ipc.MessageSchema:
		return m.body + m.size, x.setSchema(meta)
	case x.schema == nil:
		err = errDamaged
	case m.isDictionary:
		_, err = checkBatch(header.Child(dictionaryBatch), x.viewsOf[header.GetInt64Slot(arrowmeta.Slot(dictionaryID), 0)])
	case parsed.Type() == ipc.MessageRecordBatch:
		m.rows, err = checkBatch(header, x.views)
	default:
		err = errDamaged
	}
	x.messages, x.rows = append(x.messages, m), x.rows+m.rows
	return m.body + m.size, errors.Join(err, ctx.Err())
}

// checkBatch wants a count of buffers for each array of views, since Arrow's reader would take whatever lies beyond them.
func checkBatch(batch arrowmeta.Table, views int) (rows int64, err error) {
	first, count := batch.Vector(batchBufferCounts)
	if first != 0 && int(count) < views {
		return 0, errDamaged
	}
	for i := range count {
		if batch.GetUint64(first+8*i) > uint64(len(batch.Bytes)) {
			return 0, errDamaged
		}
	}
	if rows = batch.GetInt64Slot(arrowmeta.Slot(batchRows), 0); rows < 0 {
		return 0, errDamaged
	}
	return rows, nil
}

func (x *index) setSchema(meta []byte) (err error) {
	x.schema, x.viewsOf = meta, map[int64]int{}
	if x.fields, err = arrowmeta.Fields(meta); err != nil {
		return err
	}
	x.views = x.prepare(x.fields)
	return nil
}

// prepare readies fields for Arrow's reader, and returns how many arrays of views they have outside dictionaries.
func (x *index) prepare(fields []arrowmeta.Field) (views int) {
	for _, field := range fields {
		if isShortDecimal(field) {
			field.RetypeAsBytes()
		}
		own := x.prepare(field.Children)
		if field.Kind == arrowmeta.BinaryView || field.Kind == arrowmeta.StringView {
			own++
		}
		if field.IsDictionary {
			x.viewsOf[field.DictionaryID] = max(x.viewsOf[field.DictionaryID], own)
		} else {
			views += own
		}
	}
	return views
}

// isShortDecimal reports whether a field is a decimal32 or a decimal64, which are newer than Arrow's reader.
func isShortDecimal(field arrowmeta.Field) bool {
	return field.Kind == arrowmeta.Decimal && (field.Bits == 32 || field.Bits == 64)
}

func hasEntries(t arrowmeta.Table, field int) bool {
	_, count := t.Vector(field)
	return count > 0
}
