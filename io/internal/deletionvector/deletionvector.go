// Package deletionvector reads the bitmaps in which Delta and Iceberg both keep the indexes of a file's deleted rows.
package deletionvector

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/glintdf/glint/io/files"
)

const word = 4

// FrameBytes is the size of the length before a vector in a file, and of the checksum after it.
const FrameBytes = 2 * word

// Unframe returns the vector that, with its frame, takes size bytes of a file.
func Unframe(file files.File, offset, size int64) ([]byte, error) {
	if offset < 0 || size < FrameBytes || size > file.Size-offset {
		return nil, errors.New("it is shorter than the log says")
	}
	framed := make([]byte, size)
	if n, err := file.ReadAt(framed, offset); n < len(framed) {
		return nil, err
	}
	data := framed[word : size-word]
	if crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(framed[size-word:]) {
		return nil, errors.New("a deletion vector in it does not match its checksum")
	}
	return data, nil
}

// Decode returns a vector's rows, of which there must be so many.
func Decode(data []byte, cardinality int64) (*roaring64.Bitmap, error) {
	const magic, countBytes = 1681511377, 8
	if len(data) < word+countBytes || binary.LittleEndian.Uint32(data) != magic {
		return nil, errors.New("its deletion vector is in an unknown format")
	}
	if bitmaps := binary.LittleEndian.Uint64(data[word:]); bitmaps > uint64(len(data)) { // The library would allocate for them.
		return nil, errors.New("its deletion vector is cut off")
	}
	rows := roaring64.New()
	_, err := rows.ReadFrom(bytes.NewReader(data[word:]))
	if err == nil {
		err = rows.Validate()
	}
	if err == nil && int64(rows.GetCardinality()) != cardinality {
		err = fmt.Errorf("it has %d rows, and the log says %d", rows.GetCardinality(), cardinality)
	}
	if err != nil {
		return nil, fmt.Errorf("its deletion vector is damaged: %w", err)
	}
	return rows, nil
}
